/* The figures of the confusion matrix. An empty margin gives 0 / 0, which is the NaN of
 * "undefined". */
#include "measure/figures.h"

ShareInterval wilson_interval(double events, double rows, double critical) {
    if (!(rows > 0)) return (ShareInterval){NAN, NAN};
    double prior = critical * critical;
    double centre = (events + prior / 2) / (rows + prior);
    double half_width =
        critical * sqrt(events / rows * (rows - events) + prior / 4) / (rows + prior);
    return (ShareInterval){events > 0 ? fmax(centre - half_width, 0) : 0,
                           events < rows ? fmin(centre + half_width, 1) : 1};
}

/* (tp·tn - fp·fn) / √(the product of the four margins), in shares so that nothing overflows. */
static double matthews(odds_counts counts) {
    double positives = counts.tp + counts.fn, negatives = counts.fp + counts.tn;
    double flagged = counts.tp + counts.fp, passed = counts.fn + counts.tn;
    double right = (counts.tp / positives) * (counts.tn / negatives);
    double wrong = (counts.fn / positives) * (counts.fp / negatives);
    return sqrt(right * (counts.tp / flagged) * (counts.tn / passed)) -
           sqrt(wrong * (counts.fp / flagged) * (counts.fn / passed));
}

Evaluation measure_counts(odds_counts counts, double level) {
    double positives = counts.tp + counts.fn, negatives = counts.fp + counts.tn;
    double rows = positives + negatives, flagged = counts.tp + counts.fp;
    double critical = normal_critical(level);
    ShareInterval recall = wilson_interval(counts.tp, positives, critical);
    ShareInterval precision = wilson_interval(counts.tp, flagged, critical);
    return (Evaluation){
        .rows = rows,
        .positives = positives,
        .threshold = NAN,
        .tp = counts.tp,
        .fn = counts.fn,
        .fp = counts.fp,
        .tn = counts.tn,
        .accuracy = (counts.tp + counts.tn) / rows,
        .baseline_accuracy = fmax(positives, negatives) / rows,
        .specificity = counts.tn / negatives,
        .f1 = 2 * counts.tp / (positives + flagged),
        .mcc = matthews(counts),
        .recall = counts.tp / positives,
        .recall_ci_low = recall.low,
        .recall_ci_high = recall.high,
        .precision = counts.tp / flagged,
        .precision_ci_low = precision.low,
        .precision_ci_high = precision.high,
        .auc = NAN,
        .auc_within_folds = NAN,
        .auc_error = NAN,
        .auc_ci_low = NAN,
        .auc_ci_high = NAN,
        .average_precision = NAN,
        .ks = NAN,
        .log_loss = NAN,
        .baseline_log_loss = NAN,
        .brier = NAN,
        .calibration_slope = NAN,
        .calibration_intercept = NAN,
    };
}
