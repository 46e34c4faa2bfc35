/* The model's terms: their odds ratios as a forest plot, and their sum as an equation. */
#include <string.h>

#include "report/sections.h"
#include "report/shortlist.h"

enum { MOST_IN_FOREST = 30, MOST_IN_EQUATION = 300, MOST_SPLINES_DEFINED = 30 };

/* Logs of an odds ratio and its interval, for `step` more units. */
typedef struct {
    double step, estimate, low, high;
} LogRatio;

static double term_figure_at(const double *figures, int32_t term) {
    return figures ? figures[term] : NAN;
}

/* A number's step is its deviation, so that all can share an axis, unless it is only ever 0 or 1.
 */
static double step_of(const odds_model *model, const Effect *effect, int32_t term) {
    double mean = term_figure_at(model->terms.mean, term);
    double deviation = term_figure_at(model->terms.deviation, term);
    bool binary = fabs(deviation * deviation - mean * (1 - mean)) < 1e-9 * deviation * deviation;
    return effect_is_indicator(&model->encoding, effect) || binary || !(deviation > 0) ? 1
                                                                                       : deviation;
}

static LogRatio ratio_of(const odds_model *model, const Effect *effect, int32_t term) {
    const Terms *terms = &model->terms;
    bool own = !terms->log_ratio;
    double step = step_of(model, effect, term);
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
        double size = fabs(ratio.estimate) * (deviation > 0 ? deviation / ratio.step : 1);
        if (size > 0) shortlist_offer(list, term, size);
        else idle++;
    }
    return idle;
}

/* It holds every estimate, but lets a very wide interval run off the end. */
static Axis ratio_axis(const odds_model *model, const Shortlist *list) {
    Axis estimates = {.low = 0, .high = 0}, axis = {"Odds ratio", AXIS_LOG, 0, .high = 0};
    for (int32_t k = 0; k < list->count; k++) {
        int32_t term = list->items[k].index;
        LogRatio ratio = ratio_of(model, effect_of_term(&model->encoding, term), term);
        axis_include(&estimates, ratio.estimate);
        axis_include(&axis, ratio.estimate);
        axis_include(&axis, ratio.low);
        axis_include(&axis, ratio.high);
    }
    double reach = fmax(estimates.high - estimates.low, 2);
    axis.low = fmax(axis.low, estimates.low - reach);
    axis.high = fmin(axis.high, estimates.high + reach);
    axis_pad(&axis, 0.05);
    return axis;
}

static void show_ratio(Job *job, View *forest, const odds_model *model, const Axis *axis,
                       int32_t term) {
    const Encoding *encoding = &model->encoding;
    const Effect *effect = effect_of_term(encoding, term);
    LogRatio ratio = ratio_of(model, effect, term);
    View *row = view_group(forest, "term");
    view_name(row, "name", effect_term_name(&job->scratch, encoding, effect, term - effect->first));
    if (effect_has_levels(effect) && effect->reference != NONE)
        view_name(row, "reference",
                  effect_level_name(&job->scratch, encoding, effect, effect->reference));
    if (!effect_is_indicator(encoding, effect)) {
        view_figure(row, "step", figure(ratio.step, 3));
        double per_unit = ratio.estimate / ratio.step;
        /* Past this, one unit is far more than the column ever varies by. */
        if (fabs(per_unit) < log(1000)) view_figure(row, "per_unit", figure_ratio(per_unit));
        else view_text(row, "per_unit", per_unit > 0 ? ">1,000" : "<0.001");
    }
    view_text(row, "style", ratio.estimate > 0 ? "positive" : "negative");
    view_figure(row, "ratio", figure_ratio(ratio.estimate));
    view_figure(row, "x", axis_place(axis, ratio.estimate));
    if (isnan(ratio.low) || isnan(ratio.high)) return;
    View *interval = view_group(row, "interval");
    view_figure(interval, "low", figure_ratio(ratio.low));
    view_figure(interval, "high", figure_ratio(ratio.high));
    view_figure(interval, "from", axis_place(axis, ratio.low));
    view_figure(interval, "to", axis_place(axis, ratio.high));
}

static bool has_steps(const Encoding *encoding, const Shortlist *list) {
    for (int32_t k = 0; k < list->count; k++)
        if (!effect_is_indicator(encoding, effect_of_term(encoding, list->items[k].index)))
            return true;
    return false;
}

static void show_interval_kind(View *forest, const Training *training) {
    static const char *const KINDS[][2] = {
        {"wald", "Wald"},
        {"profile", "profile likelihood"},
        {"robust", "robust (sandwich)"},
        {"clustered", "clustered (sandwich)"},
        {"gaussian", "the Gaussian approximation under the penalty"}};
    for (size_t k = 0; training->intervals && k < sizeof KINDS / sizeof *KINDS; k++)
        if (strcmp(training->intervals, KINDS[k][0]) == 0) view_text(forest, "kind", KINDS[k][1]);
    view_figure(forest, "confidence", figure(100 * training->level, 6));
}

void show_odds_ratios(Job *job, View *page, const odds_model *model) {
    const Encoding *encoding = &model->encoding;
    Shortlist list = shortlist_new(&job->scratch, MOST_IN_FOREST);
    int32_t idle = 0, splines = 0;
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        if (effect_has_spline(encoding, &encoding->effects[e])) splines++;
        else idle += offer_ratios(model, &encoding->effects[e], &list);
    }
    shortlist_by_strength(&list);
    if (!list.count) return;

    View *forest = view_group(page, "forest");
    Axis axis = ratio_axis(model, &list);
    axis_show(forest, "across", &axis);
    view_flag(forest, "has_steps", has_steps(encoding, &list));
    view_figure(forest, "even", axis_place(&axis, 0));
    view_flag(forest, "has_deviations", model->terms.deviation);
    view_count_if_any(forest, "left_out", list.left_out);
    view_flag(forest, "has_splines", splines);
    view_flag(forest, "has_products",
              encoding->effects[encoding->effect_count - 1].kind == EFFECT_PRODUCT);
    view_count_if_any(forest, "idle", idle);
    show_interval_kind(forest, &model->training);
    for (int32_t k = 0; k < list.count; k++)
        show_ratio(job, forest, model, &axis, list.items[k].index);
}

static void show_summand(Job *job, View *equation, const odds_model *model, int32_t term) {
    const Encoding *encoding = &model->encoding;
    const Effect *effect = effect_of_term(encoding, term);
    double estimate = model->terms.estimate[term];
    View *summand = view_group(equation, "summand");
    view_text(summand, "sign", estimate < 0 ? "−" : "+");
    view_figure(summand, "weight", number_rounded(fabs(estimate), 7));
    view_name(summand, "name",
              effect_term_name(&job->scratch, encoding, effect, term - effect->first));
    view_flag(summand, "indicator", effect_is_indicator(encoding, effect));
}

static void show_knots(View *equation, const Encoding *encoding) {
    int shown = 0;
    for (int32_t e = 0; e < encoding->effect_count && shown < MOST_SPLINES_DEFINED; e++) {
        const Effect *effect = &encoding->effects[e];
        if (effect->kind != EFFECT_SPLINE) continue;
        View *spline = view_group(equation, "spline");
        view_name(spline, "name", encoding->inputs[effect->input].name);
        Series knots = view_series(spline, "knots");
        for (int32_t k = 0; k < effect->point_count; k++) {
            if (k) series_append(&knots, ",");
            series_add(&knots, number_rounded(effect->points[k], 7).text);
        }
        shown++;
    }
    view_flag(equation, "has_splines", shown);
}

void show_equation(Job *job, View *page, const odds_model *model) {
    const Encoding *encoding = &model->encoding;
    Shortlist list = shortlist_new(&job->scratch, MOST_IN_EQUATION);
    bool indicators = false;
    for (int32_t term = 1; term < encoding->terms; term++)
        if (model->terms.estimate[term] != 0)
            shortlist_offer(&list, term, term_strength(&model->terms, term));
    shortlist_by_index(&list);

    View *equation = view_group(page, "equation");
    view_figure(equation, "intercept", number_rounded(model->terms.estimate[0], 7));
    for (int32_t k = 0; k < list.count; k++) {
        int32_t term = list.items[k].index;
        show_summand(job, equation, model, term);
        indicators |= effect_is_indicator(encoding, effect_of_term(encoding, term));
    }
    view_flag(equation, "long", list.count > 8);
    view_flag(equation, "has_indicators", indicators);
    view_count_if_any(equation, "left_out", list.left_out);
    if (encoding->offset != NONE)
        view_name(equation, "offset", encoding->inputs[encoding->offset].name);
    show_knots(equation, encoding);
    view_name(equation, "penalty", model->training.penalty);
    if (!isnan(model->training.c)) view_figure(equation, "C", figure(model->training.c, 4));
}
