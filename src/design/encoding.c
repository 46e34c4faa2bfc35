#include "design/encoding.h"

#include <math.h>

#include "base/number.h"
#include "table/table.h"

static int64_t width_of(const Encoding *encoding, const Effect *effect) {
    switch (effect->kind) {
    case EFFECT_SPLINE: return effect->point_count - 1;
    case EFFECT_LEVELS: return encoding->inputs[effect->input].level_count;
    case EFFECT_BINS: return effect->point_count + 1;
    case EFFECT_PRODUCT:
        return (int64_t)effect_factor(encoding, effect, 0)->width *
               effect_factor(encoding, effect, 1)->width;
    default: return 1;
    }
}

bool encoding_lay_out(Encoding *encoding) {
    encoding->terms = 1;
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        Effect *effect = &encoding->effects[e];
        int64_t width = width_of(encoding, effect);
        if (encoding->terms + width > MAX_TERMS) return false;
        effect->first = encoding->terms;
        effect->width = (int32_t)width;
        encoding->terms += effect->width;
    }
    return true;
}

Encoding encoding_copy(Arena *arena, const Encoding *encoding) {
    Encoding copy = *encoding;
    copy.inputs = COPY(arena, Input, encoding->inputs, copy.input_count);
    copy.effects = COPY(arena, Effect, encoding->effects, copy.effect_count);
    for (int32_t i = 0; i < copy.input_count && !arena->failed; i++) {
        Input *input = &copy.inputs[i];
        input->name = arena_text(arena, input->name);
        if (!input->text) continue;
        const char **levels = NEW(arena, const char *, input->level_count);
        for (int32_t k = 0; levels && k < input->level_count; k++)
            levels[k] = arena_text(arena, input->levels[k]);
        input->levels = levels;
    }
    for (int32_t e = 0; e < copy.effect_count && !arena->failed; e++) {
        Effect *effect = &copy.effects[e];
        if (effect->points)
            effect->points = COPY(arena, double, effect->points, effect->point_count);
    }
    return copy;
}

const Effect *effect_of_term(const Encoding *encoding, int32_t term) {
    int32_t low = 0, high = encoding->effect_count - 1;
    while (low < high) {
        int32_t middle = high - (high - low) / 2;
        if (encoding->effects[middle].first <= term) low = middle;
        else high = middle - 1;
    }
    return &encoding->effects[low];
}

static bool is_plain_indicator(const Effect *effect) {
    return effect_has_levels(effect) || effect->kind == EFFECT_MISSING;
}

bool effect_is_indicator(const Encoding *encoding, const Effect *effect) {
    if (effect->kind != EFFECT_PRODUCT) return is_plain_indicator(effect);
    return is_plain_indicator(effect_factor(encoding, effect, 0)) &&
           is_plain_indicator(effect_factor(encoding, effect, 1));
}

static double cube_above_zero(double u) {
    return u > 0 ? u * u * u : 0;
}

/* Harrell's basis, divided by the knots' range squared. From the last knot on it is a line, which
 * is written as one so that no cubes cancel. */
static double spline_term(const double *knots, int count, int j, double x) {
    double last = knots[count - 1], range = last - knots[0];
    double inside = fmin(x, last);
    double to_last = (last - knots[j]) / range,
           to_penultimate = (knots[count - 2] - knots[j]) / range;
    double curve = cube_above_zero((inside - knots[j]) / range) -
                   cube_above_zero((inside - knots[count - 2]) / range) * (last - knots[j]) /
                       (last - knots[count - 2]);
    return curve * range + 3 * to_last * to_penultimate * (x - inside);
}

static int32_t bin_of(const Effect *effect, double x) {
    int32_t low = 0, high = effect->point_count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (x >= effect->points[middle]) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* Entries of an effect that is no product, with terms counted from its first. */
static int plain_entries(const Encoding *encoding, const Effect *effect, Value cell, int32_t *terms,
                         double *values) {
    double x = isnan(cell.number) ? encoding->inputs[effect->input].fill : cell.number;
    terms[0] = 0;
    values[0] = 1;
    switch (effect->kind) {
    case EFFECT_LEVELS: terms[0] = cell.level; return cell.level != NONE;
    case EFFECT_BINS: terms[0] = bin_of(effect, x); return 1;
    case EFFECT_MISSING: values[0] = isnan(cell.number) != 0; return 1;
    case EFFECT_LOG: values[0] = log1p(x); return 1;
    default: values[0] = x;
    }
    for (int j = 1; j < effect->width; j++) {
        terms[j] = j;
        values[j] = spline_term(effect->points, effect->point_count, j - 1, x);
    }
    return effect->width;
}

void effect_entries(const Encoding *encoding, const Effect *effect, Value first, Value second,
                    Entries *entries) {
    if (effect->kind != EFFECT_PRODUCT) {
        entries->count = plain_entries(encoding, effect, first, entries->terms, entries->values);
        for (int k = 0; k < entries->count; k++) entries->terms[k] += effect->first;
        return;
    }
    int32_t terms[2][MAX_KNOTS];
    double values[2][MAX_KNOTS];
    const Effect *right = effect_factor(encoding, effect, 1);
    int lefts =
        plain_entries(encoding, effect_factor(encoding, effect, 0), first, terms[0], values[0]);
    int rights = plain_entries(encoding, right, second, terms[1], values[1]);
    entries->count = 0;
    for (int a = 0; a < lefts; a++) {
        for (int b = 0; b < rights; b++) {
            entries->terms[entries->count] =
                effect->first + terms[0][a] * right->width + terms[1][b];
            entries->values[entries->count++] = values[0][a] * values[1][b];
        }
    }
}

const char *effect_column_name(Arena *arena, const Encoding *encoding, const Effect *effect) {
    const char *name = encoding->inputs[effect->input].name;
    if (effect->kind != EFFECT_PRODUCT) return name;
    return arena_format(arena, "%s:%s", name,
                        encoding->inputs[effect_second_input(encoding, effect)].name);
}

const char *effect_level_name(Arena *arena, const Encoding *encoding, const Effect *effect,
                              int32_t level) {
    if (effect->kind == EFFECT_LEVELS) return encoding->inputs[effect->input].levels[level];
    NumberText low = {"-inf"}, high = {"inf"};
    if (level > 0) low = number_exact(effect->points[level - 1]);
    if (level < effect->point_count) high = number_exact(effect->points[level]);
    return arena_format(arena, "[%s,%s)", low.text, high.text);
}

static const char *plain_term_name(Arena *arena, const Encoding *encoding, const Effect *effect,
                                   int32_t index) {
    const char *name = encoding->inputs[effect->input].name;
    if (effect_has_levels(effect)) {
        const char *level = effect_level_name(arena, encoding, effect, index);
        return level ? arena_format(arena, "%s=%s", name, level) : NULL;
    }
    if (effect->kind == EFFECT_MISSING) return arena_format(arena, "%s=" MISSING_LEVEL, name);
    if (effect->kind == EFFECT_LOG) return arena_format(arena, "log1p(%s)", name);
    return index ? arena_format(arena, "%s%.*s", name, index, "''''''''''''") : name;
}

const char *effect_term_name(Arena *arena, const Encoding *encoding, const Effect *effect,
                             int32_t index) {
    if (effect->kind != EFFECT_PRODUCT) return plain_term_name(arena, encoding, effect, index);
    const Effect *right = effect_factor(encoding, effect, 1);
    const char *a =
        plain_term_name(arena, encoding, effect_factor(encoding, effect, 0), index / right->width);
    const char *b = plain_term_name(arena, encoding, right, index % right->width);
    return a && b ? arena_format(arena, "%s:%s", a, b) : NULL;
}
