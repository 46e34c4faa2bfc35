/* How two sets of scores for the same rows differ: the second's figures less the first's. */
#ifndef ODDS_MEASURE_PAIRED_H
#define ODDS_MEASURE_PAIRED_H

#include "measure/subgroups.h"

typedef struct {
    double value, ci_low, ci_high, p_value; /* NaN where undefined */
} Difference;

typedef struct {
    Difference auc, log_loss, brier, accuracy;
} Differences;

/* `evaluations` are those of the two. The groups are the first's. */
odds_status measure_differences(Job *job, double level, const Measured measured[2],
                                const Evaluation *const evaluations[2], Differences *differences);

#endif
