/* A small model drawn over its rows: the sigmoid for one column, a shaded map for two. */
#include "base/distribution.h"
#include "report/contour.h"
#include "report/page.h"

enum { MOST_TURNS_NAMED = 3 };

/* Shades begin where the odds are 3, 9 and 81 times off the threshold's: at log 3 times 1, 2 and 4.
 * Steepness moves in half powers of 2, so one ladder of contours serves all its stops. Both count
 * in such half powers. */
enum { FLATTEST = -4, STEEPEST = 6, SHADES = 3 };

static Axis axis_of(Tree axis) {
    Tree levels = tree_in(axis, "levels");
    return (Axis){text_in(axis, "column"), levels.type ? AXIS_LEVELS : AXIS_NUMBER, range_in(axis),
                  levels};
}

static void draw_row(const Plot *plot, Tree row, double y) {
    plot_spot(plot, "row", flag_in(row, "positive") ? "positive" : "negative", number_in(row, "x"),
              y);
}

/* With a line wherever the verdict turns. */
static void draw_sigmoid(const Plot *plot, Tree curve, double fence) {
    const double *x = numbers_in(curve, "x"), *z = numbers_in(curve, "logit");
    Line turns = line_new(plot, "guide"), line = line_new(plot, "curve");
    for (int64_t k = 0, named = 0, count = tree_in(curve, "x").count; k < count; k++) {
        line_to(&line, x[k], logistic(z[k]));
        if (k && isfinite(z[k] + z[k - 1]) && (z[k] >= fence) != (z[k - 1] >= fence) &&
            named++ < MOST_TURNS_NAMED) {
            double turn = x[k - 1] + (x[k] - x[k - 1]) * (fence - z[k - 1]) / (z[k] - z[k - 1]);
            line_segment(&turns, turn, 0, turn, 1);
            tree_number(tree_entry(plot->node, "turn"), "at", turn);
        }
    }
    line_lift(&line);
}

static void draw_level_steps(const Plot *plot, const double *logits, int64_t levels) {
    Line line = line_new(plot, "curve");
    for (int k = 0; k < levels; k++) {
        double probability = logistic(logits[2 * (size_t)k]); /* a level has two nodes */
        line_segment(&line, k + 0.1, probability, k + 0.9, probability);
    }
}

static void draw_one_column(Tree *node, Tree sample, double threshold) {
    Axis x = axis_of(tree_in(sample, "axes.0"));
    Plot plot = plot_new(node, x, (Axis){"Probability", AXIS_NUMBER, .range = {-0.09, 1.09}});
    plot_rule(&plot, "guide", x.range.low, threshold, x.range.high, threshold);
    if (x.kind == AXIS_LEVELS)
        draw_level_steps(&plot, numbers_in(sample, "curve.logit"), x.levels.count);
    else draw_sigmoid(&plot, tree_in(sample, "curve"), logit(threshold));
    Tree rows = tree_in(sample, "rows");
    for (int64_t k = 0; k < rows.count; k++) {
        Tree row = tree_child(rows, k);
        double beyond = 0.02 + 0.055 * number_in(row, "y");
        draw_row(&plot, row, flag_in(row, "positive") ? 1 + beyond : -beyond);
    }
}

static bool is_shown(double contour, int steepness) {
    long shade = lrint(2 * log2(contour / log(3))) + steepness;
    return shade >= 0 && shade % 2 == 0 && shade / 2 < SHADES;
}

static void draw_shades(const Plot *plot, Tree map, double sign) {
    Tree contours = tree_in(map, "contours");
    for (int64_t k = 0; k < contours.count; k++) {
        double contour = tree_child(contours, k).number;
        Line shade = line_new(plot, sign > 0 ? "shade positive" : "shade negative");
        contour_draw(&shade, map, sign, contour, true);
        tree_flag(shade.node, "hidden", !is_shown(contour, 0));
        Tree *shown = tree_list(shade.node, "shown");
        for (int steepness = FLATTEST; steepness <= STEEPEST; steepness++)
            tree_text(shown, NULL, is_shown(contour, steepness) ? "inline" : "none");
    }
}

/* The slider's stops, and the probabilities at which the shades change. */
static void add_scales(Tree *node, double centre) {
    Tree *stops = tree_list(node, "stops");
    for (int steepness = FLATTEST; steepness <= STEEPEST; steepness++)
        tree_number(stops, NULL, exp2(steepness / 2.0));
    tree_number(node, "last", STEEPEST - FLATTEST);
    tree_number(node, "chosen", -FLATTEST);
    for (int k = 0; k < 2 * SHADES; k++) {
        double distance = k < SHADES ? -exp2(SHADES - 1 - k) : exp2(k - SHADES);
        double edge = logistic(centre + log(3) * distance);
        tree_text(tree_entry(node, "edge"), "at",
                  figure_probability(edge, edge < 0.1 ? 1 : 2).text);
    }
}

static void draw_map(Tree *node, Tree sample, double threshold) {
    Tree map = tree_in(sample, "map"), rows = tree_in(sample, "rows");
    Plot plot =
        plot_new(node, axis_of(tree_in(sample, "axes.0")), axis_of(tree_in(sample, "axes.1")));
    draw_shades(&plot, map, 1);
    draw_shades(&plot, map, -1);
    Line boundary = line_new(&plot, "boundary");
    contour_draw(&boundary, map, 1, logit(threshold) - number_in(map, "centre"), false);
    tree_flag(node, "has_boundary", boundary.length);
    int wrong = 0;
    for (int64_t k = 0; k < rows.count; k++) {
        Tree row = tree_child(rows, k);
        draw_row(&plot, row, number_in(row, "y"));
        if (flag_in(row, "wrong"))
            plot_spot(&plot, "ring", NULL, number_in(row, "x"), number_in(row, "y"));
        wrong += flag_in(row, "wrong");
    }
    tree_number(node, "wrong", wrong);
    add_scales(node, number_in(map, "centre"));
}

void draw_sample(Tree *page, Tree sample, double threshold) {
    if (tree_in(sample, "curve").type)
        draw_one_column(tree_object(page, "s_curve"), sample, threshold);
    if (tree_in(sample, "map").type) draw_map(tree_object(page, "shaded_map"), sample, threshold);
}
