/* One function for each trap. Each frees what it takes from job->scratch. Where the rows lie on
 * other machines, it does what the summaries allow. */
#ifndef ODDS_CHECKS_TRAPS_H
#define ODDS_CHECKS_TRAPS_H

#include "validate/validate.h"

odds_status notice_leaks(Job *job, const Estimate *estimate);

#endif
