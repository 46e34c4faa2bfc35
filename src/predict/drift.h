/* Compares the rows being scored with what training saw of each input, for the notices
 * `out-of-range` and `new-gaps`. Each needs a difference that is large, and too common to be the
 * chance of a few rows. */
#ifndef ODDS_PREDICT_DRIFT_H
#define ODDS_PREDICT_DRIFT_H

#include "predict/binding.h"

typedef struct Watch Watch;

typedef struct {
    Watch *watches; /* by input; NULL if the model recorded nothing */
    double rows;    /* that counted, in all batches */
} Drift;

odds_status drift_open(Job *job, Arena *arena, const odds_model *model, Drift *drift);

/* Adds the attached batch, but for rows of weight 0. Of a long table in memory, only the columns
 * that look odd in a sample or in one of the two `extreme_rows` are read whole. */
odds_status drift_add(Job *job, Drift *drift, const Binding *binding, const double *weights,
                      const int64_t extreme_rows[2]);

odds_status drift_notices(Job *job, const Drift *drift, const odds_model *model);

/* The same for one case, with a value for each input. */
odds_status drift_review_case(Job *job, const odds_model *model, const Value *values);

#endif
