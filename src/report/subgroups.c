/* Subgroups and periods: a forest plot for each of a few figures. */
#include <stdio.h>

#include "report/page.h"

enum { MOST_IN_FOREST = 40, MOST_IN_TABLE = 200 };

typedef struct {
    const char *key, *label;
    AxisKind kind;
} Figure;

static const Figure OF_TWO[] = {{"auc", "AUC (c-statistic)", AXIS_NUMBER},
                                {"observed_expected", "Observed / expected", AXIS_LOG},
                                {"calibration_slope", "Calibration slope", AXIS_NUMBER},
                                {"flagged", "Share flagged", AXIS_PERCENT},
                                {"recall", "Sensitivity", AXIS_PERCENT},
                                {"specificity", "Specificity", AXIS_PERCENT},
                                {0}};
static const Figure OF_CLASSES[] = {
    {"accuracy", "Accuracy", AXIS_PERCENT}, {"auc", "Mean AUC", AXIS_NUMBER}, {0}};

static double placed(const Figure *figure, Tree owner, const char *suffix) {
    char path[80];
    (void)snprintf(path, sizeof path, "evaluation.%s%s", figure->key, suffix);
    return figure->kind == AXIS_LOG ? log(number_in(owner, path)) : number_in(owner, path);
}

/* A very wide interval runs off the end. */
static Range figure_range(const Figure *figure, Tree result, Tree groups, int64_t count) {
    Range values = {NAN, NAN}, bounds = {NAN, NAN};
    for (int64_t k = 0; k < count; k++) {
        range_include(&values, placed(figure, tree_child(groups, k), ""));
        range_include(&bounds, placed(figure, tree_child(groups, k), "_ci_low"));
        range_include(&bounds, placed(figure, tree_child(groups, k), "_ci_high"));
    }
    if (isnan(values.low)) return values;
    range_include(&values, placed(figure, result, ""));
    range_include(&values, fmax(fmin(bounds.low, values.low), values.low - 1));
    range_include(&values, fmin(fmax(bounds.high, values.high), values.high + 1));
    values = range_padded(values, 0.05);
    return figure->kind == AXIS_PERCENT ? (Range){fmax(values.low, 0), fmin(values.high, 1)}
                                        : values;
}

static void draw_figure(Tree *section, const Figure *figure, Tree result, Tree groups, Tree names) {
    Range range = figure_range(figure, result, groups, names.count);
    if (isnan(range.low)) return;
    double rows = (double)names.count, whole = placed(figure, result, "");
    Plot plot = plot_new(tree_entry(section, "forests"),
                         (Axis){figure->label, figure->kind, .range = range},
                         (Axis){text_in(*section, "column"), AXIS_LEVELS, {rows, 0}, names});
    tree_text(plot.node, "key", figure->key);
    tree_number(plot.node, "lines", rows);
    plot_rule(&plot, "guide", whole, 0, whole, rows);
    for (int64_t k = 0; k < names.count; k++) {
        Tree group = tree_child(groups, k);
        double y = (double)k + 0.5, x = placed(figure, group, "");
        if (!isfinite(x)) continue;
        plot_rule(&plot, "whisker", placed(figure, group, "_ci_low"), y,
                  placed(figure, group, "_ci_high"), y);
        plot_spot(&plot, "dot", "estimate", x, y);
    }
}

void draw_subgroups(Tree *page, Tree result, bool periods) {
    Tree groups = tree_in(result, periods ? "periods" : "groups");
    if (!groups.count) return;
    Tree *section = tree_entry(page, "subgroups");
    tree_flag(section, "of_periods", periods);
    tree_text(section, "column", text_in(result, periods ? "time" : "by"));
    tree_number(section, "left_out", fmax((double)groups.count - MOST_IN_TABLE, 0));
    tree_number(section, "undrawn", fmax((double)groups.count - MOST_IN_FOREST, 0));
    Tree *names = tree_list(section, "names");
    for (int64_t k = 0; k < groups.count && k < MOST_IN_TABLE; k++) {
        Tree group = tree_child(groups, k);
        Tree *line = tree_entry(section, "table");
        tree_merge(line, tree_in(group, "evaluation"));
        tree_text(line, "group", text_in(group, "group"));
        if (k < MOST_IN_FOREST) tree_text(names, NULL, text_in(group, "group"));
    }
    tree_list(section, "forests");
    const Figure *figures = tree_in(result, "evaluation.per_class").count ? OF_CLASSES : OF_TWO;
    for (const Figure *figure = figures; figure->key && !(periods && figure == figures + 2);
         figure++)
        draw_figure(section, figure, result, groups, *names);
}
