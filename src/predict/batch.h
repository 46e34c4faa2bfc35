/* Scores every row of a batch, with the bits that each row gets alone. */
#ifndef ODDS_PREDICT_BATCH_H
#define ODDS_PREDICT_BATCH_H

#include "predict/binding.h"

typedef struct ClassBatch ClassBatch;

typedef struct {
    const double *weights; /* a row of weight 0 need not be scorable; NULL for all 1 */
    double threshold;      /* for `positives`; NaN when they are not wanted */
    bool finds_extremes;
    double *logits, *probabilities; /* either may be NULL; a row may have one for each class */

    /* What was found. */
    int64_t positives;
    int64_t first_failure;     /* the first row whose z is not finite; INT64_MAX if there is none */
    int64_t extreme_rows[2];   /* of the lowest and the highest z, if they were to be found */
    bool met_missing;          /* some number was not finite */
    const ClassBatch *classes; /* unless the model is binomial */
} Batch;

/* The binding is attached. */
odds_status batch_score(Job *job, Binding *binding, Batch *batch);

#endif
