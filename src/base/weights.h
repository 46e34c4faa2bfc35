/* Rows' weights, of which NULL stands for all 1. */
#ifndef ODDS_BASE_WEIGHTS_H
#define ODDS_BASE_WEIGHTS_H

#include <stdint.h>

static inline double weight_at(const double *weights, int64_t row) {
    return weights ? weights[row] : 1;
}

/* Scales sampling weights to average 1 over the rows that have one, and returns how many those are.
 */
static inline double weights_to_mean_one(double *weights, int64_t length) {
    double rows = 0, total = 0;
    for (int64_t row = 0; row < length; row++) rows += weights[row] > 0, total += weights[row];
    for (int64_t row = 0; rows > 0 && row < length; row++)
        weights[row] = weights[row] / total * rows;
    return rows;
}

#endif
