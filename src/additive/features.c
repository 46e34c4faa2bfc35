/* Gives each input that may have a grid its axes. */
#include "additive/state.h"

enum { FEWEST_BEND_KNOTS = 9, MOST_BEND_KNOTS = 33, ROWS_PER_FINE_KNOT = 20 };
static const int SURFACE_KNOTS[SURFACE_RESOLUTIONS] = {5, 9, 17, MOST_SURFACE_KNOTS};

static const Column *column_of(const Additive *additive, int32_t input) {
    const Observations *rows = &additive->design->observations;
    return &rows->table->columns[rows->columns[input]];
}

static bool may_have_knots(const Additive *additive, int32_t input) {
    const Feature *feature = &additive->features[input];
    const SeenRange *range = &additive->problem->encoding->inputs[input].range;
    return (feature->bending.shaped || feature->bending.pairable) && feature->effect &&
           effect_type(feature->effect)->identity &&
           column_of(additive, input)->kind == COLUMN_NUMBERS &&
           !additive->held[feature->effect->first] && range->known && range->low < range->high &&
           isfinite(range->high - range->low);
}

static odds_status give_levels(Additive *additive, int32_t input) {
    Feature *feature = &additive->features[input];
    const Effect *effect = feature->effect;
    if (!feature->bending.pairable || !effect || !effect_type(effect)->reads_text ||
        effect->width > MOST_LEVELS_IN_PAIRS)
        return ODDS_OK;
    bool varies = false;
    for (int32_t k = 0; k < effect->width; k++) varies |= !additive->held[effect->first + k];
    Axis levels = {input, effect->width, .column = column_of(additive, input),
                   .missing_level = effect->width - 1};
    Axis *axis = varies ? COPY(&additive->arena, Axis, &levels, 1) : NULL;
    CHECK_MEMORY(additive->job, &additive->arena);
    for (int k = 0; k < AXES; k++) feature->axes[k] = axis;
    return ODDS_OK;
}

static odds_status give_knots(Additive *additive, int32_t input, const Knots *knots,
                              int bend_knots) {
    Arena *arena = &additive->arena;
    Axis **axes = additive->features[input].axes;
    Axis finest = axis_of_knots(arena, input, knots, knots->count);
    finest.column = column_of(additive, input);
    finest.fill = additive->problem->encoding->inputs[input].fill;
    axes[FINEST_AXIS] = COPY(arena, Axis, &finest, 1);
    CHECK_MEMORY(additive->job, arena);
    TRY(axis_keep(additive->job, arena, axes[FINEST_AXIS], additive->design->length));
    for (int k = 0; k < FINEST_AXIS; k++) {
        int count = k == BEND_AXIS ? bend_knots : SURFACE_KNOTS[k];
        if (count > knots->count) count = knots->count;
        for (int other = 0; other < AXES && !axes[k]; other++)
            if (axes[other] && axes[other]->count == count) axes[k] = axes[other];
        if (axes[k]) continue;
        Axis thinned = axis_of_knots(arena, input, knots, count);
        axis_follow(arena, &thinned, axes[FINEST_AXIS]);
        axes[k] = COPY(arena, Axis, &thinned, 1);
        CHECK_MEMORY(additive->job, arena);
    }
    return ODDS_OK;
}

odds_status features_open(Additive *additive) {
    Job *job = additive->job;
    const Encoding *encoding = additive->problem->encoding;
    const Design *design = additive->design;
    additive->features = NEW(&additive->arena, Feature, encoding->input_count);
    KnotRequest *requests = NEW(&additive->arena, KnotRequest, encoding->input_count);
    CHECK_MEMORY(job, &additive->arena);
    for (int32_t e = encoding->effect_count - 1; e >= 0; e--)
        additive->features[encoding->effects[e].input].effect = &encoding->effects[e];
    int32_t count = 0;
    for (int32_t i = 0; i < encoding->input_count; i++) {
        additive->features[i].bending = additive->problem->bendings[i];
        TRY(give_levels(additive, i));
        if (!may_have_knots(additive, i)) continue;
        SeenRange range = encoding->inputs[i].range;
        requests[count++] = (KnotRequest){column_of(additive, i), range.low, range.high,
                                          NEW(&additive->arena, Knots, 1)};
    }
    CHECK_MEMORY(job, &additive->arena);
    if (!count) return ODDS_OK;

    double finest = fmax(design->terms.weight / ROWS_PER_FINE_KNOT, MOST_SURFACE_KNOTS);
    TRY(knots_place(job, requests, count, design->observations.weights, design->length,
                    (int)fmin(finest, MOST_KNOTS)));
    double bend_knots =
        fmin(fmax(2 * cbrt(additive->events + 1e-6), FEWEST_BEND_KNOTS), MOST_BEND_KNOTS);
    for (int32_t i = 0, k = 0; i < encoding->input_count; i++)
        if (may_have_knots(additive, i))
            TRY(give_knots(additive, i, requests[k++].knots, (int)bend_knots));
    return ODDS_OK;
}
