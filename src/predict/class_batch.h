/* Scores any run of a batch's rows for a model of several classes, so that nobody need hold rows
 * times classes numbers. A row gets the same bits wherever it stands, on any number of threads. */
#ifndef ODDS_PREDICT_CLASS_BATCH_H
#define ODDS_PREDICT_CLASS_BATCH_H

#include "predict/batch.h"

/* batch_score for these families. Afterwards `batch->classes` serves until the next batch. */
odds_status class_batch_score(Job *job, Binding *binding, Batch *batch);

/* Each output may be NULL, and starts at row `first`: the shown scores, and the probabilities. */
odds_status class_batch_run(Job *job, const ClassBatch *classes, int64_t first, int64_t count,
                            double *scores, double *probabilities);

/* Visits each row of positive weight in order, with its probabilities or else its shown scores. */
odds_status class_batch_visit(Job *job, const ClassBatch *classes, bool probabilities,
                              RowVisitor visitor);

/* How many rows to ask for at once, for outputs of a few megabytes. */
int64_t class_batch_round(const odds_model *model);

#endif
