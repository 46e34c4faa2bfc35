/* The passes over the rows. The design does the plain terms of a tile, and then each grid its own.
 */
#include <string.h>

#include "additive/state.h"
#include "base/spool.h"

_Static_assert((int)MAX_TILE_ROWS <= (int)SPOTS_AT_ONCE, "a tile's spots are found at once");

enum { CYCLES_PER_GRID = 12 };

/* What a lane adds up: two totals, arrays by stored column, and arrays by value of the grids. */
enum { TOTAL_LOSS, TOTAL_CURVATURE, TOTALS = 8 };

typedef struct {
    Additive *additive;
    const double *x, *stored; /* the vector, and its plain terms as the design's weights */
    Lanes lanes;
    int64_t values; /* where those arrays begin */
    double length;
    bool first;
} Pass;

static odds_status pass_open(Additive *additive, const double *x, int by_column, int by_value,
                             Pass *pass) {
    Arena *arena = &additive->job->scratch;
    const Design *design = additive->design;
    int64_t values = round_up(TOTALS + (int64_t)by_column * design->stored_count, 8);
    int64_t size = values + (int64_t)by_value * (additive->size - additive->plain + GRID_OVERRUN);
    double grids = additive->component_count - additive->plain_components;
    int lanes = lanes_for(design, (double)design->length * grids * CYCLES_PER_GRID, size);
    *pass = (Pass){additive, x, stored_weights(arena, design, x), lanes_new(arena, lanes, size),
                   .values = values};
    CHECK_MEMORY(additive->job, arena);
    return ODDS_OK;
}

static odds_status pass_run(Pass *pass, void (*visit)(void *, Tile *)) {
    pass->additive->passes++;
    return design_visit(pass->additive->job, pass->additive->design,
                        (TileVisitor){visit, pass, pass->lanes.count, 0});
}

static void score_tile(const Pass *pass, const Tile *tile, double *z) {
    tile_combine(tile, pass->stored, z);
    GridRows located;
    FOR_GRIDS (component, pass->additive) {
        grid_locate(component->grid, tile->first, tile->rows, &located);
        grid_score(&located, pass->x + component->first, z);
    }
}

/* Where a grid's sums lie in a lane. */
static int64_t moments_at(const Pass *pass, const Component *component) {
    return pass->values + (int64_t)(component->first - pass->additive->plain) * MOMENTS;
}

static int64_t stencils_at(const Pass *pass, const Component *component) {
    const Additive *additive = pass->additive;
    return pass->values + (int64_t)(additive->size - additive->plain) * MOMENTS +
           (int64_t)(component->first - additive->plain) * STENCIL;
}

static void add_gradient(const Pass *pass, const Tile *tile, const double *r) {
    double *sums = lane_at(&pass->lanes, tile->lane);
    tile_gradient(tile, r, sums + TOTALS);
    GridRows located;
    FOR_GRIDS (component, pass->additive) {
        grid_locate(component->grid, tile->first, tile->rows, &located);
        grid_moments(&located, r, sums + moments_at(pass, component));
    }
}

static const double *take_gradient(const Pass *pass, double *gradient) {
    const Additive *additive = pass->additive;
    const double *sums = lanes_merge(&pass->lanes);
    sums_by_term(additive->design, sums + TOTALS, false, gradient);
    memset(gradient + additive->plain, 0,
           (size_t)(additive->size - additive->plain) * sizeof *gradient);
    FOR_GRIDS (component, additive)
        grid_gradient(component->grid, sums + moments_at(pass, component),
                      gradient + component->first);
    return sums;
}

static void measure_tile(void *context, Tile *tile) {
    const Pass *pass = context;
    const Additive *additive = pass->additive;
    const Design *design = tile->design;
    double *sums = lane_at(&pass->lanes, tile->lane), *z = additive->z + tile->first;
    double *r = additive->residual + tile->first, *h = additive->curvature + tile->first;
    score_tile(pass, tile, z);
    for (int i = 0; design->offsets && i < tile->rows; i++)
        z[i] += design->offsets[tile->first + i];
    sums[TOTAL_LOSS] += tile->kernel->link(tile->rows, z, tile->outcomes, tile->weights, r, h);
    sums[TOTAL_CURVATURE] += tile->kernel->sum(tile->rows, h);
    add_gradient(pass, tile, r);
    double *moments = sums + TOTALS + design->stored_count;
    entries_moments(tile, h, moments,
                    design_has_values(design) ? moments + design->stored_count : NULL);
    GridRows located;
    FOR_GRIDS (component, additive) {
        if (component->in_core) continue;
        grid_locate(component->grid, tile->first, tile->rows, &located);
        grid_hessian(&located, h, sums + stencils_at(pass, component));
    }
}

odds_status pass_measure(Additive *additive) {
    const Design *design = additive->design;
    Arena mark = additive->job->scratch;
    Pass pass;
    TRY(pass_open(additive, additive->beta, 3, MOMENTS + STENCIL, &pass));
    TRY(pass_run(&pass, measure_tile));
    const double *sums = take_gradient(&pass, additive->gradient);
    additive->loss = sums[TOTAL_LOSS];
    additive->total_curvature = sums[TOTAL_CURVATURE];
    sums_by_term(design,
                 sums + TOTALS + (int64_t)design->stored_count * (1 + design_has_values(design)),
                 true, additive->diagonal);
    FOR_GRIDS (component, additive)
        if (!component->in_core)
            grid_band(component->grid, sums + stencils_at(&pass, component), component->hessian);
    arena_release(&additive->job->scratch, mark);
    return ODDS_OK;
}

/* A row that does not count may have any score. */
static void multiply_tile(void *context, Tile *tile) {
    const Pass *pass = context;
    const double *h = pass->additive->curvature + tile->first;
    score_tile(pass, tile, tile->z);
    for (int i = 0; i < tile->rows; i++) tile->z[i] = h[i] > 0 ? h[i] * tile->z[i] : 0;
    add_gradient(pass, tile, tile->z);
}

odds_status pass_multiply(Additive *additive, const double *x, double *y) {
    Arena mark = additive->job->scratch;
    Pass pass;
    TRY(pass_open(additive, x, 1, MOMENTS, &pass));
    TRY(pass_run(&pass, multiply_tile));
    take_gradient(&pass, y);
    arena_release(&additive->job->scratch, mark);
    return ODDS_OK;
}

static void try_tile(void *context, Tile *tile) {
    const Pass *pass = context;
    const double *z = pass->additive->z + tile->first;
    double *change = pass->additive->change + tile->first;
    if (pass->first) score_tile(pass, tile, change);
    for (int i = 0; i < tile->rows; i++) tile->z[i] = z[i] + pass->length * change[i];
    lane_at(&pass->lanes, tile->lane)[TOTAL_LOSS] += tile->kernel->link(
        tile->rows, tile->z, tile->outcomes, tile->weights, tile->residual, tile->curvature);
}

odds_status pass_try(Additive *additive, double length, bool first, double *loss) {
    Arena mark = additive->job->scratch;
    Pass pass;
    TRY(pass_open(additive, additive->step, 0, 0, &pass));
    pass.length = length;
    pass.first = first;
    TRY(pass_run(&pass, try_tile));
    *loss = lanes_merge(&pass.lanes)[TOTAL_LOSS];
    arena_release(&additive->job->scratch, mark);
    return ODDS_OK;
}

void pass_grid(const Additive *additive, Grid grid, const double *residual, const double *curvature,
               Evidence *room, double *gradient, Band hessian) {
    size_t touched = (size_t)grid_size(grid) + (size_t)grid.inner->count + 1;
    memset(room->moments, 0, touched * MOMENTS * sizeof(double));
    memset(room->stencils, 0, touched * STENCIL * sizeof(double));
    GridRows located;
    for (int64_t first = 0, length = additive->design->length; first < length;
         first += SPOTS_AT_ONCE) {
        grid_locate(grid, first, spots_from(first, length), &located);
        grid_moments(&located, residual + first, room->moments);
        grid_hessian(&located, curvature + first, room->stencils);
        spool_shed(additive->job);
    }
    grid_gradient(grid, room->moments, gradient);
    grid_band(grid, room->stencils, hessian);
}
