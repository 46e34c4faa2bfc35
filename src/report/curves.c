/* The charts that the slider marks: both classes' scores, ROC, precision-recall, gains and net
 * benefit. */
#include "report/sections.h"

typedef struct {
    double x, y;
} Point;

static double rows_of(const ThresholdRow *stop) {
    return stop->tp + stop->fn + stop->fp + stop->tn;
}

static double base_rate(const ThresholdCurve *sweep) {
    return (sweep->stops->tp + sweep->stops->fn) / rows_of(sweep->stops);
}

static CurvePoint curve_point(const ThresholdRow *stop) {
    return (CurvePoint){stop->recall, stop->fp / (stop->fp + stop->tn), stop->precision,
                        (stop->tp + stop->fp) / rows_of(stop)};
}

typedef struct {
    const Plot *plot;
    View *view;
    Series across, up;
    int64_t until_chosen;
} Marker;

static Marker marker_new(const Plot *plot, const char *name, const ThresholdCurve *sweep) {
    View *view = view_group(plot->view, name);
    return (Marker){plot, view, view_series(view, "xs"), view_series(view, "ys"), sweep->chosen};
}

/* Its place at the next stop. Where that is undefined or off the chart, the marker is hidden. */
static void marker_add(Marker *marker, Point point) {
    const Plot *plot = marker->plot;
    bool hidden = !isfinite(point.y) || axis_share(&plot->y, point.y) > 1 + 1e-9;
    NumberText x = axis_place(&plot->x, hidden ? NAN : point.x), y = axis_place(&plot->y, point.y);
    series_add(&marker->across, x.text);
    series_add(&marker->up, y.text);
    if (marker->until_chosen-- != 0 || hidden) return;
    view_figure(marker->view, "x", x);
    view_figure(marker->view, "y", y);
}

/* An end bar holds all that lies beyond it, and is cut short rather than dwarf the rest. */
static double bars_height(const Spread *spread) {
    double inner = 0, outer = 0;
    for (int bar = 0; bar < SCORE_BARS; bar++) {
        double *tallest = bar == 0 || bar == SCORE_BARS - 1 ? &outer : &inner;
        *tallest =
            fmax(*tallest, fmax(spread->shares[POSITIVE][bar], spread->shares[NEGATIVE][bar]));
    }
    return 1.1 * (inner > 0 && outer > 2 * inner ? 1.3 * inner : fmax(inner, outer));
}

static void draw_bars(const Plot *plot, const char *style, const double *shares, double sign) {
    Line bars = line_new(plot, style);
    double most = plot->y.low, least = most / 60; /* so that one stray row still shows */
    for (int bar = 0; bar < SCORE_BARS; bar++) {
        if (shares[bar] == 0) continue;
        double left = axis_value(&plot->x, (bar + 0.06) / SCORE_BARS);
        double right = axis_value(&plot->x, (bar + 0.94) / SCORE_BARS);
        line_box(&bars, left, 0, right, sign * fmin(fmax(shares[bar], least), most));
        if (shares[bar] <= most) continue;
        View *note = plot_spot(plot, "note", bar ? "before" : "after", bar ? left : right,
                               sign * 0.9 * most);
        view_figure(note, "share", figure_percent(shares[bar]));
    }
}

static void show_spread(View *slider, const ThresholdCurve *sweep) {
    const Spread *spread = &sweep->spread;
    double height = bars_height(spread);
    Axis x = {sweep->probabilities ? "Predicted probability" : "Score", AXIS_NUMBER, spread->low,
              .high = spread->high};
    if (spread->in_logits)
        x.kind = AXIS_LOGIT, x.label = "Predicted probability, spaced by its odds";
    Axis y = {"Share of the class", AXIS_MIRRORED, -height, .high = height};
    Plot plot = plot_new(slider, "spread", x, y);
    draw_bars(&plot, "bars positive", spread->shares[POSITIVE], 1);
    draw_bars(&plot, "bars negative", spread->shares[NEGATIVE], -1);
    Marker fence = marker_new(&plot, "fence", sweep);
    for (int64_t k = 0; k < sweep->stop_count; k++) {
        double threshold = sweep->stops[k].threshold;
        marker_add(&fence, (Point){spread->in_logits ? logit(threshold) : threshold, 0});
    }
}

static Point on_roc(CurvePoint point) {
    return (Point){point.alarm_rate, point.recall};
}

static Point on_precision_recall(CurvePoint point) {
    return (Point){point.recall, point.precision};
}

static Point on_gains(CurvePoint point) {
    return (Point){point.flagged, point.recall};
}

static Plot shares_plot(View *slider, const char *name, const char *across, const char *up) {
    return plot_new(slider, name, (Axis){across, AXIS_PERCENT, 0, .high = 1},
                    (Axis){up, AXIS_PERCENT, 0, .high = 1});
}

/* In steps, each value holds back to the point before it, as average precision has it. */
static void draw_curve(const Plot *plot, const ThresholdCurve *sweep, Point (*place)(CurvePoint),
                       bool in_steps) {
    Line line = line_new(plot, "curve");
    Point point = {0, 0};
    if (!in_steps) line_to(&line, 0, 0);
    for (int64_t k = 0; k < sweep->curve_count; k++) {
        Point next = place(sweep->curve[k]);
        if (in_steps) line_to(&line, point.x, next.y);
        line_to(&line, next.x, next.y);
        point = next;
    }
    line_lift(&line);
    Marker marker = marker_new(plot, "marker", sweep);
    for (int64_t k = 0; k < sweep->stop_count; k++)
        marker_add(&marker, place(curve_point(&sweep->stops[k])));
}

/* Whoever acts from the probability t up holds a false alarm to cost t / (1 - t) of a catch. */
static double net_benefit(double tp, double fp, const ThresholdRow *stop) {
    return (tp - fp * stop->threshold / (1 - stop->threshold)) / rows_of(stop);
}

static void show_net_benefit(View *slider, const ThresholdCurve *sweep) {
    const ThresholdRow *first = sweep->stops, *last = first + sweep->stop_count - 1;
    if (first == last || first->threshold < 0 || last->threshold > 1) return;
    double best = base_rate(sweep);
    Plot plot =
        plot_new(slider, "benefit",
                 (Axis){"Threshold", AXIS_NUMBER, first->threshold, .high = last->threshold},
                 (Axis){"Net benefit per 100 rows", AXIS_NUMBER, -10 * best, .high = 105 * best});
    plot_rule(&plot, "guide dotted", first->threshold, 0, last->threshold, 0);
    Line all = line_new(&plot, "guide"), model = line_new(&plot, "curve");
    Marker marker = marker_new(&plot, "marker", sweep);
    for (const ThresholdRow *stop = first; stop <= last; stop++) {
        double benefit = 100 * net_benefit(stop->tp, stop->fp, stop);
        line_to(&all, stop->threshold,
                100 * net_benefit(stop->tp + stop->fn, stop->fp + stop->tn, stop));
        line_to(&model, stop->threshold, benefit);
        marker_add(&marker, (Point){stop->threshold, benefit});
    }
    line_lift(&all);
    line_lift(&model);
}

void show_curves(View *slider, const ThresholdCurve *sweep) {
    show_spread(slider, sweep);
    if (!sweep->curve_count) return;
    double base = base_rate(sweep);

    Plot roc = shares_plot(slider, "roc", "False positive rate (1 − specificity)", "Caught (sensitivity)");
    plot_rule(&roc, "guide", 0, 0, 1, 1);
    draw_curve(&roc, sweep, on_roc, false);

    Plot precision =
        shares_plot(slider, "precision_recall", "Caught (recall)", "Flags that are right (precision)");
    plot_rule(&precision, "guide", 0, base, 1, base);
    draw_curve(&precision, sweep, on_precision_recall, true);

    Plot gains = shares_plot(slider, "gains", "Rows flagged", "Caught (recall)");
    plot_rule(&gains, "guide", 0, 0, 1, 1);
    plot_rule(&gains, "guide dotted", 0, 0, base, 1);
    draw_curve(&gains, sweep, on_gains, false);

    if (sweep->probabilities) show_net_benefit(slider, sweep);
}
