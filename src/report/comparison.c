/* The page of two models: their curves, one over the other. */
#include "report/page.h"

static const char *const STYLES[] = {"curve first", "curve second"};

static void overlay(Tree *page, Tree rivals, const char *name, Axis x, Axis y, const char *across,
                    const char *up) {
    if (!tree_in(tree_child(rivals, 0), "curves").type ||
        !numbers_in(tree_in(tree_child(rivals, 0), "curves"), up))
        return;
    Plot plot = plot_new(tree_object(page, name), x, y);
    bool roc = strcmp(up, "recall") == 0;
    if (roc) plot_rule(&plot, "guide", 0, 0, 1, 1);
    for (int k = 0; k < 2; k++)
        trace_curve(&plot, STYLES[k], tree_in(tree_child(rivals, k), "curves"), across, up, !roc);
}

static Tree list_of(Tree result, int model, const char *key) {
    return tree_in(tree_in(tree_child(tree_in(result, "models"), model), "evaluation"), key);
}

static void overlay_calibration(Tree *page, Tree result) {
    double top = 0;
    for (int k = 0; k < 2; k++)
        top = fmax(top, smooth_calibration_top(list_of(result, k, "calibration_curve")));
    if (top == 0) return;
    double step = round_step(top / 6);
    Axis x = {"Predicted probability", AXIS_PERCENT,
              .range = {0, fmin(1, step * ceil(top / step))}},
         y = x;
    y.label = "Observed proportion";
    Plot plot = plot_new(tree_object(page, "both_calibrations"), x, y);
    plot_rule(&plot, "guide", 0, 0, x.range.high, y.range.high);
    for (int k = 0; k < 2; k++)
        draw_smooth_calibration(&plot, &x, list_of(result, k, "calibration_curve"),
                                k ? "band second" : "band first", STYLES[k]);
}

static void overlay_benefit(Tree *page, Tree rivals, double base_rate) {
    Tree stops[2];
    double reach = 0;
    for (int k = 0; k < 2; k++) {
        stops[k] = tree_in(tree_child(rivals, k), "thresholds");
        if (!has_net_benefit(stops[k])) return;
        reach = fmax(reach, useful_thresholds(stops[k], base_rate));
    }
    Plot plot = decision_plot(tree_object(page, "both_benefits"), reach, base_rate);
    for (int k = 0; k < 2; k++) trace_benefit(&plot, STYLES[k], stops[k]);
}

void draw_comparison(Tree *page, Tree result) {
    Tree rivals = tree_in(result, "charts.rivals"), first = tree_in(result, "models.0.evaluation");
    if (!rivals.count) return;
    tree_add(page, "first", tree_in(result, "models.0"));
    tree_add(page, "second", tree_in(result, "models.1"));
    tree_flag(page, "second_ranks_better", number_in(result, "difference.auc_ci_low") > 0);
    tree_flag(page, "first_ranks_better", number_in(result, "difference.auc_ci_high") < 0);
    Axis rate = {"1 − specificity", AXIS_PERCENT, .range = {0, 1}}, recall = rate, precision = rate;
    recall.label = "Sensitivity (recall)", precision.label = "Precision (PPV)";
    overlay(page, rivals, "both_rocs", rate, recall, "false_positive_rate", "recall");
    overlay(page, rivals, "both_precisions", recall, precision, "recall", "precision");
    overlay_calibration(page, result);
    overlay_benefit(page, rivals, number_in(first, "positives") / number_in(first, "rows"));
}
