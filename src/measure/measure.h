/* Outcomes and scores into counts, ranking figures, calibration and thresholds. */
#ifndef ODDS_MEASURE_MEASURE_H
#define ODDS_MEASURE_MEASURE_H

#include "base/groups.h"
#include "base/job.h"

/* The scores of one class against the rest, whatever the family. Row i stands for weights[i] rows,
 * of which the share outcomes[i] is positive. */
typedef struct {
    int64_t count;
    const double *values;   /* finite, except in rows of weight 0 */
    bool logits;            /* a model's z; else anyone's scores, which may be probabilities */
    const double *outcomes; /* from 0 to 1 */
    const double *weights;  /* NULL for all 1; a row of weight 0 is ignored */
} Scores;

/* Below, an undefined figure is NaN, and each member is named as its JSON key. */

typedef struct {
    double low, high, rows, mean_probability, observed_rate, ci_low, ci_high;
} CalibrationBin;

/* The out-of-fold loss at one C. */
typedef struct {
    double c, log_loss, std_error;
} PathPoint;

/* What a threshold would catch and cost. */
typedef struct {
    double threshold, tp, fn, fp, tn, recall, precision;
} ThresholdRow;

/* For each row, what acting from a threshold up gains; and what acting on all rows does. */
typedef struct {
    double threshold, net_benefit, net_benefit_of_all;
} NetBenefit;

NetBenefit net_benefit_at(double threshold, odds_counts counts);

/* A tenth of the rows, by falling score. `captured` and `lift` are of it and those above it. */
typedef struct {
    double decile, high, low, rows, positives, rate, captured, lift, ks;
    double low_points, high_points; /* of a scorecard that was measured */
} Gain;

enum { GAINS = 10 };

/* A point of the smooth calibration curve. */
typedef struct {
    double probability, observed_rate, ci_low, ci_high;
} SmoothRate;

/* The logistic regression of the outcome on z, with the slope free or held at 1. The numbers are
 * NaN when no estimate exists. */
typedef struct {
    double intercept, slope;
    double error; /* of the slope; or if that is held, of the intercept */
} Recalibration;

enum { ROC_STEPS = 50, SMOOTH_POINTS = 41 };

/* One of several classes, against the rest. */
typedef struct {
    const char *name;
    double rows, recall, precision, f1, auc;
    double false_positive_rates[ROC_STEPS + 1]; /* at even steps of recall, from 0 to 1 */
    CalibrationBin *calibration;
    int64_t calibration_count;
} ClassFigures;

/* What the AUC's interval rests on. Counts are of independent units: rows, or groups. */
typedef struct {
    double variance, units, positives, negatives;
} AucSpread;

typedef struct {
    const char *method; /* the caller's to set, as are the next two */
    bool out_of_fold;   /* the rows were set aside from the fitted table */
    bool matched;
    double auc_within_folds;
    double auc_within_sets; /* if they are `matched` */
    double rows, positives, threshold, tp, fn, fp, tn;
    double accuracy, baseline_accuracy, f1, mcc;
    double recall, recall_ci_low, recall_ci_high;
    double precision, precision_ci_low, precision_ci_high;
    double specificity, specificity_ci_low, specificity_ci_high;
    double npv, npv_ci_low, npv_ci_high;
    double flagged, flagged_ci_low, flagged_ci_high; /* the share that is called positive */
    double auc, auc_ci_low, auc_ci_high, average_precision, ks;
    double auc_error;                          /* the most that a histogram may have moved it */
    double log_loss, baseline_log_loss, brier; /* the baseline always answers the base rate */
    double calibration_slope, calibration_slope_ci_low, calibration_slope_ci_high;
    double calibration_intercept, calibration_intercept_ci_low, calibration_intercept_ci_high;
    double observed_expected, observed_expected_ci_low, observed_expected_ci_high;

    AucSpread spread;
    Recalibration line;      /* whose slope is free */
    double mean_probability; /* of all the rows */

    CalibrationBin *calibration;
    int64_t calibration_count;
    ThresholdRow *thresholds; /* a handful, rising, that span the useful range */
    int64_t threshold_count;
    NetBenefit *net_benefit;
    int64_t net_benefit_count;
    Gain *gains; /* GAINS of them, or NULL */
    SmoothRate *calibration_curve;
    int64_t calibration_curve_count;

    int classes;       /* 0 for the binomial family, which has none of these */
    double *confusion; /* a row for each true class */
    double balanced_accuracy, macro_f1;
    ClassFigures *per_class;
} Evaluation;

/* The figures that four counts define, with intervals at `level`; the others are NaN. */
Evaluation measure_counts(odds_counts counts, double level);

/* Every figure; its arrays are in job->kept. A row is called positive when its score, or the
 * logistic of its z, is at least `threshold`. `called`, if not NULL, makes that call for each row
 * instead. */
odds_status measure_scores(Job *job, const MeasureSpec *spec, const Scores *scores,
                           double threshold, const bool *called, Evaluation *evaluation);

/* Widens the intervals of measure_scores, with the same `called`, to allow for groups. */
odds_status measure_allow_for_groups(Job *job, const Scores *scores, Groups groups,
                                     const bool *called, double level, Evaluation *all);

typedef struct {
    double noise;           /* the share of the score's variance that is fitted noise */
    double trained, tested; /* shares of the rows: that one fit saw, and that were scored in all */
} Overfitting;

/* Makes the intervals of out-of-fold figures those of the model that is fitted to all the rows. */
void measure_allow_for_fitting(Evaluation *evaluation, double level, Overfitting fitting);

/* Pairs of a positive and a negative row, and those in the right order. */
typedef struct {
    long double all, ordered;
} Pairs;

/* Adds those of some scores. */
odds_status measure_pairs(Job *job, const Scores *scores, Pairs *pairs);

/* The threshold that a rule picks among the observed scores, on the scale of measure_scores. When
 * none satisfies the rule it gives the one that comes nearest, and *met is false. */
odds_status measure_threshold(Job *job, const Scores *scores, const ThresholdRule *rule,
                              double *threshold, bool *met);

/* The area under the ROC curve alone. */
odds_status measure_auc(Job *job, const Scores *scores, double *auc);

/* The area up to a false positive rate, on the scale where chance is 0.5 (McClish 1989). */
odds_status measure_partial_auc(Job *job, const Scores *scores, double max_fpr, double *auc);

/* Each distinct score, falling, with what it flags. An array has room for every row, or is NULL. */
odds_status measure_points(Job *job, const Scores *scores, double *thresholds, double *tp,
                           double *fp, int64_t *count);

/* Only these figures, of a model's scores, for the many sets of a bootstrap. */
enum { BRIEF_AUC, BRIEF_SLOPE, BRIEF_INTERCEPT, BRIEF_BRIER, BRIEF_LOG_LOSS, BRIEF_FIGURES };

odds_status measure_briefly(Job *job, const Scores *scores, double figures[BRIEF_FIGURES]);

odds_status measure_recalibration(Job *job, const Scores *scores, bool hold_slope,
                                  Recalibration *line);

#endif
