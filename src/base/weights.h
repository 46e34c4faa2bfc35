/* Rows' weights, of which NULL stands for all 1. */
#ifndef ODDS_BASE_WEIGHTS_H
#define ODDS_BASE_WEIGHTS_H

#include <stdint.h>

static inline double weight_at(const double *weights, int64_t row) {
    return weights ? weights[row] : 1;
}

#endif
