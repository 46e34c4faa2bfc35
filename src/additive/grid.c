#include "additive/grid.h"

#include <math.h>
#include <string.h>

#include "effect/between.h"

enum { SELF, RIGHT, UNDER_LEFT, UNDER, UNDER_RIGHT }; /* what a value is multiplied by */

void grid_locate(Grid grid, int64_t first, int rows, GridRows *located) {
    located->at =
        (GridSpots){rows, grid.inner->count,
                    grid.outer ? axis_spots(grid.outer, first, rows, located->room[0]) : NULL,
                    axis_spots(grid.inner, first, rows, located->room[1])};
}

void grid_score(const GridRows *located, const double *values, double *restrict z) {
    const Spot *outer = located->at.outer, *inner = located->at.inner;
    const int64_t rows = located->at.rows, columns = located->at.columns;
    for (int i = 0; !outer && i < rows; i++) {
        const double *at = values + spot_knot(inner[i]);
        z[i] += at[0] + spot_share(inner[i]) * (at[1] - at[0]);
    }
    for (int i = 0; outer && i < rows; i++) {
        const double *at = values + spot_knot(outer[i]) * columns + spot_knot(inner[i]);
        double t = spot_share(outer[i]);
        double left = at[0] + t * (at[columns] - at[0]);
        double right = at[1] + t * (at[columns + 1] - at[1]);
        z[i] += left + spot_share(inner[i]) * (right - left);
    }
}

/* A row adds to its own cell alone, since a load that straddles an earlier store has to wait. */
static inline __attribute__((always_inline)) void add_moments(const GridSpots *located, int first,
                                                              int count, bool surface,
                                                              const double *r, Pair *cells) {
    Pair *targets[ABREAST], along_inner[ABREAST], along_both[ABREAST];
    _Pragma("GCC unroll 8") for (int k = 0; k < count; k++) {
        Spot inner = located->inner[first + k], outer = surface ? located->outer[first + k] : 0;
        int64_t cell = (int64_t)spot_knot(outer) * located->columns + spot_knot(inner);
        targets[k] = cells + 2 * cell + (!surface && k % 2); /* ties take turns along a curve */
        along_inner[k] = (Pair){1, spot_share(inner)} * r[first + k];
        along_both[k] = along_inner[k] * spot_share(outer);
    }
    _Pragma("GCC unroll 8") for (int k = 0; k < count; k++) {
        targets[k][0] += along_inner[k];
        if (surface) targets[k][1] += along_both[k];
    }
}

void grid_moments(const GridRows *located, const double *r, double *moments) {
    const GridSpots at = located->at;
    int i = 0;
    for (; at.outer && i + ABREAST <= at.rows; i += ABREAST)
        add_moments(&at, i, ABREAST, true, r, (Pair *)moments);
    for (; i + ABREAST <= at.rows; i += ABREAST)
        add_moments(&at, i, ABREAST, false, r, (Pair *)moments);
    for (; i < at.rows; i++) add_moments(&at, i, 1, at.outer, r, (Pair *)moments);
}

void grid_gradient(Grid grid, const double *moments, double *gradient) {
    int size = grid_size(grid), columns = grid.inner->count;
    memset(gradient, 0, (size_t)size * sizeof *gradient);
    for (int j = 0; j < size; j++) {
        const double *cell = moments + (int64_t)j * MOMENTS;
        double sign = grid.outer ? -1 : 1, right = cell[1] + sign * cell[3];
        gradient[j] += cell[0] + sign * cell[2] - right;
        if (j + 1 < size) gradient[j + 1] += right;
        if (j + columns < size) gradient[j + columns] += cell[2] - cell[3];
        if (j + columns + 1 < size) gradient[j + columns + 1] += cell[3];
    }
}

void grid_hessian(const GridRows *located, const double *restrict h, double *restrict stencils) {
    const Spot *outer = located->at.outer, *inner = located->at.inner;
    const int64_t rows = located->at.rows, columns = located->at.columns;
    for (int i = 0; i < rows; i++) {
        double u = spot_share(inner[i]), t = outer ? spot_share(outer[i]) : 0;
        double left = h[i] * (1 - u) * (1 - u), both = h[i] * (1 - u) * u, right = h[i] * u * u;
        double above = (1 - t) * (1 - t), across = (1 - t) * t, below = t * t;
        int64_t value = (outer ? spot_knot(outer[i]) * columns : 0) + spot_knot(inner[i]);
        double *at = stencils + value * STENCIL, *under = at + columns * STENCIL;
        at[SELF] += above * left;
        at[RIGHT] += above * both;
        at[STENCIL + SELF] += above * right;
        if (!outer) continue;
        at[UNDER] += across * left;
        at[UNDER_RIGHT] += across * both;
        at[STENCIL + UNDER_LEFT] += across * both;
        at[STENCIL + UNDER] += across * right;
        under[SELF] += below * left;
        under[RIGHT] += below * both;
        under[STENCIL + SELF] += below * right;
    }
}

void grid_band(Grid grid, const double *stencils, Band band) {
    int columns = grid.inner->count;
    const int distances[STENCIL] = {0, 1, columns - 1, columns, columns + 1};
    memset(band.cells, 0, (size_t)band_cells(band) * sizeof *band.cells);
    for (int j = 0; j < band.size; j++)
        for (int k = 0; k < STENCIL; k++)
            if (distances[k] <= band_depth(band, j))
                band_column(band, j)[distances[k]] += stencils[j * STENCIL + k];
}

typedef struct {
    double self[MOST_KNOTS], next[MOST_KNOTS];
    double log_determinant;
} Chain;

static void chain_along(const Axis *axis, double range, Chain *chain) {
    int count = axis ? axis->count : 1;
    double total = 0;
    for (int k = 0; k < count; k++) chain->self[k] = 1, chain->next[k] = 0;
    chain->log_determinant = 0;
    if (!axis || !axis->knots) return;
    for (int k = 0; k + 1 < count; k++) total += axis->lengths[k];
    for (int k = 0; k + 1 < count; k++) {
        double correlation = exp(-axis->lengths[k] / total / range);
        double precision = 1 / (1 - correlation * correlation);
        chain->self[k] += precision - 1;
        chain->self[k + 1] = precision;
        chain->next[k] = -correlation * precision;
        chain->log_determinant += log(precision);
    }
}

double grid_prior(Grid grid, double range, Band prior) {
    Chain outer, inner;
    chain_along(grid.outer, range, &outer);
    chain_along(grid.inner, range, &inner);
    int rows = grid_rows(grid), columns = grid.inner->count;
    memset(prior.cells, 0, (size_t)band_cells(prior) * sizeof *prior.cells);
    for (int a = 0; a < rows; a++) {
        for (int b = 0; b < columns; b++) {
            double *column = band_column(prior, a * columns + b);
            column[0] = outer.self[a] * inner.self[b];
            if (inner.next[b] != 0) column[1] = outer.self[a] * inner.next[b];
            if (outer.next[a] == 0) continue;
            if (b) column[columns - 1] += outer.next[a] * inner.next[b - 1];
            column[columns] = outer.next[a] * inner.self[b];
            column[columns + 1] = outer.next[a] * inner.next[b];
        }
    }
    return columns * outer.log_determinant + rows * inner.log_determinant;
}

static Between place_on(const Axis *from, const Axis *to, int k) {
    return from && from->knots ? between_knots(from->knots, from->count, to->knots[k])
                               : (Between){k, 0};
}

void grid_resample(Grid from, const double *values, Grid to, double *resampled) {
    for (int a = 0; a < grid_rows(to); a++)
        for (int b = 0; b < to.inner->count; b++)
            *resampled++ = interpolate(values, from.inner->count, place_on(from.outer, to.outer, a),
                                       place_on(from.inner, to.inner, b));
}
