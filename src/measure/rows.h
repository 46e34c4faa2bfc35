/* How the loops of this folder see the rows of a Scores. */
#ifndef ODDS_MEASURE_ROWS_H
#define ODDS_MEASURE_ROWS_H

#include <float.h>

#include "base/distribution.h"
#include "base/weights.h"
#include "family/family.h"
#include "measure/measure.h"

enum { CLASSES = 2 };

/* The rows of each class that one row stands for. */
typedef struct {
    double of[CLASSES];
} RowWeight;

static inline RowWeight row_weight(const Scores *scores, int64_t row) {
    double weight = scores->weights ? scores->weights[row] : 1;
    if (weight == 0) return (RowWeight){{0, 0}};
    double share = scores->outcomes[row], positives = weight * share;
    /* 1 event in 49 trials is 1 row, though 49 · (1 / 49) is not 1. */
    if (share * (1 - share) > 0 && fabs(positives - rint(positives)) <= 2 * DBL_EPSILON * positives)
        positives = rint(positives);
    return (RowWeight){{weight - positives, positives}};
}

/* A value on the scale of thresholds. */
static inline double as_score(bool logits, double value) {
    return logits ? logistic(value) : value;
}

/* Threads take slices of the rows. Their number depends on the rows alone and their sums are merged
 * in order, so no figure depends on the threads. */
enum { MAX_SLICES = 32, SLICE_ROWS = 16384 };

typedef struct {
    int64_t first, end;
} Slice;

static inline int64_t slice_count(int64_t rows) {
    int64_t slices = rows / SLICE_ROWS;
    return slices < 1 ? 1 : slices > MAX_SLICES ? MAX_SLICES : slices;
}

static inline Slice slice_at(int64_t rows, int64_t index) {
    int64_t slices = slice_count(rows);
    return (Slice){rows * index / slices, rows * (index + 1) / slices};
}

#endif
