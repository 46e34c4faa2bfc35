/* Observed rates against predicted chances. */
#include "report/sections.h"

/* Of 10, 100 or more: the fewest in which neither share rounds to none or to all, unless it is;
 * and not of 10 if rounding would make or hide a difference between them. */
static double plain_denominator(const CalibrationBin *bin) {
    double said = fmin(bin->mean_probability, 1 - bin->mean_probability);
    double seen = fmin(bin->observed_rate, 1 - bin->observed_rate);
    double least = seen > 0 ? fmin(said, seen) : said, out_of = 10;
    while (least * out_of < 1.5 && out_of < 1e6) out_of *= 10;
    double difference = (bin->observed_rate - bin->mean_probability) * out_of;
    double shown = rint(bin->observed_rate * out_of) - rint(bin->mean_probability * out_of);
    return out_of == 10 && fabs(shown - difference) > 0.5 ? 100 : out_of;
}

/* The sentence speaks of the bin whose chance is most in doubt. */
static void show_sentence(View *view, const ThresholdCurve *sweep) {
    const CalibrationBin *bin = sweep->calibration;
    for (const CalibrationBin *other = bin; other < sweep->calibration + sweep->calibration_count;
         other++)
        if (fabs(other->mean_probability - 0.5) < fabs(bin->mean_probability - 0.5)) bin = other;
    double out_of = plain_denominator(bin);
    view_figure(view, "out_of", figure_count(out_of));
    view_figure(view, "says", figure_fixed(bin->mean_probability * out_of, 0));
    view_figure(view, "were", figure_fixed(bin->observed_rate * out_of, 0));
}

static double placed(const Plot *plot, double share) {
    return plot->x.kind == AXIS_ARCSINE ? arcsine(share) : share;
}

/* Both axes: up to the highest interval, and stretched at the ends if most bins crowd there. */
static Axis rates_axis(const ThresholdCurve *sweep) {
    const CalibrationBin *bins = sweep->calibration;
    double top = 0;
    for (int64_t k = 0; k < sweep->calibration_count; k++)
        top = fmax(top, fmax(bins[k].ci_high, bins[k].mean_probability));
    double step = round_step(top / 6);
    top = fmin(1, step * ceil(top / step));
    int64_t crowded = 0;
    for (int64_t k = 0; k < sweep->calibration_count; k++)
        crowded += fmin(bins[k].mean_probability, 1 - bins[k].mean_probability) < top / 20;
    if (2 * crowded < sweep->calibration_count) return (Axis){.kind = AXIS_PERCENT, .high = top};
    return (Axis){.kind = AXIS_ARCSINE, .high = arcsine(top)};
}

static void show_bin(View *view, const Plot *plot, Line *line, const CalibrationBin *bin) {
    double x = placed(plot, bin->mean_probability), y = placed(plot, bin->observed_rate);
    line_to(line, x, y);
    plot_rule(plot, "whisker", x, placed(plot, bin->ci_low), x, placed(plot, bin->ci_high));
    plot_spot(plot, "dot", "estimate", x, y);
    View *row = view_group(view, "bin");
    view_figure(row, "count", figure_count(bin->rows));
    view_figure(row, "predicted", figure_percent(bin->mean_probability));
    view_figure(row, "observed", figure_percent(bin->observed_rate));
    view_figure(row, "low", figure_percent(bin->ci_low));
    view_figure(row, "high", figure_percent(bin->ci_high));
}

void show_calibration(View *page, const Evaluation *evaluation, const ThresholdCurve *sweep) {
    View *view = view_group(page, "calibration");
    show_sentence(view, sweep);
    view_figure(view, "slope", figure_fixed(evaluation->calibration_slope, 2));
    view_figure(view, "intercept", figure_fixed(evaluation->calibration_intercept, 2));
    view_figure(view, "brier", figure(evaluation->brier, 3));
    view_figure(view, "log_loss", figure(evaluation->log_loss, 3));
    view_figure(view, "baseline_log_loss", figure(evaluation->baseline_log_loss, 3));

    Axis x = rates_axis(sweep), y = x;
    x.label = "Predicted chance", y.label = "Observed rate";
    Plot plot = plot_new(view, "chart", x, y);
    view_flag(plot.view, "stretched", x.kind == AXIS_ARCSINE);
    plot_rule(&plot, "guide", 0, 0, x.high, y.high);
    Line line = line_new(&plot, "curve faint");
    for (int64_t k = 0; k < sweep->calibration_count; k++)
        show_bin(view, &plot, &line, &sweep->calibration[k]);
    line_lift(&line);
}
