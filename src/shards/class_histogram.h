/* Unseen rows of several classes, in sums that merge. Their ClassTally is exact. The ROC curves
 * come from a histogram for each class, of its log odds about the request's centre for it. */
#ifndef ODDS_SHARDS_CLASS_HISTOGRAM_H
#define ODDS_SHARDS_CLASS_HISTOGRAM_H

#include "measure/measure.h"
#include "shards/answer.h"

void class_histogram_size(const ShardRequest *request, int64_t *sum_count, int64_t *maximum_count);

/* Adds a row of class `own`. No probability may be NaN. */
void class_histogram_add(const ShardRequest *request, int own, double weight,
                         const double *probabilities, Answer *answer);

/* The request's classes must outlive the result. */
odds_status class_histogram_measure(Job *job, const MeasureSpec *spec, const ShardRequest *request,
                                    const Answer *answer, Evaluation *evaluation);

#endif
