#include "result/commands.h"

#include <math.h>

#include "base/number.h"
#include "model/coefficients.h"

typedef struct {
    double lambda;
} Lambda;

SHAPE(LABELS, odds_model, FIELD(odds_model, target), FIELD(odds_model, positive),
      FIELD(odds_model, negative));

SHAPE(THRESHOLD, odds_model, FIELD(odds_model, threshold));

SHAPE(ROWS, Training, FIELD(Training, rows), FIELD(Training, positives));

SHAPE(PENALTY, Training, FIELD(Training, penalty), FIELD_AS("C", Training, c),
      FIELD(Training, l1_ratio));

SHAPE(LAMBDA, Lambda, FIELD(Lambda, lambda));

SHAPE(SCALED, Training, FIELD(Training, scaled));

SHAPE(INTERVALS, Training, FIELD(Training, intervals), FIELD(Training, level));

SHAPE(COEFFICIENT, Coefficient, FIELD(Coefficient, term), FIELD(Coefficient, column),
      FIELD(Coefficient, reference), FIELD(Coefficient, estimate), FIELD(Coefficient, standardized),
      FIELD(Coefficient, std_error), FIELD(Coefficient, p_value), FIELD(Coefficient, ci_low),
      FIELD(Coefficient, ci_high), FIELD(Coefficient, odds_ratio),
      FIELD(Coefficient, odds_ratio_low), FIELD(Coefficient, odds_ratio_high),
      FIELD(Coefficient, mean), FIELD(Coefficient, deviation),
      FIELD(Coefficient, odds_ratio_per_deviation), FIELD(Coefficient, strength),
      FIELD(Coefficient, spline));

SHAPE(INPUT, Layout, FIELD(Layout, file), FIELD(Layout, format), FIELD(Layout, compression),
      FIELD(Layout, delimiter), FIELD(Layout, decimal), FIELD(Layout, header),
      FIELD(Layout, skipped_lines));

SHAPE(NOTICE, Notice, FIELD(Notice, code), FIELD(Notice, column), FIELD(Notice, message));

SHAPE(EVALUATION, Evaluation, FIELD(Evaluation, method), FIELD(Evaluation, rows),
      FIELD(Evaluation, positives), FIELD(Evaluation, threshold), FIELD(Evaluation, tp),
      FIELD(Evaluation, fn), FIELD(Evaluation, fp), FIELD(Evaluation, tn),
      FIELD(Evaluation, accuracy), FIELD(Evaluation, baseline_accuracy), FIELD(Evaluation, recall),
      FIELD(Evaluation, recall_ci_low), FIELD(Evaluation, recall_ci_high),
      FIELD(Evaluation, precision), FIELD(Evaluation, precision_ci_low),
      FIELD(Evaluation, precision_ci_high), FIELD(Evaluation, specificity), FIELD(Evaluation, f1),
      FIELD(Evaluation, mcc), FIELD(Evaluation, auc), FIELD(Evaluation, auc_ci_low),
      FIELD(Evaluation, auc_ci_high), FIELD(Evaluation, auc_error),
      FIELD(Evaluation, average_precision), FIELD(Evaluation, ks), FIELD(Evaluation, log_loss),
      FIELD(Evaluation, baseline_log_loss), FIELD(Evaluation, brier),
      FIELD(Evaluation, calibration_slope), FIELD(Evaluation, calibration_intercept));

SHAPE(CALIBRATION_BIN, CalibrationBin, FIELD(CalibrationBin, low), FIELD(CalibrationBin, high),
      FIELD(CalibrationBin, rows), FIELD(CalibrationBin, mean_probability),
      FIELD(CalibrationBin, observed_rate), FIELD(CalibrationBin, ci_low),
      FIELD(CalibrationBin, ci_high));

SHAPE(THRESHOLD_ROW, ThresholdRow, FIELD(ThresholdRow, threshold), FIELD(ThresholdRow, tp),
      FIELD(ThresholdRow, fn), FIELD(ThresholdRow, fp), FIELD(ThresholdRow, tn),
      FIELD(ThresholdRow, recall), FIELD(ThresholdRow, precision));

SHAPE(DROPPED, Fit, FIELD(Fit, rows_without_outcome), FIELD(Fit, rows_with_gaps));

SHAPE(SOLUTION, Fit, FIELD(Fit, threshold_rule), FIELD(Fit, solver), FIELD(Fit, converged),
      FIELD(Fit, iterations), FIELD(Fit, passes), FIELD(Fit, objective), FIELD(Fit, log_likelihood),
      FIELD(Fit, null_log_likelihood), FIELD(Fit, aic), FIELD(Fit, lr_statistic), FIELD(Fit, lr_df),
      FIELD(Fit, lr_p_value));

SHAPE(COLUMN, ColumnUse, FIELD(ColumnUse, column), FIELD(ColumnUse, role), FIELD(ColumnUse, levels),
      FIELD(ColumnUse, missing), FIELD(ColumnUse, reference));

SHAPE(JOINT_TEST, JointTest, FIELD(JointTest, column), FIELD(JointTest, method),
      FIELD(JointTest, statistic), FIELD(JointTest, df), FIELD(JointTest, p_value));

SHAPE(PATH_POINT, PathPoint, FIELD_AS("C", PathPoint, c), FIELD(PathPoint, log_loss),
      FIELD(PathPoint, std_error));

SHAPE(TRACE_POINT, TracePoint, FIELD(TracePoint, step), FIELD(TracePoint, loss));

SHAPE(PREDICTION, Prediction, FIELD(Prediction, rows), FIELD(Prediction, positives),
      FIELD(Prediction, threshold));

SHAPE(ASSESSMENT, Assessment, FIELD(Assessment, target), FIELD(Assessment, positive),
      FIELD(Assessment, negative), FIELD(Assessment, rows_without_outcome),
      FIELD(Assessment, level));

SHAPE(LINE, Recalibration, FIELD(Recalibration, slope), FIELD(Recalibration, intercept));

SHAPE(THRESHOLD_USED, Explanation, FIELD(Explanation, threshold));

SHAPE(CASE, Explanation, FIELD(Explanation, logit), FIELD(Explanation, odds),
      FIELD(Explanation, probability), FIELD(Explanation, prediction),
      FIELD(Explanation, baseline_logit));

SHAPE(CONTRIBUTION, Contribution, FIELD(Contribution, column), FIELD(Contribution, value),
      FIELD(Contribution, logit));

SHAPE(SOLVED, Crossing, FIELD(Crossing, column), FIELD(Crossing, value));

SHAPE(BOUNDARY, Crossing, FIELD(Crossing, logit), FIELD(Crossing, column), FIELD(Crossing, value));

static void add_members(odds_result *result, const Shape *shape, const void *item) {
    result_add_object(result, "", shape, item);
}

/* 1/C, but 49 rather than 49.00000000000001 where that is what C came from. */
static double lambda_of(double c) {
    double round = NAN;
    bool typed = isfinite(1 / c) && number_parse(number_rounded(1 / c, 15).text, &round);
    return typed && 1 / round == c ? round : 1 / c;
}

static void add_penalty(odds_result *result, const Training *training) {
    add_members(result, &PENALTY, training);
    add_members(result, &LAMBDA, &(Lambda){lambda_of(training->c)});
    if (training->penalty) add_members(result, &SCALED, training);
}

static void add_coefficients(odds_result *result, const odds_model *model) {
    int64_t count = 0;
    const Coefficient *coefficients = coefficients_list(&result->arena, model, &count);
    result_add_list(result, "coefficients", &COEFFICIENT, coefficients, count);
}

static void add_notices(odds_result *result, const Job *job) {
    result_add_list(result, "notices", &NOTICE, job->notices, job->notice_count);
}

static void add_evaluation(odds_result *result, const Evaluation *evaluation) {
    result_add_object(result, "evaluation", &EVALUATION, evaluation);
    if (!evaluation) return;
    result_add_list(result, "evaluation.calibration", &CALIBRATION_BIN, evaluation->calibration,
                    evaluation->calibration_count);
    result_add_list(result, "evaluation.thresholds", &THRESHOLD_ROW, evaluation->thresholds,
                    evaluation->threshold_count);
}

odds_status result_of_fit(Job *job, const Fit *fit, odds_result **made) {
    TRY(result_begin(job, made));
    odds_result *result = *made;
    const odds_model *model = fit->model;
    add_members(result, &LABELS, model);
    add_members(result, &ROWS, &model->training);
    add_members(result, &DROPPED, fit);
    add_penalty(result, &model->training);
    add_members(result, &THRESHOLD, model);
    add_members(result, &SOLUTION, fit);
    add_members(result, &INTERVALS, &model->training);
    result_add_object(result, "input", &INPUT, &fit->input);
    result_add_list(result, "columns", &COLUMN, fit->columns, fit->column_count);
    add_coefficients(result, model);
    result_add_list(result, "tests", &JOINT_TEST, fit->tests, fit->test_count);
    result_add_list(result, "path", &PATH_POINT, fit->path, fit->path_count);
    result_add_list(result, "trace", &TRACE_POINT, fit->trace, fit->trace_count);
    TRY(result_end(job, result));
    result->sections[result->count - 1].unwritten = job->options->estimation.trace != SWITCH_ON;
    add_notices(result, job);
    add_evaluation(result, fit->measured ? &fit->evaluation : NULL);
    return result_end(job, result);
}

odds_status result_of_notices(Job *job, odds_result **result) {
    TRY(result_begin(job, result));
    add_notices(*result, job);
    return result_end(job, *result);
}

odds_status result_of_prediction(Job *job, const Prediction *prediction, odds_result **result) {
    TRY(result_begin(job, result));
    add_members(*result, &PREDICTION, prediction);
    result_add_object(*result, "input", &INPUT, &prediction->input);
    add_notices(*result, job);
    return result_end(job, *result);
}

odds_status result_of_assessment(Job *job, const Assessment *assessment, odds_result **result) {
    TRY(result_begin(job, result));
    add_members(*result, &ASSESSMENT, assessment);
    if (assessment->input.file) result_add_object(*result, "input", &INPUT, &assessment->input);
    add_notices(*result, job);
    add_evaluation(*result, &assessment->evaluation);
    return result_end(job, *result);
}

odds_status result_of_calibration(Job *job, const Calibration *calibration, odds_result **result) {
    TRY(result_of_assessment(job, &calibration->before, result));
    add_members(*result, &LINE, &calibration->line);
    add_members(*result, &THRESHOLD, calibration->model);
    return result_end(job, *result);
}

odds_status result_of_explanation(Job *job, const odds_model *model, const Explanation *explanation,
                                  odds_result **made) {
    TRY(result_begin(job, made));
    odds_result *result = *made;
    add_members(result, &LABELS, model);
    add_members(result, &THRESHOLD_USED, explanation);
    if (explanation->has_case) {
        add_members(result, &CASE, explanation);
        result_add_list(result, "contributions", &CONTRIBUTION, explanation->contributions,
                        explanation->contribution_count);
        if (explanation->solved.column)
            result_add_object(result, "solved", &SOLVED, &explanation->solved);
    } else {
        add_members(result, &ROWS, &model->training);
        add_penalty(result, &model->training);
        add_members(result, &INTERVALS, &model->training);
        add_coefficients(result, model);
        result_add_object(result, "boundary", &BOUNDARY, &explanation->boundary);
    }
    add_notices(result, job);
    return result_end(job, result);
}
