/* The odds ratio along each column whose effect is not a straight line. */
#include "report/page.h"

static void draw_smooth(const Plot *plot, Tree curve, const double *x, const double *y,
                        int64_t count) {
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

/* A very wide interval runs off the axis. */
static void draw_effect(Tree *node, Tree curve) {
    const double *edges = numbers_in(curve, "edges"), *x = edges ? edges : numbers_in(curve, "x");
    const double *y = numbers_in(curve, "log_ratio");
    const double *low = numbers_in(curve, "low"), *high = numbers_in(curve, "high");
    int64_t count = tree_in(curve, "log_ratio").count;
    Range across = {x[0], x[edges ? count : count - 1]}, up = {0, 0};
    for (int64_t k = 0; k < count; k++) {
        range_include(&up, y[k]);
        if (low && !isnan(low[k])) range_include(&up, fmax(low[k], y[k] - 3));
        if (high && !isnan(high[k])) range_include(&up, fmin(high[k], y[k] + 3));
    }
    Plot plot = plot_new(node, (Axis){text_in(curve, "column"), AXIS_NUMBER, .range = across},
                         (Axis){"Odds ratio", AXIS_LOG, .range = range_padded(up, 0.08)});
    plot_rule(&plot, "guide", across.low, 0, across.high, 0);
    (edges ? draw_bins : draw_smooth)(&plot, curve, x, y, count);
    tree_merge(node, curve);
}

void draw_effects(Tree *page, Tree curves) {
    for (int64_t k = 0; k < curves.count; k++)
        draw_effect(tree_entry(page, "effect_curves"), tree_child(curves, k));
}
