/* The curve of each column that is not a straight line: a spline, bins or a log. */
#include <stdlib.h>

#include "base/spool.h"
#include "model/score.h"
#include "report/sections.h"
#include "report/shortlist.h"

enum { MOST_CURVES = 12, CURVE_STEPS = 120, MOST_BINS_DRAWN = 200, SAMPLE_ROWS = 2000 };

/* An effect, and the products that share its column. */
typedef struct {
    const odds_model *model;
    const Effect *effect;
    const Effect **parts;
    Value *partners; /* by part: what its other column is held at */
    int32_t count;
} Bend;

static Bend bend_of(Arena *arena, const odds_model *model, const Effect *effect) {
    const Encoding *encoding = &model->encoding;
    int32_t products = 0;
    for (int32_t e = 0; e < encoding->effect_count; e++)
        products += encoding->effects[e].kind == EFFECT_PRODUCT;
    Bend bend = {model, effect, NEW(arena, const Effect *, products + 1),
                 .partners = NEW(arena, Value, products + 1)};
    for (int32_t e = 0; e < encoding->effect_count && !arena->failed; e++) {
        const Effect *part = &encoding->effects[e];
        int32_t first = part->input, second = effect_second_input(encoding, part);
        bool shares = first == effect->input || second == effect->input;
        if (part != effect && !(part->kind == EFFECT_PRODUCT && shares)) continue;
        bend.partners[bend.count] = typical_value(model, first == effect->input ? second : first);
        bend.parts[bend.count++] = part;
    }
    return bend;
}

static double bend_at(const Bend *bend, double x) {
    int32_t input = bend->effect->input;
    Value own = {x, NONE};
    double z = 0;
    for (int32_t k = 0; k < bend->count; k++) {
        const Effect *part = bend->parts[k];
        bool second = effect_second_input(&bend->model->encoding, part) == input;
        z = add_effect(bend->model, part, part->input == input ? own : bend->partners[k],
                       second ? own : bend->partners[k], z);
    }
    return z;
}

/* Nearly all of an even sample of the rows, rounded outwards so that no end is a row's own value;
 * and every knot or cut. */
static Axis column_axis(const Subject *subject, const Effect *effect, double *middle) {
    const Input *input = &subject->model->encoding.inputs[effect->input];
    const double *weights = subject->outcome->weights;
    double sample[SAMPLE_ROWS];
    int64_t rows = subject->table->rows, stride = rows / SAMPLE_ROWS + 1;
    int count = 0;
    for (int64_t row = 0; row < rows; row += stride) {
        double x = subject_cell(subject, effect->input, row).number;
        if (isfinite(x) && (!weights || weights[row] > 0)) sample[count++] = x;
    }
    if (!count) sample[count++] = typical_value(subject->model, effect->input).number;
    qsort(sample, (size_t)count, sizeof *sample, compare_numbers);
    Axis axis = {input->name, AXIS_NUMBER, sample[count / 100],
                 .high = sample[count - 1 - count / 100]};
    for (int32_t k = 0; k < effect->point_count; k++) axis_include(&axis, effect->points[k]);
    axis_pad(&axis, effect->kind == EFFECT_BINS ? 0.03 : 0);
    double step = round_step(axis.high / 50 - axis.low / 50);
    axis_include(&axis, round_multiple(floor(axis.low / step), step));
    axis_include(&axis, round_multiple(ceil(axis.high / step), step));
    *middle = round_multiple(rint(sample[count / 2] / step), step);
    if (!(*middle > -1) && effect->kind == EFFECT_LOG) *middle = 0;
    return axis;
}

static Plot ratio_plot(View *effects, Axis x, Axis y) {
    y.label = "Odds ratio", y.kind = AXIS_LOG;
    axis_include(&y, 0);
    axis_pad(&y, 0.08);
    Plot plot = plot_new(effects, "effect", x, y);
    view_name(plot.view, "name", x.label);
    plot_rule(&plot, "guide", x.low, 0, x.high, 0);
    return plot;
}

static Plot draw_smooth(View *effects, const Bend *bend, Axis x, double middle) {
    double heights[CURVE_STEPS + 1], base = bend_at(bend, middle);
    Axis y = {.low = NAN, .high = NAN};
    for (int k = 0; k <= CURVE_STEPS; k++) {
        heights[k] = bend_at(bend, axis_value(&x, (double)k / CURVE_STEPS)) - base;
        axis_include(&y, heights[k]);
    }
    Plot plot = ratio_plot(effects, x, y);
    Line line = line_new(&plot, "curve");
    for (int k = 0; k <= CURVE_STEPS; k++)
        line_to(&line, axis_value(&x, (double)k / CURVE_STEPS), heights[k]);
    line_lift(&line);
    for (int32_t k = 0; k < bend->effect->point_count; k++) {
        double knot = bend->effect->points[k];
        plot_spot(&plot, "dot", "knot", knot, bend_at(bend, knot) - base);
    }
    view_flag(plot.view, "has_knots", bend->effect->point_count);
    view_figure(plot.view, "against", figure(middle, 10));
    return plot;
}

/* Edge k is where bin k begins, within the axis. */
static double bin_edge(const Effect *effect, const Axis *x, int32_t k) {
    return k == 0 ? x->low : k > effect->point_count ? x->high : effect->points[k - 1];
}

static Plot draw_bins(Job *job, View *effects, const Bend *bend, Axis x) {
    const Effect *effect = bend->effect;
    const Terms *terms = &bend->model->terms;
    const double *lows = terms->log_ratio ? terms->log_ratio_low : terms->ci_low;
    const double *highs = terms->log_ratio ? terms->log_ratio_high : terms->ci_high;
    bool intervals = lows && highs && bend->count == 1 && effect->reference != NONE;
    int32_t reference = effect->reference == NONE ? 0 : effect->reference;
    double base = bend_at(bend, bin_edge(effect, &x, reference));
    Axis y = {.low = NAN, .high = NAN};
    for (int32_t k = 0; k < effect->width; k++) {
        double height = bend_at(bend, bin_edge(effect, &x, k)) - base;
        axis_include(&y, height);
        if (!intervals || k == reference) continue;
        axis_include(&y, fmax(lows[effect->first + k], height - 3));
        axis_include(&y, fmin(highs[effect->first + k], height + 3));
    }
    Plot plot = ratio_plot(effects, x, y);
    Line band = line_new(&plot, "band"), line = line_new(&plot, "curve");
    for (int32_t k = 0; k < effect->width; k++) {
        double from = bin_edge(effect, &x, k), to = bin_edge(effect, &x, k + 1);
        double height = bend_at(bend, from) - base;
        line_to(&line, from, height);
        line_to(&line, to, height);
        int32_t term = effect->first + k;
        if (intervals && k != reference && lows[term] < highs[term])
            line_box(&band, from, fmax(lows[term], plot.y.high), to, fmin(highs[term], plot.y.low));
    }
    line_lift(&line);
    view_flag(plot.view, "has_band", band.path.length);
    view_name(plot.view, "against",
              effect_level_name(&job->scratch, &bend->model->encoding, effect, reference));
    return plot;
}

void show_effects(Job *job, View *page, const Subject *subject) {
    const odds_model *model = subject->model;
    const Encoding *encoding = &model->encoding;
    Shortlist list = shortlist_new(&job->scratch, MOST_CURVES);
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        bool bent = effect->kind == EFFECT_SPLINE || effect->kind == EFFECT_BINS ||
                    effect->kind == EFFECT_LOG;
        if (bent && effect->width > MOST_BINS_DRAWN) list.left_out++;
        else if (bent) shortlist_offer(&list, e, effect_strength(&model->terms, effect));
    }
    shortlist_by_index(&list);
    if (!list.count) return;

    View *effects = view_group(page, "effects");
    view_count_if_any(effects, "left_out", list.left_out);
    for (int32_t k = 0; k < list.count; k++) {
        const Effect *effect = &encoding->effects[list.items[k].index];
        Bend bend = bend_of(&job->scratch, model, effect);
        double middle = 0;
        Axis x = column_axis(subject, effect, &middle);
        spool_shed(job);
        Plot plot = effect->kind == EFFECT_BINS ? draw_bins(job, effects, &bend, x)
                                                : draw_smooth(effects, &bend, x, middle);
        view_flag(plot.view, "interacts", bend.count > 1);
    }
}
