/* The stretch of values that a chart covers, and round numbers within it. */
#ifndef ODDS_BASE_RANGE_H
#define ODDS_BASE_RANGE_H

#include <float.h>
#include <math.h>

#include "base/number.h"

/* It may start with NaN at both ends. */
typedef struct {
    double low, high;
} Range;

/* Widens it to hold a value, if that is finite. */
static inline void range_include(Range *range, double value) {
    if (isfinite(value)) *range = (Range){fmin(range->low, value), fmax(range->high, value)};
}

/* With this share of its length added at each end, and with a length if it had none. */
static inline Range range_padded(Range range, double share) {
    if (isnan(range.low)) range.low = range.high = 0;
    double margin = range.high * share - range.low * share;
    if (range.high == range.low) margin = fmax(fabs(range.low) / 10, 0.5);
    return (Range){fmax(range.low - margin, -DBL_MAX), fmin(range.high + margin, DBL_MAX)};
}

/* Where a value lies, from 0 at `low` to 1 at `high`. In halves, so that no range overflows. */
static inline double range_share(Range range, double value) {
    return (value / 2 - range.low / 2) / (range.high / 2 - range.low / 2);
}

static inline double range_value(Range range, double share) {
    return range.low * (1 - share) + range.high * share;
}

/* The least of 1, 2 and 5 times a power of ten that is `least` or more. */
static inline double round_step(double least) {
    double power = pow(10, floor(log10(least))), ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

/* steps · step as it would be typed: 0.3, not 0.30000000000000004. */
static inline double round_multiple(double steps, double step) {
    double multiple = steps * step, typed = 0;
    bool finite = isfinite(multiple) && number_parse(number_rounded(multiple, 14).text, &typed);
    return finite ? typed + 0.0 : multiple;
}

#endif
