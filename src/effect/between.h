/* Linear interpolation, as shapes and surfaces define it. */
#ifndef ODDS_EFFECT_BETWEEN_H
#define ODDS_EFFECT_BETWEEN_H

/* So far from one knot toward the next. At or outside either end, that knot with a share of 0. */
typedef struct {
    int knot;
    double share;
} Between;

/* The search has no branch to mispredict. */
static inline Between between_knots(const double *knots, int count, double x) {
    int low = 0;
    for (int left = count; left > 1; left -= left / 2)
        low += knots[low + left / 2] <= x ? left / 2 : 0;
    if (low == count - 1 || !(x > knots[low])) return (Between){low, 0};
    return (Between){low, (x - knots[low]) / (knots[low + 1] - knots[low])};
}

/* Rounding neither ripples a level stretch nor carries one past its end, so values that never fall
 * give a curve that never falls. */
static inline double toward(double from, double to, double share) {
    double value = from + share * (to - from);
    return (to > from) == (value > to) ? to : value;
}

static inline double along(const double *values, Between at) {
    return at.share > 0 ? toward(values[at.knot], values[at.knot + 1], at.share) : values[at.knot];
}

/* In a table of values, of which each row has so many columns. */
static inline double interpolate(const double *values, int columns, Between row, Between column) {
    values += (long long)row.knot * columns;
    double above = along(values, column);
    return row.share > 0 ? toward(above, along(values + columns, column), row.share) : above;
}

#endif
