/* A search among rising numbers, with no branch to mispredict. */
#ifndef ODDS_BASE_SEARCH_H
#define ODDS_BASE_SEARCH_H

#include <stdint.h>

/* How many of the cuts are at or below x, which is its bin among [low, high). 0 for NaN. */
static inline int64_t cuts_reached(const double *cuts, int64_t count, double x) {
    int64_t reached = 0;
    for (int64_t left = count; left > 0; left /= 2)
        reached += ((left + 1) / 2) & -(int64_t)(cuts[reached + (left - 1) / 2] <= x);
    return reached;
}

#endif
