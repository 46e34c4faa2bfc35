/* The page of three or more classes: the confusion matrix, and each class's charts. */
#include "report/page.h"

/* Classes up to which the matrix has headings across, has counts in its cells, and is drawn; and up
 * to which every class's charts start open. */
enum { MOST_ROOMY = 10, MOST_NUMBERED = 30, MOST_IN_MATRIX = 100, MOST_OPEN = 6 };

/* The square root keeps a few stray rows in sight. */
static void draw_cell(Tree *cell, double rows, Tree real, Tree called, bool right) {
    double share = rows / number_in(real, "rows");
    tree_number(cell, "count", rows);
    if (rows == 0) return;
    tree_text(cell, "called", text_in(called, "class"));
    tree_text(cell, "style", right ? "hit" : "miss");
    tree_number(cell, "share", share);
    tree_number(cell, "depth", 0.12 + 0.88 * sqrt(share));
}

static void draw_matrix(Tree *page, Tree evaluation) {
    Tree figures = tree_in(evaluation, "per_class"), confusion = tree_in(evaluation, "confusion");
    if (!figures.count || figures.count > MOST_IN_MATRIX) return;
    Tree *matrix = tree_object(page, "matrix");
    bool roomy = figures.count <= MOST_ROOMY, numbered = figures.count <= MOST_NUMBERED,
         long_names = false;
    for (int64_t k = 0; k < figures.count && !roomy; k++) {
        Tree own = tree_child(figures, k);
        long_names |= strlen(text_in(own, "class")) > (numbered ? 3 : 1);
        numbered &= strlen(figure_count(number_in(own, "rows")).text) <= strlen("9,999");
    }
    tree_text(matrix, "size", roomy ? "roomy" : numbered ? "close" : "dense");
    tree_number(matrix, "across", (double)figures.count);
    tree_flag(matrix, "numbered", numbered);
    tree_flag(matrix, "turned", long_names);
    for (int64_t k = 0; k < figures.count; k++) {
        Tree real = tree_child(figures, k), counts = tree_child(confusion, k);
        Tree *line = tree_entry(matrix, "real");
        tree_text(line, "class", text_in(real, "class"));
        Tree *cells = tree_list(line, "cells");
        for (int64_t j = 0; j < figures.count; j++)
            draw_cell(tree_object(cells, NULL), tree_child(counts, j).number, real,
                      tree_child(figures, j), j == k);
    }
}

static void draw_roc(Tree *node, Tree roc) {
    if (!roc.type) return;
    Plot plot = plot_new(tree_object(node, "roc_curve"),
                         (Axis){"False positive rate", AXIS_PERCENT, .range = {0, 1}},
                         (Axis){"Caught (recall)", AXIS_PERCENT, .range = {0, 1}});
    plot_rule(&plot, "guide", 0, 0, 1, 1);
    const double *x = numbers_in(roc, "false_positive_rate"), *y = numbers_in(roc, "recall");
    Line line = line_new(&plot, "curve");
    for (int64_t k = 0, count = tree_in(roc, "recall").count; k < count; k++)
        line_to(&line, x[k], y[k]);
    line_to(&line, 1, 1);
    line_lift(&line);
}

void draw_classes(Tree *page, Tree result) {
    Tree evaluation = tree_in(result, "evaluation"), figures = tree_in(evaluation, "per_class");
    Tree curves = tree_in(result, "charts.class_curves"),
         ratios = tree_in(result, "charts.by_class");
    int64_t classes = tree_in(result, "classes").count;
    tree_number(page, "class_count", (double)classes);
    tree_flag(page, "open", classes <= MOST_OPEN);
    tree_flag(page, "ordinal", span_is(span_of(text_in(result, "family")), "ordinal"));
    draw_matrix(page, evaluation);
    for (int64_t k = 0; k < figures.count; k++) {
        Tree *own = tree_entry(page, "each_class"), charts = tree_child(curves, k);
        Tree figure = tree_child(figures, k);
        for (int64_t j = 0; j < figure.count; j++) {
            Tree field = tree_child(figure, j);
            tree_add(own, field.key, field);
        }
        tree_flag(own, "charted", k < curves.count);
        draw_roc(own, tree_in(charts, "roc"));
        draw_calibration(own, tree_in(charts, "calibration"), (Tree){0});
    }
    for (int64_t k = 0; k < ratios.count; k++) {
        Tree *own = tree_entry(page, "forests"), entry = tree_child(ratios, k);
        tree_text(own, "class", text_in(entry, "class"));
        draw_forest(own, tree_in(entry, "odds_ratios"));
    }
    tree_number(page, "forests_left_out", (double)(classes - 1 - ratios.count));
}
