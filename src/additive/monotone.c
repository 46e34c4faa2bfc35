/* Monotone constraints, as linear ones on the parameters.
 *
 * A column's score is straight between its knots, whatever the other columns hold. So it never
 * falls if, over each stretch, its line and its bend together rise by as much as its surfaces can
 * fall. Each surface has a parameter of its own for each stretch, which lies under all its rises
 * there. */
#include <string.h>

#include "additive/state.h"

enum { MOST_BARRIER_STEPS = 200 };
static const double LAST_BARRIER = 1e-11; /* of the total curvature */
static const double FIRST_SLOPE = 0.05;

typedef struct {
    Additive *additive;
    Constraints rows;
    int32_t entries, input;
    double *inside; /* a point that meets every constraint with room to spare */
} Builder;

static void put(Builder *builder, int32_t parameter, double weight) {
    Arena *arena = &builder->additive->arena;
    Constraints *rows = &builder->rows;
    if (parameter < builder->additive->plain && builder->additive->held[parameter]) return;
    rows->parameters = arena_grow(arena, rows->parameters, builder->entries, sizeof(int32_t));
    rows->weights = arena_grow(arena, rows->weights, builder->entries, sizeof(double));
    if (arena->failed) return;
    rows->parameters[builder->entries] = parameter;
    rows->weights[builder->entries++] = weight;
}

static void end_row(Builder *builder) {
    Arena *arena = &builder->additive->arena;
    Constraints *rows = &builder->rows;
    if (arena->failed || builder->entries == rows->starts[rows->count]) return;
    rows->starts = arena_grow(arena, rows->starts, rows->count + 1, sizeof(int32_t));
    rows->inputs = arena_grow(arena, rows->inputs, rows->count, sizeof(int32_t));
    if (arena->failed) return;
    rows->inputs[rows->count++] = builder->input;
    rows->starts[rows->count] = builder->entries;
}

static bool has_rows(const Additive *additive, int32_t term) {
    return additive->design->terms.mean[term] > 0;
}

static odds_status order_bins(Builder *builder, const Effect *effect, int direction) {
    const Additive *additive = builder->additive;
    int32_t last = NONE, zero = NONE, end = effect->first + effect->width;
    for (int32_t j = effect->first; j < end; j++) {
        if (!has_rows(additive, j) || !additive->held[j]) continue;
        if (zero != NONE && additive->problem->held[j])
            return FAIL(additive->job, ODDS_BAD_DATA,
                        "other columns repeat some bins of %s, so {monotone} cannot order them; "
                        "leave those columns out, or use {penalty l2}",
                        EXCERPT(additive->problem->encoding->inputs[effect->input].name));
        zero = j;
    }
    for (int32_t j = effect->first; j < end; j++) {
        if (!has_rows(additive, j)) continue;
        if (!additive->held[j])
            builder->inside[j] =
                direction * FIRST_SLOPE * (j - (zero == NONE ? effect->first : zero));
        if (last != NONE) {
            put(builder, j, direction);
            put(builder, last, -direction);
            end_row(builder);
        }
        last = j;
    }
    return ODDS_OK;
}

/* Returns the first of the surface's own parameters, which start at its least rises. */
static int32_t bound_surface(Builder *builder, Component *surface, int direction, double slope) {
    Additive *additive = builder->additive;
    const Axis *along = grid_axis(surface->grid, builder->input);
    int columns = surface->grid.inner->count, lines = surface->size / along->count;
    int next = along == surface->grid.inner ? 1 : columns, across = next == 1 ? columns : 1;
    int32_t first = additive->size;
    for (int k = 0; k + 1 < along->count; k++) {
        int32_t own = additive->size++;
        additive->beta[own] = INFINITY;
        builder->inside[own] = -slope * (along->knots[k + 1] - along->knots[k]);
        for (int line = 0; line < lines; line++) {
            int32_t from = surface->first + line * across + k * next;
            additive->beta[own] =
                fmin(additive->beta[own],
                     direction * (additive->beta[from + next] - additive->beta[from]));
            put(builder, from + next, direction);
            put(builder, from, -direction);
            put(builder, own, -1);
            end_row(builder);
        }
    }
    surface->in_core = true;
    return first;
}

static void order_number(Builder *builder, const Effect *effect, int direction) {
    Additive *additive = builder->additive;
    double unit = additive->design->terms.unit[effect->first];
    const Axis *finest = NULL;
    int32_t owns[MOST_SURFACES], surfaces = 0;
    if (additive->held[effect->first]) return;
    builder->inside[effect->first] = direction * FIRST_SLOPE;
    FOR_GRIDS (component, additive) {
        if (!grid_axis(component->grid, effect->input)) continue;
        const Axis *axis = grid_axis(component->grid, effect->input);
        if (!finest || axis->count > finest->count) finest = axis;
        if (component->kind == SURFACE)
            owns[surfaces++] = bound_surface(builder, component, direction,
                                             FIRST_SLOPE / unit / (MOST_SURFACES + 1));
    }
    for (int k = 0; k < (finest ? finest->count - 1 : 1); k++) {
        double stretch = finest ? finest->knots[k + 1] - finest->knots[k] : unit;
        put(builder, effect->first, direction * stretch / unit);
        surfaces = 0;
        FOR_GRIDS (component, additive) {
            if (!finest || !grid_axis(component->grid, effect->input)) continue;
            const Axis *axis = grid_axis(component->grid, effect->input);
            int knot = between_knots(axis->knots, axis->count, finest->knots[k]).knot;
            double share = stretch / (axis->knots[knot + 1] - axis->knots[knot]);
            if (component->kind == SURFACE) {
                put(builder, owns[surfaces++] + knot, share);
                continue;
            }
            put(builder, component->first + knot + 1, direction * share);
            put(builder, component->first + knot, -direction * share);
        }
        end_row(builder);
    }
}

static odds_status build(Builder *builder) {
    Additive *additive = builder->additive;
    Arena *arena = &additive->arena;
    Constraints *rows = &builder->rows;
    rows->starts = arena_grow(arena, NULL, 0, sizeof(int32_t));
    builder->inside = NEW(arena, double, additive->size + 2 * MOST_MONOTONE_VALUES);
    CHECK_MEMORY(additive->job, arena);
    for (; builder->input < additive->problem->encoding->input_count; builder->input++) {
        const Feature *feature = &additive->features[builder->input];
        int direction = feature->bending.direction;
        if (direction && effect_has_levels(feature->effect))
            TRY(order_bins(builder, feature->effect, direction));
        else if (direction) order_number(builder, feature->effect, direction);
    }
    rows->slacks = NEW(arena, double, rows->count);
    rows->multipliers = NEW(arena, double, rows->count);
    rows->changes = NEW(arena, double, rows->count);
    CHECK_MEMORY(additive->job, arena);
    return ODDS_OK;
}

/* The barrier shrinks each time that the steps have caught up with it. */
static odds_status follow_path(Additive *additive, Ending *ending) {
    Constraints *rows = &additive->constraints;
    const TermStatistics *terms = &additive->design->terms;
    double last = LAST_BARRIER * additive->events;
    rows->barrier = fmax(fmin(1, terms->weight / (double)terms->rows), 1e-4 * additive->events);
    for (int32_t c = 0; c < rows->count; c++) {
        rows->slacks[c] = constraint_value(rows, c, additive->beta);
        rows->multipliers[c] = rows->barrier / rows->slacks[c];
    }
    for (int steps = 0; rows->barrier > last && steps < MOST_BARRIER_STEPS; steps++) {
        TRY(newton_step(additive, FINE_STEP));
        if (additive->decrement < 10 * rows->barrier * rows->count)
            rows->barrier = fmax(rows->barrier / 10, last);
    }
    if (rows->barrier <= last) return newton_finish(additive, ending);
    *ending = UNFINISHED;
    return ODDS_OK;
}

static bool binds(const Additive *additive, int32_t c) {
    return additive->constraints.multipliers[c] >
           additive->constraints.slacks[c] * additive->events;
}

/* What is left of the slack of a constraint on plain terms that binds is rounding. */
static void close_slacks(const Additive *additive, bool *bound) {
    const Constraints *rows = &additive->constraints;
    for (int32_t c = 0; c < rows->count; c++) {
        int32_t start = rows->starts[c], count = rows->starts[c + 1] - start;
        const int32_t *parameters = rows->parameters + start;
        if (!binds(additive, c)) continue;
        bound[rows->inputs[c]] |= parameters[0] < additive->plain;
        if (parameters[count - 1] >= additive->plain) continue;
        additive->beta[parameters[0]] = count == 1 ? 0 : additive->beta[parameters[1]];
    }
    for (int32_t c = rows->count - 1; c >= 0; c--) { /* for the bins under one that is held */
        const int32_t *parameters = rows->parameters + rows->starts[c];
        if (binds(additive, c) && rows->starts[c + 1] - rows->starts[c] == 2 &&
            parameters[1] < additive->plain)
            additive->beta[parameters[1]] = additive->beta[parameters[0]];
    }
}

odds_status monotone_finish(Additive *additive, bool *bound, Ending *ending) {
    Builder builder = {.additive = additive};
    int32_t size = additive->size;
    TRY(build(&builder));
    bool holds = *ending == SOLVED || !builder.rows.count;
    for (int32_t c = 0; c < builder.rows.count; c++)
        holds &= builder.rows.parameters[builder.rows.starts[c]] >= additive->plain ||
                 constraint_value(&builder.rows, c, additive->beta) >= 0;
    if (!holds) {
        const Design *design = additive->design;
        double rate = design->weights != design->observations.weights
                          ? 0.5
                          : design->terms.outcome_sum / design->terms.weight;
        builder.inside[0] = additive->held[0] ? 0 : log(rate / (1 - rate));
        for (int32_t j = 1; j < additive->plain && !additive->held[0]; j++)
            builder.inside[0] -= builder.inside[j] * design->terms.scaled.mean[j];
        memcpy(additive->beta, builder.inside, (size_t)additive->size * sizeof(double));
        additive->constraints = builder.rows;
        additive->core.current = false;
        TRY(follow_path(additive, ending));
        close_slacks(additive, bound);
        additive->constraints.count = 0;
    }
    additive->size = size;
    FOR_GRIDS (component, additive) component->in_core = component->kind == BEND;
    return ODDS_OK;
}
