/* A curve along one column can lie in that column's bend or in any of its surfaces. Moving it from
 * one to another changes no score, so only the penalty S resists, yet each grid's own Hessian takes
 * it for a move that the rows resist. With N for those moves, N·(Nᵀ·S·N)⁻¹·Nᵀ steers along them. */
#include <string.h>

#include "additive/state.h"
#include "linalg/cholesky.h"

enum { MOST_MOVES = 1500 };
static const double DEPENDENT_PIVOT = 1e-10; /* surfaces that share columns can repeat a move */

/* The first time it counts each parameter's entries, and the second it fills them in. */
typedef struct {
    const Additive *additive;
    Overlap *overlap;
    int32_t *next; /* by parameter */
    int32_t move;
} Listing;

static void enter(const Listing *listing, int32_t parameter, double weight) {
    if (weight == 0) return;
    int32_t at = listing->next[parameter]++;
    if (!listing->overlap->moves) return;
    listing->overlap->moves[at] = listing->move;
    listing->overlap->weights[at] = weight;
}

/* The curve that is `weight` at one knot of `coarse` and 0 at its others, in a grid. */
static void enter_hat(const Listing *listing, const Component *component, const Axis *coarse,
                      int knot, double weight) {
    Grid grid = component->grid;
    const Axis *axis = grid_axis(grid, coarse->input);
    int columns = grid.inner->count, next = axis == grid.inner ? 1 : columns,
        across = axis == grid.inner ? columns : 1;
    for (int k = 0; k < axis->count; k++) {
        Between at = axis->knots ? between_knots(coarse->knots, coarse->count, axis->knots[k])
                                 : (Between){k, 0};
        double share = at.knot == knot ? 1 - at.share : at.knot + 1 == knot ? at.share : 0;
        for (int line = 0; share > 0 && line < component->size / axis->count; line++)
            enter(listing, component->first + k * next + line * across, weight * share);
    }
}

static const Component *finest_along(const Additive *additive, int32_t input) {
    const Component *finest = NULL;
    FOR_GRIDS (component, additive) {
        const Axis *axis = grid_axis(component->grid, input);
        if (axis && (!finest || axis->count > grid_axis(finest->grid, input)->count))
            finest = component;
    }
    return finest;
}

/* To the column's own terms if it has levels or two values, and else to its finest grid. */
static void list_moves(Listing *listing, const Component *component, const Axis *axis) {
    const Additive *additive = listing->additive;
    const TermStatistics *terms = &additive->design->terms;
    const Component *finest = finest_along(additive, axis->input);
    int32_t first = additive->features[axis->input].effect->first;
    bool to_line = axis->knots && axis->count == 2;
    if (additive->constraints.count && grid_is_monotone(additive, component->grid)) return;
    if (additive->constraints.count && grid_is_monotone(additive, finest->grid) && axis->knots &&
        !to_line)
        finest = component_of(additive, BEND, axis->input);
    if (!finest || (axis->knots && grid_axis(finest->grid, axis->input)->count < axis->count))
        return;
    if (axis->knots && !to_line && (component == finest || (component->in_core && finest->in_core)))
        return;
    for (int k = 0; k < axis->count && listing->move < MOST_MOVES; k++) {
        if (!axis->knots && additive->held[first + k]) continue;
        enter_hat(listing, component, axis, k, 1);
        if (!axis->knots) {
            enter(listing, first + k, -1);
        } else if (to_line) {
            double slope = 1 / (axis->knots[k] - axis->knots[!k]);
            enter(listing, first, -slope * terms->unit[first]);
            enter(listing, 0, -slope * (terms->shift[first] - axis->knots[!k]));
        } else {
            enter_hat(listing, finest, axis, k, -1);
        }
        listing->move++;
    }
}

static void list_all(Listing *listing) {
    listing->move = 0;
    FOR_GRIDS (component, listing->additive) {
        if (component->grid.outer) list_moves(listing, component, component->grid.outer);
        list_moves(listing, component, component->grid.inner);
    }
}

odds_status overlap_list(Additive *additive) {
    Overlap *overlap = &additive->overlap;
    Arena *arena = &overlap->arena;
    arena_free(arena);
    *overlap = (Overlap){0};
    overlap->starts = NEW(arena, int32_t, additive->size + 1);
    Listing listing = {additive, overlap, .next = NEW(arena, int32_t, additive->size)};
    CHECK_MEMORY(additive->job, arena);
    list_all(&listing);
    for (int32_t j = 0; j < additive->size; j++) {
        overlap->starts[j + 1] = overlap->starts[j] + listing.next[j];
        listing.next[j] = overlap->starts[j];
    }
    overlap->moves = NEW(arena, int32_t, overlap->starts[additive->size]);
    overlap->weights = NEW(arena, double, overlap->starts[additive->size]);
    overlap->factor = matrix_new(arena, listing.move);
    overlap->work = NEW(arena, double, listing.move);
    CHECK_MEMORY(additive->job, arena);
    list_all(&listing);
    return ODDS_OK;
}

/* Of entry (j, k) of S, and of (k, j) too where they differ. */
static void add_penalty(const Overlap *overlap, int32_t j, int32_t k, double penalty) {
    for (int32_t a = overlap->starts[j]; a < overlap->starts[j + 1] && penalty != 0; a++) {
        for (int32_t b = overlap->starts[k]; b < overlap->starts[k + 1]; b++) {
            int row = overlap->moves[a], column = overlap->moves[b];
            double part = penalty * overlap->weights[a] * overlap->weights[b];
            if (row >= column) matrix_row(&overlap->factor, row)[column] += part;
            if (j != k && column >= row) matrix_row(&overlap->factor, column)[row] += part;
        }
    }
}

odds_status overlap_factor(Additive *additive) {
    Overlap *overlap = &additive->overlap;
    Matrix *factor = &overlap->factor;
    if (!factor->size) return ODDS_OK;
    memset(factor->cells, 0, (size_t)(factor->size * factor->stride) * sizeof(double));
    for (int32_t j = 0; j < additive->plain; j++) add_penalty(overlap, j, j, additive->ridge[j]);
    FOR_GRIDS (component, additive)
        for (int j = 0; j < component->size; j++)
            for (int d = 0; d <= band_depth(component->prior, j); d++)
                add_penalty(overlap, component->first + j + d, component->first + j,
                            band_column(component->prior, j)[d] / component->variance);
    return cholesky_factor(additive->job, factor, DEPENDENT_PIVOT, overlap->work);
}

void overlap_steer(const Additive *additive, const double *gradient, double *step) {
    const Overlap *overlap = &additive->overlap;
    if (!overlap->factor.size) return;
    memset(overlap->work, 0, (size_t)overlap->factor.size * sizeof(double));
    for (int32_t j = 0; j < additive->size; j++)
        for (int32_t k = overlap->starts[j]; k < overlap->starts[j + 1]; k++)
            overlap->work[overlap->moves[k]] += overlap->weights[k] * gradient[j];
    cholesky_solve(&overlap->factor, overlap->work);
    for (int32_t j = 0; j < additive->size; j++)
        for (int32_t k = overlap->starts[j]; k < overlap->starts[j + 1]; k++)
            step[j] += overlap->weights[k] * overlap->work[overlap->moves[k]];
}
