/* The odds ratio along each column whose effect is not a straight line. */
#include "report/page.h"

static const double FLOOR = 0.13;      /* of the frame, for the distribution */
static const double WIDEST_BAND = 1.5; /* in log odds, on either side */
static const double WIDE_SPAN = 8, DWARFS = 3;

static void draw_smooth(const Plot *plot, Tree curve, const double *x, const double *y,
                        int64_t count) {
    const double *low = numbers_in(curve, "low"), *high = numbers_in(curve, "high");
    if (low) {
        Line band = line_new(plot, "band");
        for (int64_t k = 0; k < count; k++) line_to(&band, x[k], fmin(high[k], plot->y.low));
        for (int64_t k = count - 1; k >= 0; k--) line_to(&band, x[k], fmax(low[k], plot->y.high));
        line_lift(&band);
        tree_flag(plot->node, "has_band", band.length);
    }
    Line line = line_new(plot, "curve");
    for (int64_t k = 0; k < count; k++) line_to(&line, x[k], y[k]);
    line_lift(&line);
    Tree knots = tree_in(curve, "knots");
    for (int64_t k = 0; k < knots.count; k++)
        plot_spot(plot, "dot", "knot", number_in(tree_child(knots, k), "x"),
                  number_in(tree_child(knots, k), "log_ratio"));
}

static void draw_bins(const Plot *plot, Tree curve, const double *edges, const double *y,
                      int64_t count) {
    const double *low = numbers_in(curve, "low"), *high = numbers_in(curve, "high");
    Line band = line_new(plot, "band"), line = line_new(plot, "curve");
    for (int64_t k = 0; k < count; k++) {
        line_to(&line, edges[k], y[k]);
        line_to(&line, edges[k + 1], y[k]);
        if (low && low[k] < high[k])
            line_box(&band, edges[k], fmax(low[k], plot->y.high), edges[k + 1],
                     fmin(high[k], plot->y.low));
    }
    line_lift(&line);
    tree_flag(plot->node, "has_band", band.length);
}

/* Along the floor, each bar as high as the root of its share, so that a tie hides no others. */
static void draw_distribution(const Plot *plot, Tree curve) {
    const double *shares = numbers_in(curve, "distribution");
    int64_t count = tree_in(curve, "distribution").count;
    double most = 0;
    for (int64_t k = 0; k < count; k++) most = fmax(most, shares[k]);
    Line bars = line_new(plot, "rows");
    for (int64_t k = 0; k < count; k++)
        if (shares[k] > 0)
            line_box(&bars, range_value(plot->x, (double)k / (double)count), plot->y.high,
                     range_value(plot->x, (double)(k + 1) / (double)count),
                     range_value(plot->y, 1 - FLOOR * sqrt(shares[k] / most)));
}

/* A very wide interval runs off the axis. */
static void include_curve(Range *up, Tree curve) {
    const double *y = numbers_in(curve, "log_ratio");
    const double *low = numbers_in(curve, "low"), *high = numbers_in(curve, "high");
    for (int64_t k = 0; k < tree_in(curve, "log_ratio").count; k++) {
        range_include(up, y[k]);
        if (low && !isnan(low[k])) range_include(up, fmax(low[k], y[k] - WIDEST_BAND));
        if (high && !isnan(high[k])) range_include(up, fmin(high[k], y[k] + WIDEST_BAND));
    }
}

static void draw_effect(Tree *node, Tree curve, Range up) {
    const double *edges = numbers_in(curve, "edges"), *x = edges ? edges : numbers_in(curve, "x");
    int64_t count = tree_in(curve, "log_ratio").count;
    Range across = {x[0], x[edges ? count : count - 1]};
    Plot plot = plot_new(node, (Axis){text_in(curve, "column"), AXIS_NUMBER, .range = across},
                         (Axis){"Odds ratio", AXIS_LOG, .range = up});
    draw_distribution(&plot, curve);
    plot_rule(&plot, "guide", across.low, 0, across.high, 0);
    (edges ? draw_bins : draw_smooth)(&plot, curve, x, numbers_in(curve, "log_ratio"), count);
    tree_merge(node, curve);
}

static double span_of_curve(Tree curve) {
    Range own = {0, 0};
    include_curve(&own, curve);
    return own.high - own.low;
}

/* It goes so much further than most that they would look flat beside it. */
static bool dwarfs_others(Tree curves, int64_t index) {
    double span = span_of_curve(tree_child(curves, index));
    int64_t dwarfed = 0;
    for (int64_t k = 0; k < curves.count; k++)
        dwarfed += DWARFS * span_of_curve(tree_child(curves, k)) < span;
    return span > WIDE_SPAN && 2 * dwarfed >= curves.count;
}

/* With room for the distribution under it. */
static Range framed(Range up) {
    up = range_padded(up, 0.04);
    return (Range){range_value(up, -FLOOR / (1 - FLOOR)), up.high};
}

void draw_effects(Tree *page, Tree curves) {
    Range shared = {0, 0};
    for (int64_t k = 0; k < curves.count; k++)
        if (!dwarfs_others(curves, k)) include_curve(&shared, tree_child(curves, k));
    for (int64_t k = 0; k < curves.count; k++) {
        Range own = {0, 0};
        include_curve(&own, tree_child(curves, k));
        Tree *node = tree_entry(page, "effect_curves");
        tree_flag(node, "own_scale", dwarfs_others(curves, k));
        draw_effect(node, tree_child(curves, k), framed(dwarfs_others(curves, k) ? own : shared));
    }
}
