/* The model's strongest terms: their odds ratios on one scale, and their sum as an equation. */
#include "result/charts.h"

enum { MOST_IN_FOREST = 30, MOST_IN_EQUATION = 300, MOST_SPLINES_DEFINED = 30 };

/* Logs of an odds ratio and its interval, for `step` more units. */
typedef struct {
    double step, log_ratio, low, high;
} LogRatio;

SHAPE(LOG_RATIO, LogRatio, FIELD(LogRatio, step), FIELD(LogRatio, log_ratio), FIELD(LogRatio, low),
      FIELD(LogRatio, high));

static double term_figure_at(const double *figures, int32_t term) {
    return figures ? figures[term] : NAN;
}

/* A number's step is its deviation, so that all can share an axis, unless it is only ever 0 or 1.
 */
static LogRatio ratio_of(const odds_model *model, const Effect *effect, int32_t term) {
    const Terms *terms = &model->terms;
    double mean = term_figure_at(terms->mean, term),
           deviation = term_figure_at(terms->deviation, term);
    bool binary = effect_is_indicator(&model->encoding, effect) ||
                  fabs(deviation * deviation - mean * (1 - mean)) < 1e-9 * deviation * deviation;
    double step = binary || !(deviation > 0) ? 1 : deviation;
    bool own = !terms->log_ratio;
    return (LogRatio){step, step * (own ? terms->estimate : terms->log_ratio)[term],
                      step * term_figure_at(own ? terms->ci_low : terms->log_ratio_low, term),
                      step * term_figure_at(own ? terms->ci_high : terms->log_ratio_high, term)};
}

/* Returns how many have a ratio of exactly 1. */
static int32_t offer_ratios(const odds_model *model, const Effect *effect, Shortlist *list) {
    int32_t idle = 0;
    for (int32_t index = 0; index < effect->width; index++) {
        int32_t term = effect->first + index;
        if (!model->terms.listed[term] || (effect_has_levels(effect) && index == effect->reference))
            continue;
        LogRatio ratio = ratio_of(model, effect, term);
        double deviation = term_figure_at(model->terms.deviation, term);
        double size = fabs(ratio.log_ratio) * (deviation > 0 ? deviation / ratio.step : 1);
        if (size > 0) shortlist_offer(list, term, size);
        else idle++;
    }
    return idle;
}

static Tree *add_term(Arena *scratch, const Encoding *encoding, int32_t term, Tree *list) {
    const Effect *effect = effect_of_term(encoding, term);
    Tree *entry = tree_object(list, NULL);
    tree_text(entry, "term", effect_term_name(scratch, encoding, effect, term - effect->first));
    tree_flag(entry, "indicator", effect_is_indicator(encoding, effect));
    return entry;
}

void chart_odds_ratios(Arena *scratch, const odds_model *model, Tree *charts) {
    const Encoding *encoding = &model->encoding;
    Shortlist list = shortlist_new(scratch, MOST_IN_FOREST);
    int32_t idle = 0, splines = 0;
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        if (effect_has_spline(encoding, &encoding->effects[e])) splines++;
        else idle += offer_ratios(model, &encoding->effects[e], &list);
    }
    shortlist_by_strength(&list);
    if (!list.count) return;

    Tree *forest = tree_object(charts, "odds_ratios"), *terms = tree_list(forest, "terms");
    for (int32_t k = 0; k < list.count; k++) {
        int32_t term = list.items[k].index;
        const Effect *effect = effect_of_term(encoding, term);
        bool compared = effect_has_levels(effect) && effect->reference != NONE;
        LogRatio ratio = ratio_of(model, effect, term);
        Tree *entry = add_term(scratch, encoding, term, terms);
        tree_text(entry, "reference",
                  compared ? effect_level_name(scratch, encoding, effect, effect->reference)
                           : NULL);
        tree_fields(entry, &LOG_RATIO, &ratio);
    }
    tree_number(forest, "left_out", list.left_out);
    tree_number(forest, "without_effect", idle);
    tree_text(forest, "intervals", model->training.intervals);
    tree_number(forest, "level", model->training.level);
    tree_flag(forest, "has_deviations", model->terms.deviation);
    tree_flag(forest, "has_splines", splines);
    tree_flag(forest, "has_products",
              effect_type(&encoding->effects[encoding->effect_count - 1])->product);
}

void chart_equation(Arena *scratch, const odds_model *model, Tree *charts) {
    const Encoding *encoding = &model->encoding;
    const double *estimate = model->terms.estimate;
    Shortlist list = shortlist_new(scratch, MOST_IN_EQUATION);
    for (int32_t term = 1; term < encoding->terms; term++)
        if (estimate[term] != 0) shortlist_offer(&list, term, term_strength(&model->terms, term));
    shortlist_by_index(&list);

    Tree *equation = tree_object(charts, "equation");
    tree_number(equation, "intercept", estimate[0]);
    Tree *terms = tree_list(equation, "terms"), *splines = tree_list(equation, "splines");
    bool indicators = false;
    for (int32_t k = 0; k < list.count; k++) {
        int32_t term = list.items[k].index;
        tree_number(add_term(scratch, encoding, term, terms), "estimate", estimate[term]);
        indicators |= effect_is_indicator(encoding, effect_of_term(encoding, term));
    }
    tree_flag(equation, "has_indicators", indicators);
    for (int32_t e = 0; e < encoding->effect_count && splines->count < MOST_SPLINES_DEFINED; e++) {
        const Effect *effect = &encoding->effects[e];
        if (!effect_type(effect)->joint) continue;
        Tree *spline = tree_object(splines, NULL);
        tree_text(spline, "column", encoding->inputs[effect->input].name);
        tree_numbers(spline, "knots", effect->points, effect->point_count);
    }
    tree_number(equation, "left_out", list.left_out);
    tree_text(equation, "offset",
              encoding->offset == NONE ? NULL : encoding->inputs[encoding->offset].name);
    tree_text(equation, "penalty", model->training.penalty);
    tree_number(equation, "C", model->training.c);
}
