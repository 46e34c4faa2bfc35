#include "result/evaluation.h"

#include "result/charts.h"
#include "result/classes.h"

SHAPE(EVALUATION, Evaluation, FIELD(Evaluation, method), FIELD(Evaluation, rows),
      FIELD(Evaluation, positives), FIELD(Evaluation, threshold), FIELD(Evaluation, tp),
      FIELD(Evaluation, fn), FIELD(Evaluation, fp), FIELD(Evaluation, tn),
      FIELD(Evaluation, accuracy), FIELD(Evaluation, baseline_accuracy), FIELD(Evaluation, recall),
      FIELD(Evaluation, recall_ci_low), FIELD(Evaluation, recall_ci_high),
      FIELD(Evaluation, precision), FIELD(Evaluation, precision_ci_low),
      FIELD(Evaluation, precision_ci_high), FIELD(Evaluation, specificity), FIELD(Evaluation, f1),
      FIELD(Evaluation, mcc), FIELD(Evaluation, auc), FIELD(Evaluation, auc_ci_low),
      FIELD(Evaluation, auc_ci_high), FIELD(Evaluation, auc_within_folds),
      FIELD(Evaluation, auc_error), FIELD(Evaluation, average_precision), FIELD(Evaluation, ks),
      FIELD(Evaluation, log_loss), FIELD(Evaluation, baseline_log_loss), FIELD(Evaluation, brier),
      FIELD(Evaluation, calibration_slope), FIELD(Evaluation, calibration_intercept),
      FIELD(Evaluation, calibration_slope_ci_low), FIELD(Evaluation, calibration_slope_ci_high),
      FIELD(Evaluation, calibration_intercept_ci_low),
      FIELD(Evaluation, calibration_intercept_ci_high), FIELD(Evaluation, observed_expected),
      FIELD(Evaluation, observed_expected_ci_low), FIELD(Evaluation, observed_expected_ci_high),
      FIELD(Evaluation, specificity_ci_low), FIELD(Evaluation, specificity_ci_high),
      FIELD(Evaluation, npv), FIELD(Evaluation, npv_ci_low), FIELD(Evaluation, npv_ci_high),
      FIELD(Evaluation, flagged), FIELD(Evaluation, flagged_ci_low),
      FIELD(Evaluation, flagged_ci_high));

SHAPE(THRESHOLD_ROW, ThresholdRow, FIELD(ThresholdRow, threshold), FIELD(ThresholdRow, tp),
      FIELD(ThresholdRow, fn), FIELD(ThresholdRow, fp), FIELD(ThresholdRow, tn),
      FIELD(ThresholdRow, recall), FIELD(ThresholdRow, precision));

SHAPE(NET_BENEFIT, NetBenefit, FIELD(NetBenefit, threshold), FIELD(NetBenefit, net_benefit),
      FIELD(NetBenefit, net_benefit_of_all));

SHAPE(GAIN, Gain, FIELD(Gain, decile), FIELD(Gain, high), FIELD(Gain, low), FIELD(Gain, rows),
      FIELD(Gain, positives), FIELD(Gain, rate), FIELD(Gain, captured), FIELD(Gain, lift),
      FIELD(Gain, ks), FIELD(Gain, low_points), FIELD(Gain, high_points));
SHAPE(SMOOTH_RATE, SmoothRate, FIELD(SmoothRate, probability), FIELD(SmoothRate, observed_rate),
      FIELD(SmoothRate, ci_low), FIELD(SmoothRate, ci_high));

SHAPE(REPEATED, RepeatedFigure, FIELD(RepeatedFigure, figure), FIELD(RepeatedFigure, mean),
      FIELD(RepeatedFigure, low), FIELD(RepeatedFigure, high));

SHAPE(CORRECTED, Corrected, FIELD(Corrected, apparent), FIELD(Corrected, optimism),
      FIELD(Corrected, corrected));

// clang-format off
#define DIFFERENCE(name)                                                                           \
    {#name, TREE_NUMBER, offsetof(Differences, name) + offsetof(Difference, value)},                                       \
    {#name "_ci_low", TREE_NUMBER, offsetof(Differences, name) + offsetof(Difference, ci_low)},                            \
    {#name "_ci_high", TREE_NUMBER, offsetof(Differences, name) + offsetof(Difference, ci_high)},                          \
    {#name "_p_value", TREE_NUMBER, offsetof(Differences, name) + offsetof(Difference, p_value)}
// clang-format on

SHAPE(DIFFERENCES, Differences, DIFFERENCE(auc), DIFFERENCE(log_loss), DIFFERENCE(brier),
      DIFFERENCE(accuracy));

void add_evaluation(Tree *parent, const Evaluation *evaluation) {
    Tree *node = tree_object(parent, "evaluation");
    if (evaluation->classes) {
        add_class_evaluation(node, evaluation);
        return;
    }
    tree_fields(node, &EVALUATION, evaluation);
    if (evaluation->matched) tree_number(node, "auc_within_sets", evaluation->auc_within_sets);
    tree_number(node, "gini", 2 * evaluation->auc - 1);
    tree_number(node, "gini_ci_low", 2 * evaluation->auc_ci_low - 1);
    tree_number(node, "gini_ci_high", 2 * evaluation->auc_ci_high - 1);
    tree_records(node, "calibration", &CALIBRATION_BIN, evaluation->calibration,
                 evaluation->calibration_count);
    tree_records(node, "thresholds", &THRESHOLD_ROW, evaluation->thresholds,
                 evaluation->threshold_count);
    tree_records(node, "calibration_curve", &SMOOTH_RATE, evaluation->calibration_curve,
                 evaluation->calibration_curve_count);
    tree_records(node, "net_benefit", &NET_BENEFIT, evaluation->net_benefit,
                 evaluation->net_benefit_count);
    tree_records(node, "gains", &GAIN, evaluation->gains, evaluation->gains ? GAINS : 0);
}

void add_subgroups(Tree *root, const char *key, const char *column_key,
                   const Subgroups *subgroups) {
    if (subgroups->count) tree_text(root, column_key, subgroups->column);
    for (const Subgroup *own = subgroups->items; own && own < subgroups->items + subgroups->count;
         own++) {
        Tree *entry = tree_entry(root, key);
        tree_text(entry, "group", own->group);
        add_evaluation(entry, &own->evaluation);
    }
}

void add_resampling(Tree *root, const Fit *fit) {
    static const char *const KEYS[BRIEF_FIGURES] = {[BRIEF_AUC] = "auc",
                                                    [BRIEF_SLOPE] = "calibration_slope",
                                                    [BRIEF_INTERCEPT] = "calibration_intercept",
                                                    [BRIEF_BRIER] = "brier",
                                                    [BRIEF_LOG_LOSS] = "log_loss"};
    if (fit->repeats.runs > 0) {
        tree_number(root, "repeat_count", fit->repeats.runs);
        tree_records(root, "repeats", &REPEATED, fit->repeats.figures, fit->repeats.count);
    }
    if (!(fit->bootstrap.resamples > 0)) return;
    Tree *node = tree_object(root, "bootstrap");
    tree_number(node, "resamples", fit->bootstrap.resamples);
    for (int k = 0; k < BRIEF_FIGURES; k++)
        tree_fields(tree_object(node, KEYS[k]), &CORRECTED, &fit->bootstrap.figures[k]);
}

void add_differences(Tree *root, const Differences *differences) {
    tree_fields(tree_object(root, "difference"), &DIFFERENCES, differences);
}
