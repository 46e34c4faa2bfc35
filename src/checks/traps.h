/* One function for each trap. What it takes from job->scratch is the caller's to release. Where the
 * rows lie on other machines, it does what the summaries allow. */
#ifndef ODDS_CHECKS_TRAPS_H
#define ODDS_CHECKS_TRAPS_H

#include "validate/validate.h"

odds_status notice_leaks(Job *job, const Estimate *estimate);
odds_status notice_class_leaks(Job *job, const Estimate *estimate);
odds_status notice_duplicates(Job *job, const Estimate *estimate);
odds_status notice_repeated_subjects(Job *job, const Estimate *estimate);
odds_status notice_sentinels(Job *job, const Estimate *estimate);
odds_status notice_overdispersion(Job *job, const Estimate *estimate);
odds_status notice_empty_bins(Job *job, const Estimate *estimate);
odds_status notice_too_good(Job *job, const Learner *learner, const Estimate *estimate,
                            const Evaluation *unseen);

/* What both searches for leaks say. */
odds_status notice_leak(Job *job, const char *name, const char *evidence);

#endif
