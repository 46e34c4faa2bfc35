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

static void set_share(double events, double rows, double critical, double *share, double *low,
                      double *high) {
    ShareInterval interval = wilson_interval(events, rows, critical);
    *share = events / rows, *low = interval.low, *high = interval.high;
}

Evaluation measure_counts(odds_counts counts, double level) {
    double positives = counts.tp + counts.fn, negatives = counts.fp + counts.tn;
    double rows = positives + negatives, flagged = counts.tp + counts.fp;
    Evaluation all = {
        .rows = rows,
        .positives = positives,
        .tp = counts.tp,
        .fn = counts.fn,
        .fp = counts.fp,
        .tn = counts.tn,
        .accuracy = (counts.tp + counts.tn) / rows,
        .baseline_accuracy = fmax(positives, negatives) / rows,
        .f1 = 2 * counts.tp / (positives + flagged),
        .mcc = matthews(counts),
        .line = {NAN, NAN, NAN},
    };
    double q = normal_critical(level);
    set_share(counts.tp, positives, q, &all.recall, &all.recall_ci_low, &all.recall_ci_high);
    set_share(counts.tp, flagged, q, &all.precision, &all.precision_ci_low, &all.precision_ci_high);
    set_share(counts.tn, negatives, q, &all.specificity, &all.specificity_ci_low,
              &all.specificity_ci_high);
    set_share(counts.tn, counts.tn + counts.fn, q, &all.npv, &all.npv_ci_low, &all.npv_ci_high);
    set_share(flagged, rows, q, &all.flagged, &all.flagged_ci_low, &all.flagged_ci_high);

    all.threshold = all.average_precision = all.ks = NAN;
    all.auc = all.auc_ci_low = all.auc_ci_high = all.auc_within_folds = all.auc_error = NAN;
    all.log_loss = all.baseline_log_loss = all.brier = all.mean_probability = NAN;
    all.calibration_slope = all.calibration_slope_ci_low = all.calibration_slope_ci_high = NAN;
    all.calibration_intercept = NAN;
    all.calibration_intercept_ci_low = all.calibration_intercept_ci_high = NAN;
    all.observed_expected = all.observed_expected_ci_low = all.observed_expected_ci_high = NAN;
    all.balanced_accuracy = all.macro_f1 = NAN;
    return all;
}

void set_observed_expected(Evaluation *evaluation, ShareInterval rate) {
    double expected = evaluation->mean_probability > 0 ? evaluation->mean_probability : (double)NAN;
    evaluation->observed_expected = evaluation->positives / evaluation->rows / expected;
    evaluation->observed_expected_ci_low = rate.low / expected;
    evaluation->observed_expected_ci_high = rate.high / expected;
}
