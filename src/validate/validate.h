/* Fits to some rows and scores others. Whatever is learnt for a fold, its C and its threshold too,
 * is learnt from the other rows alone. */
#ifndef ODDS_VALIDATE_VALIDATE_H
#define ODDS_VALIDATE_VALIDATE_H

#include "estimate/estimate.h"

/* How a model is learnt from any subset of a backend's rows. */
typedef struct {
    Backend *backend;
    const EstimationSpec *spec;
    const ThresholdRule *rule;
    Resampling inner; /* the folds within which a C or a threshold is chosen */
    Start start;      /* the fit to all the rows, once there is one */
} Learner;

Resampling inner_resampling(const ValidationSpec *spec);

typedef struct {
    double c;
    PathPoint *path; /* in job->kept, and only of all the rows */
    int64_t path_count;
} Tuning;

/* The spec's C, or the one that inner folds of these rows choose. */
odds_status tune_c(Job *job, const Learner *learner, Subset rows, Tuning *tuning);

/* Fits to a subset at `c`, or if that is NaN at the one that tune_c gives. */
odds_status fit_once(Job *job, const Learner *learner, Subset rows, double c, Estimate *estimate);

/* The same, and it scores the fold that `rows` leave out. *c becomes the C that was used. */
odds_status score_fold(Job *job, const Learner *learner, Subset rows, double *c);

/* Under a rule, the threshold that it picks for each fold from the other rows, and the verdict that
 * this gives each row. Both are NULL without one, and else in job->scratch. */
typedef struct {
    double *thresholds;
    bool *called;
} FoldVerdicts;

/* Gives the folds their out-of-fold scores. */
odds_status cross_validate(Job *job, const Learner *learner, Folds *folds, FoldVerdicts *verdicts);

/* Out-of-fold scores within a subset, at one C, for the rule to be applied to. */
odds_status scores_for_rule(Job *job, const Learner *learner, Subset rows, double c,
                            Scores *scores);

#endif
