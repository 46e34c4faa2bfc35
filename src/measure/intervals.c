/* The AUC's interval where its variance is 0, and those of out-of-fold figures. */
#include "measure/figures.h"

/* Simulation asks for this share more than the plain variances where a strong model has few rows.
 */
static const double LEAST_EXCESS = 0.2;

/* The variance of Hanley and McNeil (1982) at a true AUC, made symmetric by Newcombe (2006). */
static double usual_variance(double auc, double positives, double negatives) {
    double others = fmax((positives + negatives) / 2 - 1, 0);
    return auc * (1 - auc) * (1 + others * ((1 - auc) / (2 - auc) + auc / (1 + auc))) / positives /
           negatives;
}

/* The true AUC, toward `limit`, that is `critical` of its own errors from the one observed. */
static double score_bound(double auc, double limit, const AucSpread *spread, double critical) {
    double inside = auc;
    for (int halvings = 0; halvings < 60; halvings++) {
        double middle = (inside + limit) / 2;
        double error = sqrt(usual_variance(middle, spread->positives, spread->negatives));
        *(fabs(middle - auc) <= critical * error ? &inside : &limit) = middle;
    }
    return inside;
}

void set_auc_interval(Evaluation *evaluation, double critical) {
    const AucSpread *spread = &evaluation->spread;
    double auc = evaluation->auc, half_width = critical * sqrt(spread->variance);
    bool flat = auc - half_width == auc + half_width;
    evaluation->auc_ci_low =
        flat ? score_bound(auc, 0, spread, critical) : fmax(auc - half_width, 0);
    evaluation->auc_ci_high =
        flat ? score_bound(auc, 1, spread, critical) : fmin(auc + half_width, 1);
}

/* Multiplies the variance behind a Wilson interval, which is symmetric in logits. */
static void widen_share(double share, double factor, double *low, double *high) {
    if (share == 0) *high = logistic(logit(*high) + log(factor));
    if (share == 1) *low = logistic(logit(*low) - log(factor));
    if (!(share > 0 && share < 1)) return;
    double half_width = (logit(*high) - logit(*low)) / 2 * sqrt(factor);
    *low = logistic(logit(share) - half_width);
    *high = logistic(logit(share) + half_width);
}

static void widen(double value, double factor, double *low, double *high) {
    *low = value - factor * (value - *low);
    *high = value + factor * (*high - value);
}

void widen_calibration(Evaluation *evaluation, double of_slope, double of_curve) {
    widen(evaluation->calibration_slope, of_slope, &evaluation->calibration_slope_ci_low,
          &evaluation->calibration_slope_ci_high);
    for (int64_t k = 0; k < evaluation->calibration_curve_count; k++) {
        SmoothRate *point = &evaluation->calibration_curve[k];
        double rate = logit(point->observed_rate), low = logit(point->ci_low),
               high = logit(point->ci_high);
        if (!isfinite(rate)) continue;
        widen(rate, of_curve, &low, &high);
        point->ci_low = logistic(low), point->ci_high = logistic(high);
    }
}

/* docs/maths.md derives this, under "Intervals of the figures". */
void measure_allow_for_fitting(Evaluation *evaluation, double level, Overfitting fitting) {
    const AucSpread *spread = &evaluation->spread;
    double factor = 1 + (LEAST_EXCESS + fitting.noise) * fitting.tested;
    widen_share(evaluation->recall, factor, &evaluation->recall_ci_low,
                &evaluation->recall_ci_high);
    widen_share(evaluation->precision, factor, &evaluation->precision_ci_low,
                &evaluation->precision_ci_high);
    widen_share(evaluation->specificity, factor, &evaluation->specificity_ci_low,
                &evaluation->specificity_ci_high);
    widen_share(evaluation->npv, factor, &evaluation->npv_ci_low, &evaluation->npv_ci_high);
    widen_share(evaluation->flagged, factor, &evaluation->flagged_ci_low,
                &evaluation->flagged_ci_high);
    widen_calibration(evaluation, sqrt(factor), sqrt(factor));
    if (isnan(evaluation->auc_ci_low)) return;
    double auc = evaluation->auc, low = fmin(auc, evaluation->auc_within_folds);
    double high = fmax(auc, evaluation->auc_within_folds);
    double critical =
        student_critical(level,
                         fmin(spread->units - 1, 2 * fmin(spread->positives, spread->negatives))) *
        sqrt(factor);
    double error = sqrt(spread->variance) / (auc * (1 - auc));
    if (!(error > 1e-12 && isfinite(error))) {
        evaluation->auc_ci_low = score_bound(low, 0, spread, critical);
        evaluation->auc_ci_high = score_bound(high, 1, spread, critical);
        return;
    }
    /* Each fold may rank perfectly where the pool does not; that proves no AUC of 1. */
    double bottom = logit(low > 0 ? low : auc), top = logit(high < 1 ? high : auc);
    if (top > 0) top *= sqrt(1 + fitting.noise * (1 / fitting.trained - 1));
    evaluation->auc_ci_low = logistic(bottom - critical * error);
    evaluation->auc_ci_high = logistic(top + critical * error);
}

odds_status measure_pairs(Job *job, const Scores *scores, Pairs *pairs) {
    double auc, positives = 0, negatives = 0;
    TRY(measure_auc(job, scores, &auc));
    if (isnan(auc)) return ODDS_OK;
    for (int64_t row = 0; row < scores->count; row++) {
        RowWeight weight = row_weight(scores, row);
        positives += weight.of[POSITIVE];
        negatives += weight.of[NEGATIVE];
    }
    pairs->all += (long double)positives * negatives;
    pairs->ordered += (long double)positives * negatives * auc;
    return ODDS_OK;
}
