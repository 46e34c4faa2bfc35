/* Makes surfaces as fine, and edges and steps as sharp, as the rows support. */
#include "additive/search.h"
#include "base/parallel.h"

enum { FINEST_MONOTONE_RESOLUTION = 1 }; /* no finer than any bend */

/* A surface of this variance and log Bayes factor is steep: it likely draws a boundary. */
static const double STEEP_VARIANCE = 1, STEEP_SUPPORT = 5;
static const double STEP_SUPPORT = 10;
enum { FEWEST_STEP_KNOTS = 8 };

/* What a finer grid must gain; a steep one may lose a little, which sharpening wins back. */
static const double LEAST_GAIN = 0.5, LEAST_STEEP_GAIN = -4;

static const double UNSHARPENED = 0.1, SHARPNESS = 1.5;

static bool is_steep(double variance, double support) {
    return variance > STEEP_VARIANCE && support > STEEP_SUPPORT;
}

bool candidate_refine(const Additive *additive, Candidate *candidate) {
    Grid grid = candidate_grid(additive, candidate);
    int finest =
        grid_is_monotone(additive, grid) ? FINEST_MONOTONE_RESOLUTION : SURFACE_RESOLUTIONS - 1;
    if (candidate->kind != SURFACE || candidate->resolution >= finest) return false;
    candidate->resolution++;
    int size = grid_size(candidate_grid(additive, candidate));
    return size > grid_size(grid) && size <= MOST_GRID_VALUES;
}

bool prefers_finer(Verdict finer, Verdict coarser) {
    double support = log_bayes_factor(coarser);
    return log_bayes_factor(finer) - support >
           (is_steep(coarser.variance, support) ? LEAST_STEEP_GAIN : LEAST_GAIN);
}

typedef struct {
    Candidate candidate;
    int32_t component;
    bool better;
    double values[MOST_GRID_VALUES];
} Refinement;

typedef struct {
    const Additive *additive;
    Refinement *items;
} Refining;

static void try_refinement(void *context, int64_t index, int worker) {
    const Refining *refining = context;
    const Additive *additive = refining->additive;
    Refinement *item = &refining->items[index];
    const Component *component = &additive->components[item->component];
    const double *values = additive->beta + component->first;
    Candidate present = item->candidate;
    if (!candidate_refine(additive, &item->candidate)) return;
    grid_resample(component->grid, values, candidate_grid(additive, &item->candidate),
                  item->values);
    item->candidate.verdict =
        candidate_judge(additive, &additive->evidence[worker], &item->candidate, item->values);
    item->better =
        prefers_finer(item->candidate.verdict,
                      candidate_judge(additive, &additive->evidence[worker], &present, values));
}

odds_status refine_surfaces(Additive *additive, int *refined) {
    Arena *arena = &additive->job->scratch, mark = *arena;
    int32_t count = 0;
    FOR_GRIDS (component, additive) count += component->kind == SURFACE;
    Refinement *items = NEW(arena, Refinement, count);
    CHECK_MEMORY(additive->job, arena);
    count = 0;
    FOR_GRIDS (component, additive) {
        if (component->kind != SURFACE) continue;
        items[count].component = (int32_t)(component - additive->components);
        items[count++].candidate =
            (Candidate){SURFACE,
                        {component->grid.outer->input, component->grid.inner->input},
                        component->resolution,
                        .verdict.variance = component->variance};
    }
    TRY(parallel_for(additive->job, count, try_refinement, &(Refining){additive, items}));
    for (int32_t k = count - 1; k >= 0; k--) {
        const Candidate *finer = &items[k].candidate;
        Component *component = &additive->components[items[k].component];
        if (!items[k].better) continue;
        Grid grid = candidate_grid(additive, finer);
        if (!has_room(additive, SURFACE, grid, component->size)) continue;
        component_remove(additive, component);
        TRY(component_add(additive, SURFACE, grid, finer->resolution, finer->verdict.variance,
                          items[k].values));
        ++*refined;
    }
    arena_release(arena, mark);
    return ODDS_OK;
}

/* The size, as the other axis's prior measures it, of the change from each knot to the next. */
static double measure_changes(Grid grid, const double *values, const Axis *axis, double *changes) {
    const Axis *other = axis == grid.inner ? grid.outer : grid.inner;
    int columns = grid.inner->count, next = axis == grid.inner ? 1 : columns,
        across = next == 1 ? columns : 1;
    int lines = other ? other->count : 1;
    double total = 0;
    for (int k = 0; k + 1 < axis->count; k++) {
        double square = 0, last = 0;
        for (int line = 0; line < lines; line++) {
            const double *from = values + line * across + k * next;
            double change = from[next] - *from;
            square += change * change / lines;
            if (line && other->knots) square += lines * pow(change - last, 2);
            last = change;
        }
        total += changes[k] = sqrt(square);
    }
    return total;
}

/* Each stretch gets longer as the grid changes more over it. This is a reweighting toward a
 * penalty on total variation, which keeps edges. */
static Axis *sharpened_axis(Additive *additive, const Component *component, Axis *axis) {
    if (!axis || !axis->knots) return axis;
    const double *usual = additive->features[axis->input].axes[component->resolution]->lengths;
    double *lengths = NEW(&additive->arena, double, axis->count), whole = 0;
    Axis *sharp = COPY(&additive->arena, Axis, axis, 1);
    if (additive->arena.failed) return axis;
    double total =
        measure_changes(component->grid, additive->beta + component->first, axis, lengths) + 1e-300;
    for (int k = 0; k + 1 < axis->count; k++) whole += usual[k];
    for (int k = 0; k + 1 < axis->count; k++)
        lengths[k] =
            usual[k] *
            pow(UNSHARPENED + (1 - UNSHARPENED) * lengths[k] / total * whole / usual[k], SHARPNESS);
    sharp->lengths = lengths;
    return sharp;
}

/* Two stretches side by side hold most of its roughness. */
static bool has_a_step(const Additive *additive, const Component *bend) {
    const Axis *axis = additive->features[bend->grid.inner->input].axes[BEND_AXIS];
    double changes[MOST_KNOTS] = {0}, total = 0, most = 0, last = 0;
    measure_changes(bend->grid, additive->beta + bend->first, bend->grid.inner, changes);
    for (int k = 0; k + 1 < axis->count; k++) {
        double roughness = changes[k] * changes[k] / axis->lengths[k];
        total += roughness;
        most = fmax(most, roughness + last);
        last = roughness;
    }
    return axis->count > FEWEST_STEP_KNOTS && most > total / 2;
}

odds_status sharpen_grids(Additive *additive, int *sharpened) {
    FOR_GRIDS (component, additive) {
        bool step = component->kind == BEND && component->support > STEP_SUPPORT &&
                    has_a_step(additive, component);
        if (!step &&
            !(component->kind == SURFACE && is_steep(component->variance, component->support)))
            continue;
        Axis *outer = sharpened_axis(additive, component, component->grid.outer);
        component->grid = (Grid){outer, sharpened_axis(additive, component, component->grid.inner)};
        CHECK_MEMORY(additive->job, &additive->arena);
        component->prior_log_determinant =
            grid_prior(component->grid, prior_range(component->kind), component->prior);
        ++*sharpened;
    }
    return ODDS_OK;
}
