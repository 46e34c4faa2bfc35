/* The calibration curve: observed rates against predicted probabilities. */
#include "report/page.h"

/* Of 10, 100 or more: the fewest in which neither share rounds to none or to all, unless it is;
 * and not of 10 if rounding would make or hide a difference between them. */
static double plain_denominator(double predicted, double observed) {
    double said = fmin(predicted, 1 - predicted), seen = fmin(observed, 1 - observed);
    double least = seen > 0 ? fmin(said, seen) : said, out_of = 10;
    while (least * out_of < 1.5 && out_of < 1e6) out_of *= 10;
    double shown = rint(observed * out_of) - rint(predicted * out_of);
    return out_of == 10 && fabs(shown - (observed - predicted) * out_of) > 0.5 ? 100 : out_of;
}

static double predicted_in(Tree bins, int64_t k) {
    return number_in(tree_child(bins, k), "mean_probability");
}

/* The sentence speaks of the bin whose probability is nearest to a half. */
static void add_sentence(Tree *node, Tree bins) {
    int64_t best = 0;
    for (int64_t k = 1; k < bins.count; k++)
        if (fabs(predicted_in(bins, k) - 0.5) < fabs(predicted_in(bins, best) - 0.5)) best = k;
    double observed = number_in(tree_child(bins, best), "observed_rate");
    double out_of = plain_denominator(predicted_in(bins, best), observed);
    tree_number(node, "out_of", out_of);
    tree_number(node, "says", predicted_in(bins, best) * out_of);
    tree_number(node, "were", observed * out_of);
}

/* Both axes: up to the highest interval, and stretched at the ends if most bins crowd there. */
static Axis rates_axis(Tree bins, double top) {
    for (int64_t k = 0; k < bins.count; k++)
        top = fmax(top, fmax(number_in(tree_child(bins, k), "ci_high"), predicted_in(bins, k)));
    double step = round_step(top / 6);
    top = fmin(1, step * ceil(top / step));
    int64_t crowded = 0;
    for (int64_t k = 0; k < bins.count; k++)
        crowded += fmin(predicted_in(bins, k), 1 - predicted_in(bins, k)) < top / 20;
    if (2 * crowded < bins.count) return (Axis){.kind = AXIS_PERCENT, .range.high = top};
    return (Axis){.kind = AXIS_ARCSINE, .range.high = arcsine(top)};
}

static double placed(const Axis *axis, Tree bin, const char *key) {
    return axis->kind == AXIS_ARCSINE ? arcsine(number_in(bin, key)) : number_in(bin, key);
}

double smooth_calibration_top(Tree smooth) {
    double top = 0;
    for (int64_t k = 0; k < smooth.count; k++)
        top = fmax(top, fmax(number_in(tree_child(smooth, k), "probability"),
                             number_in(tree_child(smooth, k), "observed_rate")));
    return top;
}

static void trace_smooth(Line *line, const Axis *axis, Tree smooth, const char *key,
                         bool backwards) {
    for (int64_t k = 0; k < smooth.count; k++) {
        Tree point = tree_child(smooth, backwards ? smooth.count - 1 - k : k);
        line_to(line, placed(axis, point, "probability"), placed(axis, point, key));
    }
}

void draw_smooth_calibration(const Plot *plot, const Axis *axis, Tree smooth, const char *band,
                             const char *style) {
    if (!smooth.count) return;
    Line edge = line_new(plot, band), line = line_new(plot, style);
    trace_smooth(&edge, axis, smooth, "ci_high", false);
    trace_smooth(&edge, axis, smooth, "ci_low", true);
    trace_smooth(&line, axis, smooth, "observed_rate", false);
    line_lift(&edge);
    line_lift(&line);
}

void draw_calibration(Tree *page, Tree bins, Tree smooth) {
    if (!bins.count) return;
    Axis x = rates_axis(bins, smooth_calibration_top(smooth)), y = x;
    x.label = "Predicted probability", y.label = "Observed proportion";
    Plot plot = plot_new(tree_object(page, "calibration_curve"), x, y);
    add_sentence(plot.node, bins);
    tree_flag(plot.node, "stretched", x.kind == AXIS_ARCSINE);
    plot_rule(&plot, "guide", 0, 0, x.range.high, y.range.high);
    tree_flag(plot.node, "smoothed", smooth.count > 0);
    draw_smooth_calibration(&plot, &x, smooth, "band", "curve");
    Line line = smooth.count ? (Line){0} : line_new(&plot, "curve faint");
    for (int64_t k = 0; k < bins.count; k++) {
        Tree bin = tree_child(bins, k);
        double across = placed(&x, bin, "mean_probability"), up = placed(&y, bin, "observed_rate");
        if (line.plot) line_to(&line, across, up);
        plot_rule(&plot, "whisker", across, placed(&y, bin, "ci_low"), across,
                  placed(&y, bin, "ci_high"));
        plot_spot(&plot, "dot", "estimate", across, up);
    }
    line_lift(&line);
}
