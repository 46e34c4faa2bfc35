/* The threshold slider and the charts that it marks: both classes' scores, and the ROC,
 * precision-recall, gains and decision curves. Whatever it moves has a value for every stop. */
#include <string.h>

#include "base/distribution.h"
#include "report/page.h"

enum { GUIDE_STEPS = 60 };
static const double SLIGHT_BENEFIT = 0.03; /* of the most that there can be */

static int64_t stop_count(Tree stops) {
    return tree_in(stops, "threshold").count;
}

/* Gives a marker a share of the frame at every stop, and the one that it starts at. */
static void add_places(Tree *marker, const char *all, const char *start, Tree stops,
                       const double *shares) {
    tree_records(marker, all, NULL, shares, stop_count(stops));
    tree_number(marker, start, shares[(int)number_in(stops, "chosen")]);
}

/* Where it is undefined or off the chart, it is hidden. */
static void draw_marker(const Plot *plot, Tree stops, const double *x, const double *y) {
    int64_t count = stop_count(stops);
    double *across = NEW(plot->node->arena, double, count),
           *down = NEW(plot->node->arena, double, count);
    if (!across || !down) return;
    for (int64_t k = 0; k < count; k++) {
        down[k] = range_share(plot->y, y[k]);
        across[k] = isfinite(y[k]) && down[k] <= 1 + 1e-9 && x[k] <= plot->x.high
                        ? range_share(plot->x, x[k])
                        : NAN;
    }
    Tree *marker = tree_object(plot->node, "marker");
    add_places(marker, "xs", "x", stops, across);
    add_places(marker, "ys", "y", stops, down);
}

/* An end bar holds all that lies beyond it, and is cut short rather than dwarf the rest. */
static double bars_height(const double *positives, const double *negatives, int64_t bars) {
    double inner = 0, outer = 0;
    for (int64_t bar = 0; bar < bars; bar++) {
        double *tallest = bar == 0 || bar == bars - 1 ? &outer : &inner;
        *tallest = fmax(*tallest, fmax(positives[bar], negatives[bar]));
    }
    return 1.1 * (inner > 0 && outer > 2 * inner ? 1.3 * inner : fmax(inner, outer));
}

static void draw_bars(const Plot *plot, const char *style, Tree list, double sign) {
    const double *shares = numbers_in(list, "");
    Line bars = line_new(plot, style);
    double most = plot->y.low, least = most / 60; /* so that one stray row still shows */
    for (int bar = 0; bar < list.count; bar++) {
        if (shares[bar] == 0) continue;
        double left = range_value(plot->x, (bar + 0.06) / (double)list.count);
        double right = range_value(plot->x, (bar + 0.94) / (double)list.count);
        line_box(&bars, left, 0, right, sign * fmin(fmax(shares[bar], least), most));
        if (shares[bar] <= most) continue;
        Tree *note = plot_spot(plot, "note", bar ? "before" : "after", bar ? left : right,
                               sign * 0.9 * most);
        tree_number(note, "share", shares[bar]);
    }
}

static void draw_histogram(Tree *slider, Tree histogram, Tree stops) {
    Tree positives = tree_in(histogram, "positives"), negatives = tree_in(histogram, "negatives");
    double height =
        bars_height(numbers_in(positives, ""), numbers_in(negatives, ""), positives.count);
    const char *scale = text_in(histogram, "scale");
    Axis x = {strcmp(scale, "score") == 0 ? "Score" : "Predicted probability", AXIS_NUMBER,
              .range = range_in(histogram)};
    if (strcmp(scale, "logit") == 0)
        x.kind = AXIS_LOGIT, x.label = "Predicted probability, spaced by its odds";
    Plot plot = plot_new(tree_object(slider, "spread"), x,
                         (Axis){"Share of the class", AXIS_MIRRORED, .range = {-height, height}});
    draw_bars(&plot, "bars positive", positives, 1);
    draw_bars(&plot, "bars negative", negatives, -1);

    const double *thresholds = numbers_in(stops, "threshold");
    int64_t count = stop_count(stops);
    double *across = NEW(slider->arena, double, count);
    if (!across) return;
    for (int64_t k = 0; k < count; k++)
        across[k] =
            range_share(plot.x, x.kind == AXIS_LOGIT ? logit(thresholds[k]) : thresholds[k]);
    add_places(tree_object(plot.node, "fence"), "xs", "x", stops, across);
}

static Plot shares_plot(Tree *slider, const char *name, const char *across, const char *up) {
    return plot_new(tree_object(slider, name), (Axis){across, AXIS_PERCENT, .range = {0, 1}},
                    (Axis){up, AXIS_PERCENT, .range = {0, 1}});
}

void trace_curve(const Plot *plot, const char *style, Tree curves, const char *across,
                 const char *up, bool in_steps) {
    const double *x = numbers_in(curves, across), *y = numbers_in(curves, up);
    Line line = line_new(plot, style);
    if (!in_steps) line_to(&line, 0, 0);
    for (int64_t k = 0, count = tree_in(curves, up).count; k < count; k++) {
        if (in_steps) line_to(&line, k ? x[k - 1] : 0, y[k]);
        line_to(&line, x[k], y[k]);
    }
    if (!in_steps) line_to(&line, 1, 1);
    line_lift(&line);
}

static void draw_curve(const Plot *plot, Tree charts, const char *across, const char *up,
                       bool in_steps) {
    Tree stops = tree_in(charts, "thresholds");
    trace_curve(plot, "curve", tree_in(charts, "curves"), across, up, in_steps);
    draw_marker(plot, stops, numbers_in(stops, across), numbers_in(stops, up));
}

bool has_net_benefit(Tree stops) {
    const double *x = numbers_in(stops, "threshold");
    int64_t last = stop_count(stops) - 1;
    return last > 0 && x[0] >= 0 && x[last] <= 1 && !isnan(numbers_in(stops, "net_benefit")[0]);
}

double useful_thresholds(Tree stops, double base_rate) {
    const double *x = numbers_in(stops, "threshold"), *benefit = numbers_in(stops, "net_benefit");
    double reach = 1.5 * base_rate;
    for (int64_t k = 0; k < stop_count(stops); k++)
        if (benefit[k] > SLIGHT_BENEFIT * base_rate) reach = fmax(reach, 1.05 * x[k]);
    double step = round_step(reach / 16);
    return fmin(round_multiple(ceil(reach / step), step), 1);
}

Plot decision_plot(Tree *node, double reach, double base_rate) {
    Plot plot =
        plot_new(node, (Axis){"Threshold probability", AXIS_NUMBER, .range = {0, reach}},
                 (Axis){"Net benefit", AXIS_NUMBER, .range = {-0.1 * base_rate, 1.05 * base_rate}});
    plot_rule(&plot, "guide dotted", 0, 0, reach, 0);
    Line all = line_new(&plot, "guide");
    for (int k = 0; k <= GUIDE_STEPS; k++) {
        double t = fmin(reach, fmin(1.2 * base_rate, 0.9999)) * k / GUIDE_STEPS;
        line_to(&all, t, base_rate - (1 - base_rate) * t / (1 - t));
    }
    line_lift(&all);
    return plot;
}

void trace_benefit(const Plot *plot, const char *style, Tree stops) {
    const double *x = numbers_in(stops, "threshold"), *benefit = numbers_in(stops, "net_benefit");
    Line line = line_new(plot, style);
    for (int64_t k = 0; k < stop_count(stops) && x[k] <= plot->x.high; k++)
        line_to(&line, x[k], benefit[k]);
    line_lift(&line);
}

static void draw_decision_curve(Tree *slider, Tree stops, double base_rate) {
    if (!has_net_benefit(stops)) return;
    Plot plot = decision_plot(tree_object(slider, "benefit"), useful_thresholds(stops, base_rate),
                              base_rate);
    trace_benefit(&plot, "curve", stops);
    draw_marker(&plot, stops, numbers_in(stops, "threshold"), numbers_in(stops, "net_benefit"));
}

/* The figures at the stop where the slider starts. Returns the share of positive rows. */
static double add_start(Tree *now, Tree stops) {
    int64_t chosen = (int64_t)number_in(stops, "chosen");
    for (int64_t k = 0; k < stops.count; k++) {
        Tree column = tree_child(stops, k);
        tree_add(now, column.key, tree_child(column, chosen));
    }
    double fn = numbers_in(stops, "fn")[chosen], fp = numbers_in(stops, "fp")[chosen];
    double positives = numbers_in(stops, "tp")[chosen] + fn,
           rows = positives + fp + numbers_in(stops, "tn")[chosen];
    double cost = number_in(stops, "miss_cost") * fn + number_in(stops, "alarm_cost") * fp;
    tree_number(now, "rows", rows);
    tree_number(now, "cost", cost);
    tree_number(now, "cost_per_row", cost / rows);
    return positives / rows;
}

void draw_thresholds(Tree *page, Tree charts) {
    Tree stops = tree_in(charts, "thresholds");
    if (!stops.type) return;
    Tree *slider = tree_object(page, "slider");
    tree_number(slider, "last", (double)(stop_count(stops) - 1));
    double base_rate = add_start(tree_object(slider, "now"), stops);
    draw_histogram(slider, tree_in(charts, "histogram"), stops);
    if (!tree_in(charts, "curves").type) return;

    Plot roc = shares_plot(slider, "roc", "1 − specificity", "Sensitivity");
    plot_rule(&roc, "guide", 0, 0, 1, 1);
    draw_curve(&roc, charts, "false_positive_rate", "recall", false);

    Plot precision =
        shares_plot(slider, "precision_recall", "Recall (sensitivity)", "Precision (PPV)");
    plot_rule(&precision, "guide", 0, base_rate, 1, base_rate);
    draw_curve(&precision, charts, "recall", "precision", true);

    Plot gains = shares_plot(slider, "gains", "Share of rows flagged", "Recall (sensitivity)");
    plot_rule(&gains, "guide", 0, 0, 1, 1);
    plot_rule(&gains, "guide dotted", 0, 0, base_rate, 1);
    draw_curve(&gains, charts, "flagged", "recall", false);

    draw_decision_curve(slider, stops, base_rate);
}
