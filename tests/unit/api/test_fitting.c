/* Fits of data in memory: any layout, several at once, and cancelled. */
#include <pthread.h>

#include "api/calls.h"

enum { ROWS = 3001, WIDTH = 5 };

static double by_row[ROWS][WIDTH], labels[ROWS]; /* each cell is a float */

static int make_rows(void **state) {
    (void)state;
    Random random = {3, 0};
    for (int i = 0; i < ROWS; i++) {
        double z = -0.5;
        for (int j = 0; j < WIDTH; j++) {
            by_row[i][j] = random_uniform(&random) < 0.5 ? (float)random_normal(&random) : 0;
            z += (j - 2) * by_row[i][j];
        }
        labels[i] = random_uniform(&random) * (1 + exp(-z)) < 1;
    }
    return 0;
}

static odds_data *labelled(odds_data *data) {
    MUST(odds_data_add_numbers(data, "y", labels, &error));
    return data;
}

static odds_data *matrix(const void *cells, odds_type type, int64_t row_stride,
                         int64_t column_stride) {
    odds_data *data = new_data(ROWS);
    MUST(odds_data_add_matrix(data, NULL, WIDTH, cells, type, row_stride, column_stride, &error));
    return labelled(data);
}

static odds_data *sparse(void) {
    static int64_t starts[ROWS + 1];
    static int32_t indices[ROWS * WIDTH];
    static double values[ROWS * WIDTH];
    int64_t used = 0;
    for (int i = 0; i < ROWS; starts[++i] = used)
        for (int j = 0; j < WIDTH; j++)
            if (by_row[i][j] != 0) indices[used] = j, values[used++] = by_row[i][j];
    odds_data *data = new_data(ROWS);
    MUST(odds_data_add_sparse(data, NULL, WIDTH, starts, indices, values, &error));
    return labelled(data);
}

/* Takes the data. */
static odds_result *fitted(odds_data *data) {
    odds_options *options = OPTIONS("target", "y", "C", "0.1", "scale", "true");
    odds_result *result = NULL;
    MUST(odds_fit(data, options, NULL, &result, &error));
    odds_options_free(options);
    odds_data_free(data);
    return result;
}

TEST(every_layout_gives_the_same_fit) {
    static double by_column[WIDTH][ROWS];
    static float single[ROWS][WIDTH];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < WIDTH; j++) single[i][j] = (float)(by_column[j][i] = by_row[i][j]);
    odds_result *first = fitted(matrix(by_row, ODDS_FLOAT64, WIDTH, 1));
    odds_result *others[] = {fitted(matrix(by_column, ODDS_FLOAT64, 1, ROWS)),
                             fitted(matrix(single, ODDS_FLOAT32, WIDTH, 1)), fitted(sparse())};
    assert_near(odds_result_number_at(first, "coefficients", WIDTH, "estimate"), 2, 0.3);
    for (int k = 0; k < 3; k++) {
        for (int term = 0; term <= WIDTH; term++)
            assert_near(odds_result_number_at(others[k], "coefficients", term, "estimate"),
                        odds_result_number_at(first, "coefficients", term, "estimate"), 1e-9);
        assert_near(odds_result_number(others[k], "evaluation.log_loss"),
                    odds_result_number(first, "evaluation.log_loss"), 1e-9);
        assert_string_equal(odds_result_text_at(others[k], "coefficients", 1, "term"), "c1");
        odds_result_free(others[k]);
    }
    odds_result_free(first);
}

typedef struct {
    const odds_data *data;
    const odds_options *options;
    Capture text;
    odds_status status;
} Attempt;

/* Gathers the model's file and the result's JSON. */
static void *fit_and_write(void *context) {
    Attempt *attempt = context;
    odds_model *model = NULL;
    odds_result *result = NULL;
    const odds_output *output = INTO_CAPTURE(&attempt->text);
    attempt->status = odds_fit(attempt->data, attempt->options, &model, &result, NULL);
    if (!attempt->status) attempt->status = odds_model_write(model, output, NULL);
    if (!attempt->status) attempt->status = odds_result_write_json(result, output, NULL);
    odds_model_free(model);
    odds_result_free(result);
    return NULL;
}

TEST(fits_at_once_share_data_and_options_and_equal_a_fit_alone) {
    odds_data *data = matrix(by_row, ODDS_FLOAT64, WIDTH, 1);
    odds_options *options = OPTIONS("target", "y", "spline", "c1", "threads", "2");
    Attempt alone = {data, options, .status = ODDS_OK}, together[] = {alone, alone, alone};
    pthread_t threads[3];
    fit_and_write(&alone);
    assert_int_equal(alone.status, ODDS_OK);
    for (int k = 0; k < 3; k++)
        assert_int_equal(pthread_create(&threads[k], NULL, fit_and_write, &together[k]), 0);
    for (int k = 0; k < 3; k++) assert_int_equal(pthread_join(threads[k], NULL), 0);
    for (int k = 0; k < 3; k++) {
        assert_int_equal(together[k].status, ODDS_OK);
        assert_string_equal(together[k].text.text, alone.text.text);
        free(together[k].text.text);
    }
    free(alone.text.text);
    odds_options_free(options);
    odds_data_free(data);
}

static int cancel(void *calls, const char *stage, double done) {
    assert_true(*stage && done <= 1);
    ++*(int *)calls;
    return 1;
}

TEST(the_callback_cancels_and_no_handle_is_left) {
    odds_data *data = matrix(by_row, ODDS_FLOAT64, WIDTH, 1);
    odds_model *model = defined(OPTIONS("coef", "c5=1")), *made = model;
    odds_options *options = OPTIONS("target", "y");
    odds_result *result = NULL;
    int calls = 0;
    odds_options_set_progress(options, cancel, &calls);
    REFUSED(odds_fit(data, options, &made, &result, &error), ODDS_CANCELLED, "cancelled");
    assert_true(!made && !result);
    REFUSED(odds_predict(model, data, options, NULL, NULL, &result, &error), ODDS_CANCELLED, "");
    REFUSED(odds_evaluate(model, data, options, &result, &error), ODDS_CANCELLED, "");
    REFUSED(odds_calibrate(model, data, options, &made, &result, &error), ODDS_CANCELLED, "");
    assert_true(!made && !result);
    assert_int_equal(calls, 4);
    odds_options_free(options);
    odds_model_free(model);
    odds_data_free(data);
}

TEST(a_fitted_model_scores_as_its_saved_copy_does) {
    odds_data *data = matrix(by_row, ODDS_FLOAT64, WIDTH, 1);
    odds_options *options = OPTIONS("target", "y", "cv", "0", "spline", "c1", "bin", "c2:-1,0,1",
                                    "interact", "c3:c4", "offset", "c5");
    odds_model *model = NULL, *copy = NULL;
    Capture text = {0};
    MUST(odds_fit(data, options, &model, NULL, &error));
    MUST(odds_model_write(model, INTO_CAPTURE(&text), &error));
    MUST(odds_model_parse(text.text, text.length, &copy, &error));
    static double original[ROWS], copied[ROWS];
    MUST(odds_predict(model, data, NULL, original, NULL, NULL, &error));
    MUST(odds_predict(copy, data, NULL, copied, NULL, NULL, &error));
    assert_memory_equal(original, copied, sizeof original);
    double residual = 0; /* the unpenalised intercept makes it 0 */
    for (int i = 0; i < ROWS; i++) residual += copied[i] - labels[i];
    assert_near(residual, 0, 1e-6);
    free(text.text);
    odds_model_free(model);
    odds_model_free(copy);
    odds_options_free(options);
    odds_data_free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_gives_the_same_fit),
        cmocka_unit_test(fits_at_once_share_data_and_options_and_equal_a_fit_alone),
        cmocka_unit_test(the_callback_cancels_and_no_handle_is_left),
        cmocka_unit_test(a_fitted_model_scores_as_its_saved_copy_does),
    };
    return cmocka_run_group_tests(tests, make_rows, NULL);
}
