#include "api/call.h"
#include "model/define.h"

odds_status odds_fit(const odds_data *data, const odds_options *options, odds_model **model,
                     odds_result **result, odds_error *error) {
    return odds_fit_from(NULL, data, options, model, result, error);
}

odds_status odds_fit_from(const odds_model *start, const odds_data *data,
                          const odds_options *options, odds_model **model, odds_result **result,
                          odds_error *error) {
    if (model) *model = NULL;
    if (result) *result = NULL;
    REQUIRE(data);
    Call call;
    call_begin(&call, options);
    Fit fit = {0};
    odds_status status = backend_local(&call.job, data, fit_row_bytes(call.options), &fit.backend);
    if (!status) status = fit_run(&call.job, call.options, start, &fit);
    if (!status && result) status = result_of_fit(&call.job, &call.contents, &fit, &call.result);
    call.model = fit.model;
    fit.model = NULL;
    fit_close(&fit);
    return call_end(&call, status, model, result, error);
}

odds_status odds_fit_path(const odds_data *data, const odds_options *options, double *c,
                          int64_t count, odds_model **models, odds_result **result,
                          odds_error *error) {
    if (result) *result = NULL;
    for (int64_t k = 0; models && k < count; k++) models[k] = NULL;
    REQUIRE(data);
    REQUIRE(c);
    REQUIRE(models);
    if (count < 1) return FAIL_INTO(error, ODDS_BAD_USAGE, "a path needs at least one value of C");
    Call call;
    call_begin(&call, options);
    PathFit *fits;
    odds_status status = fit_path(&call.job, call.options, data, c, count, models, &fits);
    if (!status && result) status = result_of_path(&call.job, fits, count, &call.result);
    for (int64_t k = 0; status && k < count; k++) {
        odds_model_free(models[k]);
        models[k] = NULL;
    }
    return call_end(&call, status, NULL, result, error);
}

static PredictSpec predict_spec(const Options *options) {
    return (PredictSpec){&options->scoring, &options->card, &options->measure.threshold,
                         options->measure.level};
}

static odds_status predict_in_memory(const odds_model *model, const odds_data *data,
                                     const odds_options *options, bool by_class,
                                     double *probabilities, double *scores, odds_result **result,
                                     odds_error *error) {
    Call call;
    call_begin(&call, options);
    Prediction prediction;
    odds_status status = by_class ? ODDS_OK : require_binomial(&call.job, model, "odds_predict");
    if (!status)
        status = (by_class ? predict_classes
                           : predict_arrays)(&call.job, predict_spec(call.options), model, data,
                                             probabilities, scores, result ? &prediction : NULL);
    if (!status && result) status = result_of_prediction(&call.job, &prediction, &call.result);
    return call_end(&call, status, NULL, result, error);
}

odds_status odds_predict(const odds_model *model, const odds_data *data,
                         const odds_options *options, double *probabilities, double *logits,
                         odds_result **result, odds_error *error) {
    if (result) *result = NULL;
    REQUIRE(model);
    REQUIRE(data);
    return predict_in_memory(model, data, options, false, probabilities, logits, result, error);
}

odds_status odds_predict_classes(const odds_model *model, const odds_data *data,
                                 const odds_options *options, double *probabilities, double *scores,
                                 odds_result **result, odds_error *error) {
    if (result) *result = NULL;
    REQUIRE(model);
    REQUIRE(data);
    return predict_in_memory(model, data, options, true, probabilities, scores, result, error);
}

odds_status odds_predict_csv(const odds_model *model, const odds_data *data,
                             const odds_options *options, const odds_output *output,
                             odds_result **result, odds_error *error) {
    if (result) *result = NULL;
    REQUIRE(model);
    REQUIRE(data);
    REQUIRE(output);
    Call call;
    call_begin(&call, options);
    Prediction prediction;
    odds_status status = predict_check_options(&call.job, call.options);
    if (!status)
        status =
            predict_csv(&call.job, predict_spec(call.options), model, data, output, &prediction);
    if (!status && result) status = result_of_prediction(&call.job, &prediction, &call.result);
    return call_end(&call, status, NULL, result, error);
}

odds_status odds_evaluate(const odds_model *model, const odds_data *data,
                          const odds_options *options, odds_result **result, odds_error *error) {
    if (result) *result = NULL;
    REQUIRE(data);
    Call call;
    call_begin(&call, options);
    Assessment assessment;
    LabelledRows rows = {0};
    odds_status status = evaluate_rows(&call.job, call.options, model, data, &rows, &assessment);
    if (!status && result)
        status = result_of_assessment(&call.job, &call.contents, &assessment, &rows, &call.result);
    labelled_rows_close(&rows);
    return call_end(&call, status, NULL, result, error);
}

odds_status odds_compare(const odds_model *first, const odds_model *second, const odds_data *data,
                         const odds_options *options, odds_result **result, odds_error *error) {
    if (result) *result = NULL;
    REQUIRE(data);
    Call call;
    call_begin(&call, options);
    Comparison comparison = {0};
    odds_status status =
        compare(&call.job, call.options, (const odds_model *[]){first, second}, data, &comparison);
    if (!status && result)
        status = result_of_comparison(&call.job, &call.contents, &comparison, &call.result);
    comparison_close(&comparison);
    return call_end(&call, status, NULL, result, error);
}

odds_status odds_evaluate_counts(const odds_counts *counts, const odds_options *options,
                                 odds_result **result, odds_error *error) {
    if (result) *result = NULL;
    REQUIRE(counts);
    Call call;
    call_begin(&call, options);
    Assessment assessment;
    odds_status status = evaluate_counts(&call.job, call.options, *counts, &assessment);
    if (!status && result)
        status = result_of_assessment(&call.job, &call.contents, &assessment, NULL, &call.result);
    return call_end(&call, status, NULL, result, error);
}

odds_status odds_explain(const odds_model *model, const char *const *columns,
                         const char *const *values, int64_t count, const odds_options *options,
                         odds_result **result, odds_error *error) {
    if (result) *result = NULL;
    REQUIRE(model);
    if (count < 0)
        return FAIL_INTO(error, ODDS_BAD_USAGE, "a case cannot have %lld columns",
                         (long long)count);
    for (int64_t i = 0; i < count; i++) {
        REQUIRE(columns);
        REQUIRE(values);
        REQUIRE(columns[i]);
    }
    Call call;
    call_begin(&call, options);
    Explanation explanation;
    odds_status status = explain(&call.job, &call.options->scoring, &call.options->measure, model,
                                 (Case){columns, values, count}, &explanation);
    if (!status && result)
        status = result_of_explanation(&call.job, model, &explanation, &call.result);
    return call_end(&call, status, NULL, result, error);
}

odds_status odds_define(const odds_options *options, odds_model **model, odds_error *error) {
    if (model) *model = NULL;
    Call call;
    call_begin(&call, options);
    return call_end(&call, model_define(&call.job, define_spec(call.options), &call.model), model,
                    NULL, error);
}

odds_status odds_calibrate(const odds_model *model, const odds_data *data,
                           const odds_options *options, odds_model **calibrated,
                           odds_result **result, odds_error *error) {
    if (calibrated) *calibrated = NULL;
    if (result) *result = NULL;
    REQUIRE(model);
    REQUIRE(data);
    Call call;
    call_begin(&call, options);
    Calibration calibration;
    odds_status status = calibrate(&call.job, call.options, model, data, &calibration);
    call.model = calibration.model;
    if (!status && result) status = result_of_calibration(&call.job, &calibration, &call.result);
    return call_end(&call, status, calibrated, result, error);
}
