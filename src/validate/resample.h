/* Validation that does all the learning again, many times over. */
#ifndef ODDS_VALIDATE_RESAMPLE_H
#define ODDS_VALIDATE_RESAMPLE_H

#include "validate/validate.h"

/* Below, members are named as their JSON keys. */

typedef struct {
    const char *figure;
    double mean, low, high;
} RepeatedFigure;

/* Zeroed, there were none. */
typedef struct {
    double runs;
    RepeatedFigure *figures; /* in job->kept */
    int64_t count;
} Repeats;

/* Measures as `first` was, under each of the next seeds, until there are so many `runs`.
 * `first->threshold` serves unless the learner has a rule. */
odds_status repeat_validation(Job *job, const Learner *learner, const MeasureSpec *spec,
                              Resampling how, int64_t runs, const Evaluation *first,
                              Repeats *repeats);

typedef struct {
    double apparent, optimism, corrected;
} Corrected;

/* Zeroed, there was none. */
typedef struct {
    double resamples;
    Corrected figures[BRIEF_FIGURES];
} Bootstrap;

/* The optimism of `whole`, a fit of two classes to all the rows. */
odds_status bootstrap_optimism(Job *job, const Learner *learner, const Estimate *whole,
                               const ValidationSpec *spec, Bootstrap *bootstrap);

#endif
