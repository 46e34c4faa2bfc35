/* Looks for the classic traps, and raises a notice for each. No check changes a result. */
#ifndef ODDS_CHECKS_CHECKS_H
#define ODDS_CHECKS_CHECKS_H

#include "validate/validate.h"

/* Of the solved fit to all the rows: its data, its terms and its residuals. */
odds_status check_estimate(Job *job, const Estimate *estimate, const Estimate *bent);

/* Of what that fit reports. `unseen` is NULL if nothing was measured. */
odds_status check_findings(Job *job, const Learner *learner, const Estimate *estimate,
                           bool has_errors, const Evaluation *unseen);

/* Raises `reversed`. `score` is the column that was evaluated, or NULL for a model. */
odds_status check_direction(Job *job, const Evaluation *evaluation, const char *score,
                            const char *positive);

#endif
