/* The getters, the JSON, and what every public call promises. */
#include <jansson.h>

#include "api/calls.h"

static const double SCORES[] = {0.9, 0.8, 0.3, 0.1}, LABELS[] = {1, 0, 1, 0};

/* Everything else is freed before the result is used. */
static odds_result *measured(const double *labels, const char *positive) {
    odds_options *options = OPTIONS("target", "y", "score", "p");
    if (positive) MUST(odds_options_set(options, "positive", positive, &error));
    odds_data *data = new_data(4);
    MUST(odds_data_add_numbers(data, "y", labels, &error));
    MUST(odds_data_add_numbers(data, "p", SCORES, &error));
    odds_result *result = NULL;
    MUST(odds_evaluate(NULL, data, options, &result, &error));
    odds_data_free(data);
    odds_options_free(options);
    return result;
}

TEST(outcomes_in_memory_are_any_two_numbers) {
    const struct {
        double labels[4];
        const char *flag, *positive, *negative;
        double auc, rows;
    } cases[] = {
        {{1, 0, 1, 0}, NULL, "1", "0", 0.75, 4},    {{1, 0, 1, 0}, "0.0", "0", "1", 0.25, 4},
        {{1, -0.0, 1, 0}, NULL, "1", "0", 0.75, 4}, {{-1, 1, -1, 1}, NULL, "1", "-1", 0.25, 4},
        {{2, 1, 2, 1}, "2", "2", "1", 0.75, 4},     {{1, NAN, 1, 0}, NULL, "1", "0", 1, 3}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        odds_result *result = measured(cases[k].labels, cases[k].flag);
        assert_string_equal(odds_result_text(result, "positive"), cases[k].positive);
        assert_string_equal(odds_result_text(result, "negative"), cases[k].negative);
        assert_near(odds_result_number(result, "evaluation.auc"), cases[k].auc, 0);
        assert_near(odds_result_number(result, "evaluation.rows"), cases[k].rows, 0);
        odds_result_free(result);
    }
}

/* Returns how many members it compared. */
static int compare_members(const odds_result *result, const char *path, int64_t index,
                           json_t *object) {
    int compared = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        double number = odds_result_number_at(result, path, index, key);
        const char *text = odds_result_text_at(result, path, index, key);
        if (json_is_number(value)) assert_near(number, json_number_value(value), 0);
        else if (json_is_boolean(value)) assert_near(number, json_is_true(value), 0);
        else if (json_is_string(value)) assert_string_equal(text, json_string_value(value));
        else assert_true(!isfinite(number) && !text);
        compared++;
    }
    return compared;
}

TEST(the_getters_and_the_json_agree) {
    odds_result *result = measured(LABELS, NULL);
    Capture text = {0};
    MUST(odds_result_write_json(result, INTO_CAPTURE(&text), &error));
    json_t *json = json_loads(text.text, JSON_REJECT_DUPLICATES, NULL);
    json_t *evaluation = json_object_get(json, "evaluation");
    const json_t *bins = json_object_get(evaluation, "calibration");
    assert_int_equal(compare_members(result, "", 0, json), 8);
    assert_int_equal(compare_members(result, "input", 0, json_object_get(json, "input")), 7);
    assert_int_equal(compare_members(result, "evaluation", 0, evaluation), 54);
    assert_int_equal(odds_result_length(result, "evaluation.calibration"), 4);
    for (int k = 0; k < 4; k++)
        assert_int_equal(
            compare_members(result, "evaluation.calibration", k, json_array_get(bins, (size_t)k)),
            7);
    assert_true(json_is_integer(json_object_get(evaluation, "tp")));
    json_decref(json);
    free(text.text);
    odds_result_free(result);
}

TEST(what_is_absent_is_nan_null_or_empty) {
    odds_result *result = measured(LABELS, NULL);
    const char *const keys[] = {"",           ".",        "auc",
                                "evaluation", "eval.auc", "evaluation.calibration.low"};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        assert_true(isnan(odds_result_number(result, keys[k])));
        assert_null(odds_result_text(result, keys[k]));
    }
    assert_true(isnan(odds_result_number(result, "target")));
    assert_true(isnan(odds_result_number_at(result, "evaluation.calibration", 4, "low")));
    assert_true(isnan(odds_result_number_at(result, "evaluation", -1, "auc")));
    assert_int_equal(odds_result_length(result, "evaluation"), 1);
    assert_int_equal(odds_result_length(result, "coefficients"), 0);
    assert_true(isnan(odds_result_number(NULL, "rows")) && isnan(odds_result_number(result, NULL)));
    odds_result_free(result);
}

TEST(a_path_reaches_any_depth) {
    odds_options *options = OPTIONS("target", "y", "cv", "3", "charts", "true");
    odds_data *data = new_data(4);
    MUST(odds_data_add_numbers(data, "y", LABELS, &error));
    MUST(odds_data_add_numbers(data, "a", SCORES, &error));
    static const double OTHERS[] = {0.5, 3, 2, 7};
    MUST(odds_data_add_numbers(data, "b", OTHERS, &error));
    odds_result *result = NULL;
    MUST(odds_fit(data, options, NULL, &result, &error));
    const char *message = odds_result_text(result, "notices.0.message");
    const char *name = odds_result_text_at(result, "notices.0.options", 0, "name");
    int start = (int)odds_result_number_at(result, "notices", 0, "options.0.start");
    assert_memory_equal(message + start, "--", 2);
    assert_memory_equal(message + start + 2, name, strlen(name));

    assert_int_equal(odds_result_length(result, "charts.sample.map.logit.63"), 64);
    double x = odds_result_number_at(result, "charts.sample.map.x", 5, "");
    double y = odds_result_number(result, "charts.sample.map.y.9");
    assert_near(odds_result_number(result, "charts.sample.map.logit.5.9"),
                odds_result_number(result, "coefficients.0.estimate") +
                    x * odds_result_number(result, "coefficients.1.estimate") +
                    y * odds_result_number(result, "coefficients.2.estimate"),
                1e-12);
    const char *const absent[] = {"charts.sample.map.x.64", "charts.sample.map.x.-1",
                                  "charts.sample.map.x.", "rows.0",
                                  "coefficients.99999999999999999999.estimate"};
    for (size_t k = 0; k < sizeof absent / sizeof *absent; k++)
        assert_true(isnan(odds_result_number(result, absent[k])));
    odds_result_free(result);
    odds_data_free(data);
    odds_options_free(options);
}

TEST(an_explanation_outlives_its_model) {
    odds_model *model = defined(OPTIONS("coef", "x=2", "coef", "city=Rome=1", "coef", "x:x=3"));
    odds_result *whole = NULL, *one = NULL;
    const char *const columns[] = {"city", "X"}, *const values[] = {"rome", "1"};
    MUST(odds_explain(model, NULL, NULL, 0, NULL, &whole, &error));
    MUST(odds_explain(model, columns, values, 2, NULL, &one, &error));
    odds_model_free(model);
    const char *const terms[] = {"(intercept)", "x", "city=Rome", "x:x"};
    const char *const reasons[] = {"x:x", "x", "city"};
    for (int k = 0; k < 4; k++)
        assert_string_equal(odds_result_text_at(whole, "coefficients", k, "term"), terms[k]);
    for (int k = 0; k < 3; k++)
        assert_string_equal(odds_result_text_at(one, "contributions", k, "column"), reasons[k]);
    assert_string_equal(odds_result_text(one, "prediction"), "1");
    odds_result_free(whole);
    odds_result_free(one);
}

TEST(null_arguments_are_usage_errors_that_leave_no_handle) {
    odds_model *model = defined(OPTIONS("coef", "x=1")), *made = model;
    odds_result *kept = measured(LABELS, NULL), *result = kept;
    odds_data *data = new_data(0);
    REFUSED(odds_fit(NULL, NULL, &made, &result, &error), ODDS_BAD_USAGE, "data is NULL");
    assert_true(!made && !result);
    REFUSED(odds_predict(NULL, data, NULL, NULL, NULL, NULL, &error), ODDS_BAD_USAGE, "model");
    REFUSED(odds_predict_csv(model, data, NULL, NULL, NULL, &error), ODDS_BAD_USAGE, "output");
    REFUSED(odds_evaluate(NULL, data, NULL, NULL, &error), ODDS_BAD_USAGE, "--score");
    REFUSED(odds_evaluate_counts(NULL, NULL, NULL, &error), ODDS_BAD_USAGE, "counts");
    REFUSED(odds_evaluate_counts(&(odds_counts){1, -1, 1, 1}, NULL, NULL, &error), ODDS_BAD_USAGE,
            "0 or more");
    REFUSED(odds_explain(model, NULL, NULL, 1, NULL, NULL, &error), ODDS_BAD_USAGE, "columns");
    REFUSED(odds_calibrate(model, NULL, NULL, NULL, NULL, &error), ODDS_BAD_USAGE, "data");
    REFUSED(odds_model_load(NULL, &made, &error), ODDS_BAD_USAGE, "path");
    REFUSED(odds_model_save(model, NULL, &error), ODDS_BAD_USAGE, "path");
    REFUSED(odds_model_write(model, &(odds_output){0}, &error), ODDS_BAD_USAGE, "output");
    REFUSED(odds_result_write_json(kept, NULL, &error), ODDS_BAD_USAGE, "output");
    REFUSED(odds_options_set(NULL, "C", "1", &error), ODDS_BAD_USAGE, "options");
    assert_int_equal(odds_model_parse(NULL, 0, NULL, NULL), ODDS_BAD_USAGE);
    assert_true(isnan(odds_model_score(NULL, NULL, NULL, NULL)));
    assert_null(odds_model_column_name(model, 1));
    odds_data_free(data);
    odds_result_free(kept);
    odds_model_free(model);
}

static int refuse_to_write(void *context, const char *bytes, size_t count) {
    (void)context, (void)bytes, (void)count;
    return ENOSPC;
}

TEST(a_writer_can_fail_the_call) {
    odds_model *model = defined(OPTIONS("coef", "x=1"));
    REFUSED(odds_model_write(model, &(odds_output){.write = refuse_to_write}, &error),
            ODDS_BAD_FILE, strerror(ENOSPC));
    odds_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outcomes_in_memory_are_any_two_numbers),
        cmocka_unit_test(the_getters_and_the_json_agree),
        cmocka_unit_test(what_is_absent_is_nan_null_or_empty),
        cmocka_unit_test(a_path_reaches_any_depth),
        cmocka_unit_test(an_explanation_outlives_its_model),
        cmocka_unit_test(null_arguments_are_usage_errors_that_leave_no_handle),
        cmocka_unit_test(a_writer_can_fail_the_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
