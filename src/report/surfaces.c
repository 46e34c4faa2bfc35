/* Each pair as a heat map: a cell for each knot or level of one column, with each of the other. */
#include "report/page.h"

enum { DEPTHS = 5, MOST_KNOT_LABELS = 9, MOST_LEVEL_LABELS = 18 };

/* The odds ratios at which a cell gets darker, alike in every map. */
static const double SEAMS[DEPTHS] = {1.1, 1.3, 2, 4, 10};
static const char *const STYLES[2 * DEPTHS + 1] = {
    "heat negative d5", "heat negative d4", "heat negative d3", "heat negative d2",
    "heat negative d1", "heat even",        "heat positive d1", "heat positive d2",
    "heat positive d3", "heat positive d4", "heat positive d5"};

static int depth_of(double log_ratio) {
    int depth = 0;
    while (depth < DEPTHS && fabs(log_ratio) >= log(SEAMS[depth])) depth++;
    return log_ratio < 0 ? -depth : depth;
}

/* Knots are drawn evenly, so an axis is near to one of quantiles. */
static Axis axis_of(Arena *arena, Tree axis) {
    const double *knots = numbers_in(axis, "knots");
    Tree given = tree_in(axis, knots ? "knots" : "levels"),
         labels = {.type = TREE_LIST, .arena = arena};
    int64_t stride = (given.count - 2) / ((knots ? MOST_KNOT_LABELS : MOST_LEVEL_LABELS) - 1) + 1;
    int digits =
        knots ? 3 + (int)fmax(log10(fabs(knots[0]) / (knots[given.count - 1] - knots[0])) + 0.5, 0)
              : 0;
    for (int64_t k = 0; k < given.count; k++)
        tree_text(&labels, NULL,
                  k % stride ? NULL
                  : knots    ? figure(knots[k], digits < 15 ? digits : 15).text
                             : tree_child(given, k).text);
    return (Axis){text_in(axis, "column"), AXIS_LEVELS, {0, (double)given.count}, labels};
}

static void draw_map(Tree *node, Tree map, double rows) {
    Axis up = axis_of(node->arena, tree_in(map, "axes.0")),
         across = axis_of(node->arena, tree_in(map, "axes.1"));
    const double *values = numbers_in(map, "log_ratio"), *shares = numbers_in(map, "shares");
    int columns = (int)across.range.high, count = (int)tree_in(map, "log_ratio").count;
    Plot plot = plot_new(node, across, up);
    tree_text(node, "column", text_in(map, "column"));
    for (int depth = -DEPTHS; depth <= DEPTHS; depth++) {
        Line cells = {0};
        for (int j = 0; j < count; j++) {
            if (depth_of(values[j]) != depth || (shares && shares[j] * rows < 0.01)) continue;
            int row = j / columns, column = j % columns;
            if (!cells.plot) cells = line_new(&plot, STYLES[depth + DEPTHS]);
            line_box(&cells, column, row, column + 1, row + 1);
        }
    }
}

void draw_surfaces(Tree *page, Tree maps, double rows) {
    for (int64_t k = 0; k < maps.count; k++)
        draw_map(tree_entry(page, "heat_maps"), tree_child(maps, k), rows);
}
