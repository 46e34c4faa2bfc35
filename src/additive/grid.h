/* A curve or a surface: a value at each knot of one axis, or at each pair of knots of two, joined
 * by straight lines. A row touches two values or four, so all its matrices are bands. */
#ifndef ODDS_ADDITIVE_GRID_H
#define ODDS_ADDITIVE_GRID_H

#include "additive/axis.h"
#include "linalg/band.h"

/* Value a·inner->count + b lies at knot a of `outer` and b of `inner`. If only one of the two has
 * levels, it is `outer`. */
typedef struct {
    Axis *outer, *inner; /* a curve has no outer one */
} Grid;

/* The loops touch, with a share of 0, up to this many values past a grid's last. */
enum { GRID_OVERRUN = MOST_KNOTS + 1 };

static inline int grid_rows(Grid grid) {
    return grid.outer ? grid.outer->count : 1;
}

static inline int grid_size(Grid grid) {
    return grid_rows(grid) * grid.inner->count;
}

static inline int grid_reach(Grid grid) {
    return (grid.outer && grid.outer->knots ? grid.inner->count : 0) + (grid.inner->knots != NULL);
}

/* The axis that reads an input, or NULL. */
static inline Axis *grid_axis(Grid grid, int32_t input) {
    if (grid.inner->input == input) return grid.inner;
    return grid.outer && grid.outer->input == input ? grid.outer : NULL;
}

/* Two sums that are added to at once. A scatter finds the places of ABREAST rows before it stores
 * to any: where the system forbids loads to pass stores, each row would else wait for the last. */
typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
enum { ABREAST = 8 };

/* Where at most SPOTS_AT_ONCE rows lie on a grid. */
typedef struct {
    int rows, columns;
    const Spot *outer, *inner;
} GridSpots;

typedef struct {
    GridSpots at;
    Spot room[2][SPOTS_AT_ONCE];
} GridRows;

void grid_locate(Grid grid, int64_t first, int rows, GridRows *located);

/* z += X·values */
void grid_score(const GridRows *located, const double *values, double *z);

/* Adds to Xᵀ·r, kept as MOMENTS sums for each value; and sets it from those. */
enum { MOMENTS = 4 };
void grid_moments(const GridRows *located, const double *r, double *moments);
void grid_gradient(Grid grid, const double *moments, double *gradient);

/* Adds to Xᵀ·diag(h)·X, kept as STENCIL sums for each value; and copies those into a band. */
enum { STENCIL = 5 };
void grid_hessian(const GridRows *located, const double *h, double *stencils);
void grid_band(Grid grid, const double *stencils, Band band);

/* Sets the precision of a process of variance 1 that is Ornstein and Uhlenbeck's along each axis of
 * knots, with a correlation of 1/e at `range` times its length; levels are independent. It
 * penalises first differences. Returns its log determinant. */
double grid_prior(Grid grid, double range, Band prior);

/* The same surface on a grid that has all the knots of `from`, or the same curve on any knots. */
void grid_resample(Grid from, const double *values, Grid to, double *resampled);

#endif
