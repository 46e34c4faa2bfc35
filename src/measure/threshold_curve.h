/* Scores across every threshold, in a size that does not grow with the rows: what charts draw. */
#ifndef ODDS_MEASURE_THRESHOLD_CURVE_H
#define ODDS_MEASURE_THRESHOLD_CURVE_H

#include "measure/rows.h"

enum { SCORE_BARS = 48 };

/* A point that lies exactly on the ROC, precision-recall and gains curves. */
typedef struct {
    double recall, alarm_rate, precision, flagged;
} CurvePoint;

/* Each class's shares in equal bars from `low` to `high`. The end bars take what lies beyond. */
typedef struct {
    bool in_logits; /* else on the scale of thresholds */
    double low, high;
    double shares[CLASSES][SCORE_BARS];
} Spread;

/* Arrays are in job->scratch. */
typedef struct {
    bool probabilities;

    /* Rising thresholds, short in decimal, with the counts that measure_scores would give. */
    const ThresholdRow *stops;
    int64_t stop_count, chosen;

    CurvePoint *curve; /* from the highest score down; none unless both classes have rows */
    int64_t curve_count;
    Spread spread;

    const CalibrationBin *calibration; /* in quantile bins; none without probabilities */
    int64_t calibration_count;
} ThresholdCurve;

/* `threshold` becomes stop number `chosen`. */
odds_status measure_threshold_curve(Job *job, const MeasureSpec *spec, const Scores *scores,
                                    double threshold, ThresholdCurve *curve);

#endif
