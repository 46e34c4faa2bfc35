/* The scores of labelled rows, in bounded memory. */
#ifndef ODDS_MONITOR_OUTCOMES_H
#define ODDS_MONITOR_OUTCOMES_H

#include "measure/measure.h"

typedef struct {
    double z, positives, negatives;
    int32_t period;
} Scored;

/* Zeroed, it is empty. Once it is full, rows of one period whose scores are close become one. */
typedef struct {
    Scored *items; /* the owner frees it */
    int64_t count, room;
    double width; /* in log odds, of what has been taken together; 0 while that is only ties */
} ScoredRows;

/* No cell spans the threshold, so the counts there stay exact. */
odds_status scored_add(Job *job, ScoredRows *rows, double threshold, Scored row);

/* Of one period, or of all for NONE. Without rows it leaves `evaluation` as it is. */
odds_status scored_measure(Job *job, const ScoredRows *rows, int32_t period,
                           const MeasureSpec *spec, double threshold, Evaluation *evaluation);

#endif
