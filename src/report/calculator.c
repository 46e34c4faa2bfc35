/* The model as the page's calculator needs it: a field for each input, and each effect's weights.
 * Of a model too large for a page it keeps the strongest inputs and the commonest levels. */
#include <string.h>

#include "model/score.h"
#include "predict/explain.h"
#include "report/sections.h"
#include "report/shortlist.h"

enum { MOST_FIELDS = 100, MOST_LEVELS = 4096, FEWEST_LEVELS = 4, MOST_BYTES = 250000 };
enum { NUMBER_BYTES = 25, LEVEL_BYTES = 20, ESCAPE_BYTES = 6, EFFECT_BYTES = 700 };

typedef struct {
    const odds_model *model;
    Shortlist fields;  /* of inputs */
    Shortlist *levels; /* by field; empty for a number */
} Calculator;

/* The offset has no stand-in, and a product needs both its columns. */
static Shortlist choose_fields(Arena *arena, const odds_model *model) {
    const Encoding *encoding = &model->encoding;
    double *strengths = NEW(arena, double, encoding->input_count);
    Shortlist fields = shortlist_new(arena, MOST_FIELDS);
    if (!strengths) return fields;
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        double strength =
            effect->kind == EFFECT_PRODUCT ? INFINITY : effect_strength(&model->terms, effect);
        strengths[effect->input] += strength;
        if (isinf(strength)) strengths[effect_second_input(encoding, effect)] = strength;
    }
    if (encoding->offset != NONE) strengths[encoding->offset] = INFINITY;
    for (int32_t i = 0; i < encoding->input_count; i++) shortlist_offer(&fields, i, strengths[i]);
    shortlist_by_index(&fields);
    return fields;
}

static void choose_levels(Arena *arena, Calculator *calculator, int32_t most) {
    const odds_model *model = calculator->model;
    for (int32_t field = 0; field < calculator->fields.count; field++) {
        int32_t input = calculator->fields.items[field].index;
        int32_t count = model->encoding.inputs[input].level_count;
        if (!model->encoding.inputs[input].text || !count) continue;
        const Effect *effect = levels_effect(&model->encoding, input);
        Shortlist *levels = &calculator->levels[field];
        *levels = shortlist_new(arena, count < most ? count : most);
        for (int32_t level = 0; level < count; level++)
            shortlist_offer(levels, level, level_prominence(model, effect, level));
        shortlist_by_index(levels);
    }
}

static int32_t field_of(const Calculator *calculator, int32_t input) {
    return shortlist_place(&calculator->fields, input);
}

/* Of an effect that has a field and is no product: how many terms are kept, and which. */
static int32_t kept_width(const Calculator *calculator, const Effect *effect) {
    if (effect->kind != EFFECT_LEVELS) return effect->width;
    return calculator->levels[field_of(calculator, effect->input)].count;
}

static int32_t kept_index(const Calculator *calculator, const Effect *effect, int32_t k) {
    if (effect->kind != EFFECT_LEVELS) return k;
    return calculator->levels[field_of(calculator, effect->input)].items[k].index;
}

static double level_bytes(const char *level) {
    double bytes = LEVEL_BYTES;
    for (int k = 0; level[k] && k < LONGEST_NAME; k++)
        bytes += strchr("&<>\"", level[k]) || (unsigned char)level[k] < ' ' ? ESCAPE_BYTES : 1;
    return bytes;
}

/* About what the calculator adds to the page; infinite if a product lacks a field. */
static double bytes_needed(const Calculator *calculator) {
    const Encoding *encoding = &calculator->model->encoding;
    double bytes = 0;
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        bool has_fields = field_of(calculator, effect->input) >= 0 &&
                          field_of(calculator, effect_second_input(encoding, effect)) >= 0;
        if (!has_fields && effect->kind == EFFECT_PRODUCT) return INFINITY;
        if (!has_fields) continue;
        double weights = kept_width(calculator, effect);
        if (effect->kind == EFFECT_PRODUCT)
            weights = (double)kept_width(calculator, effect_factor(encoding, effect, 0)) *
                      kept_width(calculator, effect_factor(encoding, effect, 1));
        bytes += EFFECT_BYTES + NUMBER_BYTES * (weights + effect->point_count);
        for (int32_t k = 0; effect->kind == EFFECT_LEVELS && k < weights; k++)
            bytes += level_bytes(
                encoding->inputs[effect->input].levels[kept_index(calculator, effect, k)]);
    }
    return bytes;
}

static void show_field(View *view, const Calculator *calculator, int32_t field) {
    const odds_model *model = calculator->model;
    int32_t index = calculator->fields.items[field].index;
    const Input *input = &model->encoding.inputs[index];
    Value typical = typical_value(model, index);
    View *shown = view_group(view, "field");
    view_name(shown, "name", input->name);
    if (!input->text) {
        View *number = view_group(shown, "number");
        view_figure(number, "start", number_rounded(typical.number, 4));
        view_flag(number, "is_offset", index == model->encoding.offset);
        if (index == model->encoding.offset || isnan(input->fill)) return;
        view_figure(number, "fill", number_exact(input->fill));
        return;
    }
    const Shortlist *levels = &calculator->levels[field];
    for (int32_t k = 0; k < levels->count; k++) {
        View *option = view_group(shown, "option");
        view_name(option, "text", input->levels[levels->items[k].index]);
        view_flag(option, "selected", levels->items[k].index == typical.level);
    }
    view_count_if_any(shown, "levels_left_out", levels->left_out);
}

static void show_factor(View *view, const Calculator *calculator, const Effect *effect) {
    static const char *const KINDS[] = {"number", "log", "spline", "missing", "levels", "bins"};
    View *factor = view_group(view, "factor");
    view_text(factor, "kind", KINDS[effect->kind]);
    view_figure(factor, "place", number_exact(field_of(calculator, effect->input)));
    view_figure(factor, "width", number_exact(kept_width(calculator, effect)));
    Series points = view_series(factor, "points");
    for (int32_t k = 0; k < effect->point_count; k++)
        series_add(&points, number_exact(effect->points[k]).text);
}

/* A plain effect is written as a product of one factor. */
static void show_effect(View *view, const Calculator *calculator, const Effect *effect) {
    const odds_model *model = calculator->model;
    bool product = effect->kind == EFFECT_PRODUCT;
    const Effect *left = product ? effect_factor(&model->encoding, effect, 0) : effect;
    const Effect *right = product ? effect_factor(&model->encoding, effect, 1) : NULL;
    View *shown = view_group(view, "effect");
    view_figure(shown, "average", number_exact(average_part(&model->terms, effect)));
    show_factor(shown, calculator, left);
    if (product) show_factor(shown, calculator, right);

    Series weights = view_series(shown, "weights");
    for (int32_t a = 0; a < kept_width(calculator, left); a++) {
        for (int32_t b = 0; b < (product ? kept_width(calculator, right) : 1); b++) {
            int32_t index = kept_index(calculator, left, a);
            if (product) index = index * right->width + kept_index(calculator, right, b);
            series_add(&weights, number_exact(model->terms.estimate[effect->first + index]).text);
        }
    }
}

/* An input without a field is a missing value, as in explain; or 0, where the model cannot fill
 * one. */
static void show_sum(View *view, const Calculator *calculator) {
    const odds_model *model = calculator->model;
    const Encoding *encoding = &model->encoding;
    double constant = model->terms.estimate[0], baseline = constant;
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        const Input *input = &encoding->inputs[effect->input];
        Value blank = {!input->text && isnan(input->fill) ? 0 : NAN, input_missing_level(input)};
        baseline += average_part(&model->terms, effect);
        if (field_of(calculator, effect->input) >= 0) show_effect(view, calculator, effect);
        else constant = add_effect(model, effect, blank, blank, constant);
    }
    view_figure(view, "constant", number_exact(constant));
    view_figure(view, "baseline", figure_percent(logistic(baseline)));
    view_flag(view, "has_average", model->terms.mean);

    Series missing = view_series(view, "missing_codes");
    for (int64_t k = 0; k < model->na.count && missing.length < MOST_BYTES / 10; k++) {
        double value = 0;
        if (number_parse(model->na.items[k], &value))
            series_add(&missing, number_exact(value).text);
    }
}

void show_calculator(Job *job, View *page, const odds_model *model, double threshold) {
    Arena *arena = &job->scratch;
    Calculator calculator = {model, choose_fields(arena, model),
                             NEW(arena, Shortlist, MOST_FIELDS)};
    if (arena->failed || !calculator.fields.count) return;
    int32_t most = MOST_LEVELS;
    for (; most >= FEWEST_LEVELS; most /= 2) {
        choose_levels(arena, &calculator, most);
        if (bytes_needed(&calculator) <= MOST_BYTES) break;
    }
    view_flag(page, "no_calculator", most < FEWEST_LEVELS);
    if (most < FEWEST_LEVELS) return;

    View *view = view_group(page, "calculator");
    view_figure(view, "exact_threshold", number_exact(threshold));
    view_count_if_any(view, "left_out", calculator.fields.left_out);
    for (int32_t field = 0; field < calculator.fields.count; field++)
        show_field(view, &calculator, field);
    show_sum(view, &calculator);
}
