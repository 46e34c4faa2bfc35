/* The functions for models of any family, and the older ones' refusal of several classes. */
#include "api/calls.h"

enum { ROWS = 101, COLUMNS = 5, CLASSES = 9, TERMS = COLUMNS + 1 };
static const char *const FAMILIES[] = {"multinomial", "ordinal"};

/* Quarters, so that floats hold them; a third are 0. */
static double x[ROWS][COLUMNS];

static odds_data *by_row(void) {
    static double y[ROWS];
    Random random = {.seed = 3};
    for (int i = 0; i < ROWS; i++) {
        y[i] = i % CLASSES;
        for (int j = 0; j < COLUMNS; j++)
            x[i][j] = (i + j) % 3 ? round(4 * random_normal(&random) + y[i]) / 4 : 0;
    }
    odds_data *data = new_data(ROWS);
    MUST(odds_data_add_matrix(data, NULL, COLUMNS, x, ODDS_FLOAT64, COLUMNS, 1, &error));
    MUST(odds_data_add_numbers(data, "y", y, &error));
    return data;
}

static odds_data *as_floats(int64_t row_stride, int64_t column_stride) {
    static float cells[ROWS * COLUMNS];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            cells[i * row_stride + j * column_stride] = (float)x[i][j];
    odds_data *data = new_data(ROWS);
    MUST(odds_data_add_matrix(data, NULL, COLUMNS, cells, ODDS_FLOAT32, row_stride, column_stride,
                              &error));
    return data;
}

static odds_data *as_sparse(void) {
    static int64_t starts[ROWS + 1];
    static int32_t indices[ROWS * COLUMNS];
    static double values[ROWS * COLUMNS];
    int64_t count = 0;
    for (int i = 0; i < ROWS; starts[++i] = count)
        for (int j = 0; j < COLUMNS; j++)
            if (x[i][j] != 0) indices[count] = j, values[count++] = x[i][j];
    odds_data *data = new_data(ROWS);
    MUST(odds_data_add_sparse(data, NULL, COLUMNS, starts, indices, values, &error));
    return data;
}

static odds_model *fitted(const char *family) {
    odds_data *data = by_row();
    odds_options *options = OPTIONS("target", "y", "family", family, "cv", "0");
    odds_model *model = NULL;
    MUST(odds_fit(data, options, &model, NULL, &error));
    odds_options_free(options);
    odds_data_free(data);
    return model;
}

/* Takes the data. */
static void check_batch(const odds_model *model, odds_data *data) {
    static double batch[ROWS * CLASSES];
    MUST(odds_predict_classes(model, data, NULL, batch, NULL, NULL, &error));
    for (int i = 0; i < ROWS; i++) {
        double alone[CLASSES];
        assert_int_equal(odds_model_score_classes(model, x[i], NULL, alone), ODDS_OK);
        for (int k = 0; k < CLASSES; k++) assert_near(batch[i * CLASSES + k], alone[k], 1e-14);
    }
    odds_data_free(data);
}

TEST(a_row_alone_scores_as_in_any_batch) {
    for (int f = 0; f < 2; f++) {
        odds_model *model = fitted(FAMILIES[f]);
        check_batch(model, as_sparse());
        odds_data *data = by_row();
        x[50][2] = NAN;
        check_batch(model, data);
        check_batch(model, as_floats(COLUMNS, 1));
        check_batch(model, as_floats(1, ROWS));
        double p[CLASSES], infinite[COLUMNS] = {INFINITY};
        assert_int_equal(odds_model_score_classes(model, infinite, NULL, p), ODDS_BAD_DATA);
        assert_true(isnan(p[CLASSES - 1]));
        odds_model_free(model);
    }
}

TEST(the_functions_of_one_score_refuse) {
    for (int f = 0; f < 2; f++) {
        odds_model *model = fitted(FAMILIES[f]), *copy;
        odds_data *data = by_row();
        double place = 7;
        int64_t count;
        assert_string_equal(odds_model_family(model), FAMILIES[f]);
        assert_null(odds_model_estimates(model));
        assert_true(isnan(odds_model_score(model, x[0], NULL, NULL)));
        REFUSED(odds_predict(model, data, NULL, &place, &place, NULL, &error), ODDS_BAD_USAGE,
                FAMILIES[f]);
        REFUSED(odds_evaluate_curve(model, data, NULL, &place, NULL, NULL, &count, &error),
                ODDS_BAD_USAGE, "odds_evaluate_curve");
        REFUSED(odds_model_with_estimates(model, &place, &copy, &error), ODDS_BAD_USAGE,
                "binomial");
        assert_near(place, 7, 0);
        REFUSED(odds_evaluate_auc(model, data, NULL, 1, &place, &error), ODDS_BAD_USAGE,
                "binomial");
        odds_data_free(data);
        odds_model_free(model);
    }
}

TEST(other_estimates_for_each_class) {
    odds_model *model = fitted("multinomial"), *copy;
    double estimates[CLASSES * TERMS] = {[TERMS + 1] = log(2)}, p[CLASSES];
    MUST(odds_model_with_class_estimates(model, estimates, NULL, &copy, &error));
    odds_model_free(model);
    assert_int_equal(odds_model_score_classes(copy, (double[COLUMNS]){1}, NULL, p), ODDS_OK);
    assert_near(p[1], 0.2, 1e-15);
    assert_memory_equal(odds_model_class_estimates(copy, 1), estimates + TERMS, TERMS * sizeof *p);
    assert_null(odds_model_class_estimates(copy, CLASSES));
    assert_string_equal(odds_model_class_name(copy, 8), "8");
    assert_null(odds_model_class_name(copy, CLASSES));
    assert_null(odds_model_cutpoints(copy));
    REFUSED(odds_model_with_class_estimates(copy, estimates, p, &model, &error), ODDS_BAD_USAGE,
            "cutpoints");
    odds_model_free(copy);
}

TEST(other_cutpoints) {
    odds_model *model = fitted("ordinal"), *copy;
    double estimates[TERMS] = {0, 2}, cutpoints[] = {2, 3, 4, 5, 6, 7, 8, 9}, p[CLASSES];
    MUST(odds_model_with_class_estimates(model, estimates, cutpoints, &copy, &error));
    assert_int_equal(odds_model_score_classes(copy, (double[COLUMNS]){1}, NULL, p), ODDS_OK);
    assert_near(p[0], 0.5, 1e-15);
    assert_memory_equal(odds_model_cutpoints(copy), cutpoints, sizeof cutpoints);
    odds_model_free(copy);
    cutpoints[3] = 0;
    REFUSED(odds_model_with_class_estimates(model, estimates, cutpoints, &copy, &error),
            ODDS_BAD_USAGE, "must not fall");
    odds_model_free(model);
}

TEST(a_binomial_model_has_two_classes) {
    odds_model *model = defined(OPTIONS("coef", "a=1", "positive", "up", "negative", "down"));
    assert_int_equal(odds_model_class_count(model), 2);
    assert_string_equal(odds_model_class_name(model, 0), "down");
    const double a[] = {0, log(3), -log(4)}, want[] = {0.5, 0.5, 0.25, 0.75, 0.8, 0.2};
    double p[6], z[3];
    odds_data *data = new_data(3);
    MUST(odds_data_add_numbers(data, "a", a, &error));
    MUST(odds_predict_classes(model, data, NULL, p, z, NULL, &error));
    for (int k = 0; k < 6; k++) assert_near(p[k], want[k], 1e-15);
    assert_memory_equal(z, a, sizeof z);
    odds_data_free(data);
    odds_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_alone_scores_as_in_any_batch),
        cmocka_unit_test(the_functions_of_one_score_refuse),
        cmocka_unit_test(other_estimates_for_each_class),
        cmocka_unit_test(other_cutpoints),
        cmocka_unit_test(a_binomial_model_has_two_classes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
