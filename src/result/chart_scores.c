/* The measured scores across every threshold: the counts, the ROC, precision-recall, gains and
 * decision curves, each class's histogram, and the calibration curve. */
#include "measure/threshold_curve.h"
#include "result/charts.h"

SHAPE(COUNTS, Evaluation, FIELD(Evaluation, threshold), FIELD(Evaluation, tp),
      FIELD(Evaluation, fn), FIELD(Evaluation, fp), FIELD(Evaluation, tn),
      FIELD(Evaluation, recall), FIELD(Evaluation, precision), FIELD(Evaluation, specificity),
      FIELD(Evaluation, npv), FIELD(Evaluation, accuracy), FIELD(Evaluation, f1),
      FIELD(Evaluation, mcc));

SHAPE(CURVE_POINT, CurvePoint, FIELD(CurvePoint, recall), FIELD(CurvePoint, precision),
      FIELD_AS("false_positive_rate", CurvePoint, alarm_rate), FIELD(CurvePoint, flagged));

typedef struct {
    double false_positive_rate, flagged, net_benefit, net_benefit_of_all;
} Rates;

SHAPE(RATES, Rates, FIELD(Rates, false_positive_rate), FIELD(Rates, flagged),
      FIELD(Rates, net_benefit), FIELD(Rates, net_benefit_of_all));

static Rates rates_at(const ThresholdRow *stop, bool probabilities) {
    NetBenefit benefit = net_benefit_at(probabilities ? stop->threshold : (double)NAN,
                                        (odds_counts){stop->tp, stop->fn, stop->fp, stop->tn});
    return (Rates){stop->fp / (stop->fp + stop->tn),
                   (stop->tp + stop->fp) / (stop->tp + stop->fn + stop->fp + stop->tn),
                   benefit.net_benefit, benefit.net_benefit_of_all};
}

static void add_stops(Arena *scratch, const MeasureSpec *spec, const ThresholdCurve *curve,
                      const Scores *scores, Tree *node) {
    Evaluation *counts = NEW(scratch, Evaluation, curve->stop_count);
    Rates *rates = NEW(scratch, Rates, curve->stop_count);
    double *rounded = NEW(scratch, double, curve->stop_count);
    if (!counts || !rates || !rounded) return;
    for (int64_t k = 0; k < curve->stop_count; k++) {
        const ThresholdRow *stop = &curve->stops[k];
        counts[k] =
            measure_counts((odds_counts){stop->tp, stop->fn, stop->fp, stop->tn}, spec->level);
        counts[k].threshold = stop->threshold;
        rounded[k] = shown_threshold(k == curve->chosen ? scores : NULL, stop->threshold);
        rates[k] = rates_at(stop, curve->probabilities);
    }
    tree_columns(node, &COUNTS, counts, curve->stop_count);
    tree_columns(node, &RATES, rates, curve->stop_count);
    tree_numbers(node, "rounded", rounded, curve->stop_count);
    tree_number(node, "chosen", (double)curve->chosen);
    bool has_costs = spec->threshold.kind == RULE_COST;
    tree_number(node, "miss_cost", has_costs ? spec->threshold.value : 1);
    tree_number(node, "alarm_cost", has_costs ? spec->threshold.alarm_cost : 1);
}

static void add_histogram(const ThresholdCurve *curve, Tree *node) {
    const Spread *spread = &curve->spread;
    tree_text(node, "scale",
              spread->in_logits      ? "logit"
              : curve->probabilities ? "probability"
                                     : "score");
    tree_number(node, "low", spread->low);
    tree_number(node, "high", spread->high);
    tree_numbers(node, "positives", spread->shares[POSITIVE], SCORE_BARS);
    tree_numbers(node, "negatives", spread->shares[NEGATIVE], SCORE_BARS);
}

odds_status chart_scores(Job *job, const MeasureSpec *spec, const ChartSource *source,
                         Tree *charts) {
    Arena mark = job->scratch;
    ThresholdCurve curve;
    TRY(measure_threshold_curve(job, spec, source->scores, source->threshold, &curve));
    if (!curve.stop_count) return ODDS_OK;
    add_stops(&job->scratch, spec, &curve, source->scores, tree_object(charts, "thresholds"));
    add_histogram(&curve, tree_object(charts, "histogram"));
    if (curve.curve_count)
        tree_columns(tree_object(charts, "curves"), &CURVE_POINT, curve.curve, curve.curve_count);
    if (curve.calibration_count)
        tree_records(
            charts, "calibration", &CALIBRATION_BIN,
            COPY(charts->arena, CalibrationBin, curve.calibration, curve.calibration_count),
            curve.calibration_count);
    CHECK_MEMORY(job, &job->scratch);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
