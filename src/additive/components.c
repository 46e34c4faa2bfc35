/* The list of components, and the parameters that are theirs. */
#include <string.h>

#include "additive/state.h"

static const double FIRST_VARIANCE = 0.25; /* of a standardised coefficient */

/* A number with two values is like a flag, however rare one of them is. */
static bool is_two_valued(const Additive *additive, const Effect *effect) {
    const Axis *axis = additive->features[effect->input].axes[FINEST_AXIS];
    const Input *input = &additive->problem->encoding->inputs[effect->input];
    return effect_type(effect)->identity && (axis ? axis->count == 2 : input->range.zero_or_one);
}

static void add_plain(Additive *additive, const Effect *effect) {
    const Encoding *encoding = additive->problem->encoding;
    int32_t first = effect->first;
    bool is_free = false;
    for (int32_t j = first; j < first + effect->width; j++)
        is_free |= !additive->held[j] && additive->ridge[j] > 0;
    if (!is_free) return;
    bool flag = is_two_valued(additive, effect);
    const SeenRange *range = &encoding->inputs[effect->input].range;
    if (flag)
        additive->unit_ridge[first] =
            pow((range->high - range->low) / additive->design->terms.unit[first], 2);
    additive->components[additive->component_count++] =
        (Component){flag || effect_is_indicator(encoding, effect) ? INDICATORS : LINE,
                    effect->input, first, effect->width, .variance = FIRST_VARIANCE};
    for (int32_t j = first; j < first + effect->width; j++)
        additive->ridge[j] = additive->unit_ridge[j] / FIRST_VARIANCE;
}

odds_status components_open(Additive *additive) {
    const Encoding *encoding = additive->problem->encoding;
    int64_t most =
        (int64_t)encoding->effect_count + MOST_ADDITIVE_NUMBERS + MOST_DETAILS + MOST_SURFACES + 1;
    additive->components = NEW(&additive->arena, Component, most);
    CHECK_MEMORY(additive->job, &additive->arena);
    for (int32_t e = 0; additive->problem->learns_ridge && e < encoding->effect_count; e++)
        add_plain(additive, &encoding->effects[e]);
    additive->plain_components = additive->component_count;
    return ODDS_OK;
}

double prior_range(Kind kind) {
    return kind == BEND ? 2 : kind == SURFACE ? 0.5 : 0.005;
}

odds_status component_add(Additive *additive, Kind kind, Grid grid, int resolution, double variance,
                          const double *values) {
    Arena *arena = &additive->arena;
    int size = grid_size(grid), reach = grid_reach(grid);
    Component added = {kind,
                       NONE,
                       additive->size,
                       size,
                       variance,
                       .grid = grid,
                       .resolution = resolution,
                       .in_core = kind == BEND,
                       .prior = band_new(arena, size, reach),
                       .hessian = band_new(arena, size, reach),
                       .factor = band_new(arena, size, reach)};
    CHECK_MEMORY(additive->job, arena);
    added.prior_log_determinant = grid_prior(grid, prior_range(kind), added.prior);
    for (int k = 0; k < size; k++) additive->beta[added.first + k] = values ? values[k] : 0;
    additive->components[additive->component_count++] = added;
    additive->size += size;
    additive->core.current = false;
    if (grid.outer) TRY(axis_keep(additive->job, arena, grid.outer, additive->design->length));
    return axis_keep(additive->job, arena, grid.inner, additive->design->length);
}

void component_remove(Additive *additive, Component *component) {
    int32_t first = component->first, size = component->size;
    additive->size -= size;
    memmove(additive->beta + first, additive->beta + first + size,
            (size_t)(additive->size - first) * sizeof(double));
    Component *end = additive->components + --additive->component_count;
    for (; component < end; component++) {
        *component = component[1];
        component->first -= size;
    }
    additive->core.current = false;
}

Component *component_of(const Additive *additive, Kind kind, int32_t input) {
    FOR_GRIDS (component, additive)
        if (component->kind == kind && grid_axis(component->grid, input)) return component;
    return NULL;
}

void penalty_multiply(const Additive *additive, const double *x, double *y) {
    for (int32_t j = 0; j < additive->plain; j++) y[j] += additive->ridge[j] * x[j];
    FOR_GRIDS (component, additive)
        band_multiply(component->prior, 1 / component->variance, x + component->first,
                      y + component->first);
}
