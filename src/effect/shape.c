/* A shape is a value at each knot, joined by straight lines and flat outside them. */
#include "base/number.h"
#include "effect/kinds.h"

static int64_t width(const Encoding *encoding, const Effect *effect) {
    (void)encoding;
    return effect->point_count;
}

static void evaluate(const EffectCells *cells, Entries *entries) {
    const Effect *effect = cells->effect;
    Between at = between_knots(effect->points, effect->point_count, cells->x);
    set_one_entry(entries, effect->first + at.knot, 1 - at.share);
    entries->terms[1] = entries->terms[0] + 1;
    entries->values[1] = at.share;
    entries->count += at.share > 0;
}

static const char *term_name(Arena *arena, EffectTerm term) {
    return arena_format(arena, "%s@%s", input_name(term),
                        number_exact(term.effect->points[term.index]).text);
}

static Between place_on(const Encoding *encoding, const Effect *axis, Value cell) {
    if (effect_type(axis)->reads_text) return (Between){cell.level, 0};
    double x = filled_number(&encoding->inputs[axis->input], cell.number);
    return between_knots(axis->points, axis->point_count, x);
}

double shape_value(const Encoding *encoding, const Effect *effect, const double *values,
                   Value first, Value second) {
    const Effect *inner = effect_factor(encoding, effect, 1);
    Between row = effect->axes ? place_on(encoding, effect->axes, first) : (Between){0, 0};
    Between column = place_on(encoding, inner, second);
    if (row.knot == NONE || column.knot == NONE) return 0;
    return interpolate(values, inner->width, row, column);
}

const EffectType SHAPE_EFFECT = {.name = "shape",
                                 .saved_as = "shape",
                                 .nonlinear = true,
                                 .joint = true,
                                 .interpolates = true,
                                 .points_name = "knots",
                                 .fewest_points = 2,
                                 .most_points = MOST_SHAPE_KNOTS,
                                 .width = width,
                                 .evaluate = evaluate,
                                 .term_name = term_name,
                                 .lower = add_key};
