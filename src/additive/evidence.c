/* With Z for the margins, H for the Hessian and M = H + prior/variance, eliminating M leaves the
 * small corner ZᵀHZ - (HZ)ᵀ·M⁻¹·HZ. The pull goes along as one more column of HZ. */
#include "additive/evidence.h"

#include <math.h>
#include <string.h>

#include "kernel/kernel.h"

enum { MOST_MARGINS = 2 * MOST_LEVELS_IN_PAIRS, MOST_CLIMBS = 10 };
static const double MARGIN_RIDGE = 0.01, CLIMB = 3;
static const double ROWS_OF_MARGINS = 1e4; /* so that the ridge only settles what no row does */
static const double FIRST_GUESS = 30; /* the variance times the weight, at which signals show */

static int padded(int margins) {
    return (margins + PANEL_DOUBLES) / PANEL_DOUBLES * PANEL_DOUBLES;
}

Evidence evidence_new(Arena *arena) {
    int64_t room = MOST_GRID_VALUES + GRID_OVERRUN, reach = MOST_SURFACE_KNOTS + 1;
    return (Evidence){.hessian = band_new(arena, MOST_GRID_VALUES, (int)reach),
                      .prior = band_new(arena, MOST_GRID_VALUES, (int)reach),
                      .factor = band_new(arena, MOST_GRID_VALUES, (int)reach),
                      .corner = band_new(arena, MOST_MARGINS + 1, MOST_MARGINS),
                      .known_corner = band_new(arena, MOST_MARGINS + 1, MOST_MARGINS),
                      .stencils = NEW(arena, double, room *STENCIL),
                      .moments = NEW(arena, double, room *MOMENTS),
                      .pull = NEW(arena, double, room),
                      .known = NEW(arena, double, room *padded(MOST_MARGINS)),
                      .solved = NEW(arena, double, (room + MOST_MARGINS) * padded(MOST_MARGINS)),
                      .dispersion = 1};
}

void evidence_open(Evidence *evidence, Grid grid, double range) {
    int size = grid_size(grid), margins = grid.outer ? grid_rows(grid) + grid.inner->count : 2;
    evidence->grid = grid;
    evidence->margins = margins;
    Band *bands[] = {&evidence->hessian, &evidence->prior, &evidence->factor};
    for (int k = 0; k < 3; k++) *bands[k] = (Band){size, grid_reach(grid), bands[k]->cells};
    evidence->corner = (Band){margins, margins - 1, evidence->corner.cells};
    evidence->known_corner = (Band){margins, margins, evidence->known_corner.cells};
    evidence->prior_log_determinant = grid_prior(grid, range, evidence->prior);
    memset(evidence->hessian.cells, 0, (size_t)band_cells(evidence->hessian) * sizeof(double));
    memset(evidence->pull, 0, (size_t)size * sizeof(double));
}

/* Row j of Z has two entries. */
typedef struct {
    int first, second;
    double at_first, at_second;
} MarginRow;

static MarginRow margin_row(Grid grid, int j) {
    int columns = grid.inner->count;
    if (grid.outer) return (MarginRow){j / columns, grid_rows(grid) + j % columns, 1, 1};
    const double *knots = grid.inner->knots;
    return (MarginRow){0, 1, 1, 1e3 * (knots[j] - knots[0]) / (knots[columns - 1] - knots[0])};
}

static void add_margin_row(Grid grid, int j, double factor, double *sums) {
    MarginRow row = margin_row(grid, j);
    sums[row.first] += factor * row.at_first;
    sums[row.second] += factor * row.at_second;
}

/* Factors the corner, leaves L⁻¹ times its border in `border`, and returns the two parts. */
static Verdict solve_corner(Evidence *evidence, const double *taken, double *border) {
    int margins = evidence->margins, width = padded(margins);
    for (int j = 0; j < margins; j++) {
        const double *known = band_column(evidence->known_corner, j);
        double *column = band_column(evidence->corner, j);
        for (int k = j; k <= margins; k++)
            *(k < margins ? &column[k - j] : &border[j]) =
                known[k - j] - (taken ? taken[j * width + k] : 0);
        column[0] += MARGIN_RIDGE + 1e-12 * known[0];
    }
    Verdict parts = {.complexity = band_factor(evidence->corner)};
    band_forward(evidence->corner, border);
    for (int j = 0; j < margins; j++) parts.fit += border[j] * border[j];
    return parts;
}

void evidence_close(Evidence *evidence, const double *values) {
    int size = evidence->hessian.size, margins = evidence->margins, width = padded(margins);
    for (int j = 0; j < size; j++) evidence->pull[j] = -evidence->pull[j];
    if (values) band_multiply(evidence->hessian, 1, values, evidence->pull);

    double *known = evidence->known;
    memset(known, 0, (size_t)size * (size_t)width * sizeof *known);
    for (int j = 0; j < size; j++) {
        const double *column = band_column(evidence->hessian, j);
        known[j * width + margins] = evidence->pull[j];
        for (int d = 0; d <= band_depth(evidence->hessian, j); d++) {
            if (column[d] == 0) continue;
            add_margin_row(evidence->grid, j + d, column[d], known + j * width);
            if (d) add_margin_row(evidence->grid, j, column[d], known + (j + d) * width);
        }
    }
    Band corner = evidence->known_corner;
    memset(corner.cells, 0, (size_t)band_cells(corner) * sizeof *corner.cells);
    evidence->weight = 0;
    for (int j = 0; j < size; j++) {
        MarginRow row = margin_row(evidence->grid, j);
        const double *own = known + j * width;
        for (int k = row.first; k <= margins; k++)
            band_column(corner, row.first)[k - row.first] += row.at_first * own[k];
        for (int k = row.second; k <= margins; k++)
            band_column(corner, row.second)[k - row.second] += row.at_second * own[k];
        evidence->weight += band_column(evidence->hessian, j)[0];
    }
    double border[MOST_MARGINS];
    Verdict parts = solve_corner(evidence, NULL, border);
    evidence->without = parts.fit;
    evidence->prior_log_determinant += parts.complexity;
}

static Verdict eliminate(Evidence *evidence, double variance, double *border) {
    int size = evidence->hessian.size, margins = evidence->margins, width = padded(margins);
    double *solved = evidence->solved, *taken = solved + size * width;
    band_combine(evidence->hessian, 1 / variance, evidence->prior, evidence->factor);
    double log_determinant = band_factor(evidence->factor);
    memcpy(solved, evidence->known, (size_t)size * (size_t)width * sizeof *solved);
    band_forward_negated(evidence->factor, solved, width);
    memset(taken, 0, (size_t)(margins + 1) * (size_t)width * sizeof *taken);
    kernels()->multiply(&(Product){margins + 1, size, width, solved, 1, width, solved, width, taken,
                                   .c_row = width});
    Verdict verdict = solve_corner(evidence, taken, border);
    verdict.variance = variance;
    verdict.fit += taken[margins * width + margins] - evidence->without;
    verdict.fit /= evidence->dispersion;
    verdict.complexity += log_determinant + size * log(variance) - evidence->prior_log_determinant;
    return verdict;
}

Verdict evidence_at(Evidence *evidence, double variance) {
    double border[MOST_MARGINS];
    return eliminate(evidence, variance, border);
}

Verdict evidence_best(Evidence *evidence, double start, double most) {
    if (start == 0) start = FIRST_GUESS / (evidence->weight + 1e-300);
    Verdict best = evidence_at(evidence, fmin(start, most));
    double factor = log_bayes_factor(best) > 0 ? CLIMB : 1 / CLIMB;
    for (int climbs = 0; climbs < MOST_CLIMBS; climbs++) {
        Verdict next = best;
        if (best.variance < most || factor < 1)
            next = evidence_at(evidence, fmin(best.variance * factor, most));
        bool better = log_bayes_factor(next) > log_bayes_factor(best);
        if (better) best = next;
        else if (climbs || factor < 1) break;
        else factor = 1 / factor;
        if (factor < 1 && log_bayes_factor(best) < 0) break;
    }
    return best;
}

void evidence_mode(Evidence *evidence, double variance, double *values) {
    int margins = evidence->margins, width = padded(margins), size = evidence->hessian.size;
    double border[MOST_MARGINS];
    eliminate(evidence, variance, border);
    band_backward(evidence->corner, border);
    for (int j = 0; j < size; j++) {
        const double *solved = evidence->solved + j * width;
        values[j] = kernels()->dot(margins, solved, border) - solved[margins];
    }
    band_backward(evidence->factor, values);
    for (int j = 0; j < size; j++) {
        MarginRow row = margin_row(evidence->grid, j);
        values[j] += row.at_first * border[row.first] + row.at_second * border[row.second];
    }
}

void evidence_margins(Evidence *evidence, Grid grid, Band squares, const double *values,
                      double *margins) {
    evidence_open(evidence, grid, 1);
    band_combine(evidence->hessian, ROWS_OF_MARGINS, squares, evidence->hessian);
    evidence_close(evidence, values);
    solve_corner(evidence, NULL, margins);
    band_backward(evidence->corner, margins);
}
