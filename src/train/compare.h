/* Two models, or columns of scores, on the same rows. */
#ifndef ODDS_TRAIN_COMPARE_H
#define ODDS_TRAIN_COMPARE_H

#include "measure/paired.h"
#include "table/replay.h"
#include "train/evaluate.h"

typedef struct {
    const char *name; /* in job->kept */
    Options options;  /* the call's, as evaluate would take them for this one alone */
    LabelledRows rows;
    Assessment assessment;
} Rival;

/* It starts zeroed, and must not move. */
typedef struct {
    Rival rivals[2];
    Differences differences;
    Replay replay;
} Comparison;

/* A NULL model stands for the option "score", or in second place "second-score". comparison_close
 * follows, even after a failure. */
odds_status compare(Job *job, const Options *options, const odds_model *const models[2],
                    const odds_data *data, Comparison *comparison);
void comparison_close(Comparison *comparison);

#endif
