/* A model's terms, and the fits that start from a model or make many. */
#include "api/calls.h"
#include "base/distribution.h"

enum { ROWS = 200, COLUMNS = 3, STEPS = 5 };

static odds_data *random_rows(void) {
    static double x[ROWS * COLUMNS], y[ROWS];
    Random random = {.seed = 6};
    for (int k = 0; k < ROWS * COLUMNS; k++) x[k] = random_normal(&random);
    for (int i = 0; i < ROWS; i++)
        y[i] = random_uniform(&random) < logistic(2 * x[i * COLUMNS] - x[i * COLUMNS + 1]);
    odds_data *data = new_data(ROWS);
    MUST(odds_data_add_matrix(data, NULL, COLUMNS, x, ODDS_FLOAT64, COLUMNS, 1, &error));
    MUST(odds_data_add_numbers(data, "y", y, &error));
    return data;
}

static void check_same_estimates(const odds_model *got, const odds_model *want) {
    for (int term = 0; term <= COLUMNS; term++)
        assert_near(odds_model_estimates(got)[term], odds_model_estimates(want)[term], 1e-8);
}

TEST(terms_have_names_and_estimates) {
    odds_model *model = defined(OPTIONS("intercept", "-1", "coef", "age=0.5", "coef", "city=Oslo=0",
                                        "coef", "city=Rome=2"));
    assert_int_equal(odds_model_term_count(model), 4);
    assert_memory_equal(odds_model_estimates(model), ((double[]){-1, 0.5, 0, 2}),
                        4 * sizeof(double));
    char name[16];
    assert_int_equal(odds_model_term_name(model, 0, name, sizeof name), 11);
    assert_string_equal(name, "(intercept)");
    assert_int_equal(odds_model_term_name(model, 3, name, 7), 9);
    assert_string_equal(name, "city=R");
    assert_int_equal(odds_model_term_name(model, 1, NULL, 0), 3);
    assert_int_equal(odds_model_term_name(model, 4, name, sizeof name), -1);
    assert_int_equal(odds_model_term_count(NULL), 0);
    odds_model_free(model);
}

TEST(other_estimates_change_the_scores_and_end_the_intervals) {
    odds_data *data = random_rows();
    odds_options *options = OPTIONS("target", "y", "penalty", "none", "cv", "0");
    odds_model *model, *copy;
    odds_result *result;
    MUST(odds_fit(data, options, &model, NULL, &error));
    MUST(odds_model_with_estimates(model, (double[]){1, 2, 3, 4}, &copy, &error));
    double logit;
    odds_model_score(copy, (double[]){10, 100, 1000}, NULL, &logit);
    assert_near(logit, 4321, 0);
    MUST(odds_explain(copy, NULL, NULL, 0, NULL, &result, &error));
    assert_near(odds_result_number_at(result, "coefficients", 1, "odds_ratio"), exp(2), 1e-12);
    assert_true(isnan(odds_result_number_at(result, "coefficients", 1, "std_error")));
    odds_result_free(result);
    odds_model_free(copy);
    REFUSED(odds_model_with_estimates(model, (double[]){1, NAN, 3, 4}, &copy, &error),
            ODDS_BAD_USAGE, "term 1");
    assert_null(copy);
    odds_model_free(model);
    odds_options_free(options);
    odds_data_free(data);
}

TEST(a_start_saves_steps_and_keeps_the_optimum) {
    odds_data *data = random_rows();
    odds_options *options = OPTIONS("target", "y", "cv", "0");
    odds_model *cold, *warm, *stranger = defined(OPTIONS("coef", "age=9"));
    odds_result *first, *second;
    MUST(odds_fit_from(stranger, data, options, &cold, &first, &error));
    MUST(odds_fit_from(cold, data, options, &warm, &second, &error));
    check_same_estimates(warm, cold);
    assert_true(odds_result_number(second, "iterations") + 2 <
                odds_result_number(first, "iterations"));
    odds_result_free(first);
    odds_result_free(second);
    odds_model_free(stranger);
    odds_model_free(cold);
    odds_model_free(warm);
    odds_options_free(options);
    odds_data_free(data);
}

TEST(a_path_has_the_fit_at_each_c) {
    odds_data *data = random_rows();
    odds_options *options = OPTIONS("target", "y", "penalty", "l1", "cv", "0");
    double c[STEPS] = {NAN};
    odds_model *models[STEPS], *alone;
    odds_result *result;
    MUST(odds_fit_path(data, options, c, STEPS, models, &result, &error));
    assert_int_equal(odds_result_length(result, "notices"), 0);
    assert_near(c[STEPS - 1] / c[0], 100, 1e-9);
    for (int k = 0; k < STEPS; k++) {
        MUST(odds_options_set_number(options, "C", c[k], &error));
        MUST(odds_fit(data, options, &alone, NULL, &error));
        check_same_estimates(models[k], alone);
        odds_model_free(alone);
        odds_model_free(models[k]);
    }
    odds_result_free(result);

    c[1] = 100;
    MUST(odds_options_set(options, "max-iter", "2", &error));
    REFUSED(odds_fit_path(data, options, c, 2, models, NULL, &error), ODDS_NO_FIT, "C = 100");
    assert_null(models[0]);
    REFUSED(odds_fit_path(data, options, c, 0, models, NULL, &error), ODDS_BAD_USAGE, "one value");
    odds_options_free(options);
    odds_data_free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terms_have_names_and_estimates),
        cmocka_unit_test(other_estimates_change_the_scores_and_end_the_intervals),
        cmocka_unit_test(a_start_saves_steps_and_keeps_the_optimum),
        cmocka_unit_test(a_path_has_the_fit_at_each_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
