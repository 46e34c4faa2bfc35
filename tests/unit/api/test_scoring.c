/* A row gets the same bits alone and in a batch of any layout. */
#include <stdio.h>

#include "api/calls.h"

/* More than two blocks, and no multiple of the rows or columns that are taken at once. */
enum { ROWS = 4133, WIDTH = 19 };

typedef struct {
    odds_model *model;
    double cells[ROWS][WIDTH]; /* each is a float, and most are 0 */
    double expected[ROWS];
} Plain;

static int make_plain(void **state) {
    Plain *plain = *state = calloc(1, sizeof *plain);
    Random random = {1, 0};
    odds_options *options = OPTIONS("intercept", "-0.3");
    for (int j = 0; j < WIDTH; j++) {
        char coefficient[64];
        (void)snprintf(coefficient, sizeof coefficient, "c%d=%.17g", j + 1, random_normal(&random));
        MUST(odds_options_set(options, "coef", coefficient, &error));
    }
    plain->model = defined(options);
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < WIDTH; j++)
            if (random_uniform(&random) < 0.4) plain->cells[i][j] = (float)random_normal(&random);
        odds_model_score(plain->model, plain->cells[i], NULL, &plain->expected[i]);
    }
    return 0;
}

static int free_plain(void **state) {
    odds_model_free(((Plain *)*state)->model);
    free(*state);
    return 0;
}

/* Takes the data. */
static void assert_scores(const odds_model *model, odds_data *data, const double *expected) {
    static double logits[ROWS];
    for (int threads = 1; threads <= 3; threads += 2) {
        odds_options *options = OPTIONS("threads", threads == 1 ? "1" : "3");
        memset(logits, 0, sizeof logits);
        MUST(odds_predict(model, data, options, NULL, logits, NULL, &error));
        assert_memory_equal(logits, expected, sizeof logits);
        odds_options_free(options);
    }
    odds_data_free(data);
}

static void matrices_of_each_order_and_type(void **state) {
    const Plain *plain = *state;
    static double doubles[ROWS * WIDTH];
    static float floats[ROWS * WIDTH];
    const int64_t layouts[][3] = {/* where row 0 starts, and the two strides */
                                  {0, WIDTH, 1},
                                  {0, 1, ROWS},
                                  {(int64_t)ROWS * WIDTH - 1, -WIDTH, -1}};
    for (int k = 0; k < 6; k++) {
        const int64_t start = layouts[k / 2][0], *strides = &layouts[k / 2][1];
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < WIDTH; j++) {
                int64_t at = start + i * strides[0] + j * strides[1];
                floats[at] = (float)(doubles[at] = plain->cells[i][j]);
            }
        }
        odds_data *data = new_data(ROWS);
        const void *values = k % 2 ? (void *)&floats[start] : (void *)&doubles[start];
        MUST(odds_data_add_matrix(data, NULL, WIDTH, values, k % 2 ? ODDS_FLOAT32 : ODDS_FLOAT64,
                                  strides[0], strides[1], &error));
        assert_scores(plain->model, data, plain->expected);
    }
}

/* Column k of the sparse block is the model's column order[k]; the others are dense. */
static void assert_sparse_scores(const Plain *plain, const int *order, int count) {
    static int64_t starts[ROWS + 1];
    static int32_t indices[ROWS * WIDTH];
    static double values[ROWS * WIDTH];
    int64_t used = 0;
    for (int i = 0; i < ROWS; starts[++i] = used) {
        for (int k = 0; k < count; k++) {
            values[used] = order[k] < 0 ? 9 : plain->cells[i][order[k]];
            if (values[used] != 0) indices[used++] = k;
        }
    }
    const char *names[WIDTH + 1];
    bool sparse[WIDTH] = {0};
    for (int k = 0; k < count; k++) {
        names[k] = order[k] < 0 ? "unknown" : odds_model_column_name(plain->model, order[k]);
        if (order[k] >= 0) sparse[order[k]] = true;
    }
    odds_data *data = new_data(ROWS);
    MUST(odds_data_add_sparse(data, names, count, starts, indices, values, &error));
    for (int j = 0; j < WIDTH; j++) {
        const char *name = odds_model_column_name(plain->model, j);
        if (!sparse[j])
            MUST(odds_data_add_matrix(data, &name, 1, &plain->cells[0][j], ODDS_FLOAT64, WIDTH, 0,
                                      &error));
    }
    assert_scores(plain->model, data, plain->expected);
}

static void sparse_rows_in_any_order_and_beside_dense_columns(void **state) {
    int all[WIDTH];
    for (int j = 0; j < WIDTH; j++) all[j] = j;
    assert_sparse_scores(*state, all, WIDTH);
    assert_sparse_scores(*state, (const int[]){0, 1, -1, 5, 6, 7, 12, 18}, 8);
    assert_sparse_scores(*state, (const int[]){17, 3, 4, -1, 0, 9, 8}, 7);
}

TEST(every_kind_of_effect_with_missing_values_and_unseen_levels) {
    enum { COLUMNS = 8, OFFSET = 7 };
    static const char *const LEVELS[] = {"rome", "Athens", "Lima", "2.0", "10", " NA"};
    static double numbers[COLUMNS][ROWS], expected[ROWS];
    static int32_t codes[COLUMNS][ROWS];
    odds_model *model = NULL;
    MUST(odds_model_load(FIXTURES "model-1.json", &model, &error));
    assert_int_equal(odds_model_column_count(model), COLUMNS);

    Random random = {2, 0};
    for (int i = 0; i < ROWS; i++) {
        double row[COLUMNS];
        const char *texts[COLUMNS];
        for (int j = 0; j < COLUMNS; j++) {
            bool blank = j != OFFSET && random_uniform(&random) < 0.1;
            row[j] = numbers[j][i] = blank ? NAN : (j ? 4 : 90) * random_uniform(&random);
            codes[j][i] = blank ? -1 : (int32_t)random_below(&random, 6);
            texts[j] = blank ? NULL : LEVELS[codes[j][i]];
        }
        assert_true(odds_model_score(model, row, texts, &expected[i]) > 0);
    }
    odds_data *data = new_data(ROWS);
    for (int j = COLUMNS - 1; j >= 0; j--) {
        const char *name = odds_model_column_name(model, j);
        if (odds_model_column_is_text(model, j))
            MUST(odds_data_add_levels(data, name, codes[j], LEVELS, 6, &error));
        else MUST(odds_data_add_numbers(data, name, numbers[j], &error));
    }
    odds_result *result = NULL;
    MUST(odds_predict(model, data, NULL, NULL, NULL, &result, &error));
    assert_int_equal(odds_result_length(result, "notices"),
                     6 + 2); /* missing values; unseen levels */
    odds_result_free(result);
    assert_scores(model, data, expected);
    odds_model_free(model);
}

TEST(a_number_that_training_listed_as_missing_is_missing) {
    const double x[] = {1, 2, -999, 4, 5, 3}, y[] = {0, 0, 1, 1, 1, 0}, blank = NAN;
    odds_data *data = new_data(6);
    MUST(odds_data_add_numbers(data, "x", x, &error));
    MUST(odds_data_add_numbers(data, "y", y, &error));
    odds_options *options = OPTIONS("target", "y", "na", "-999", "cv", "0");
    odds_model *model = NULL;
    MUST(odds_fit(data, options, &model, NULL, &error));
    double batch[6], mean = 3;
    MUST(odds_predict(model, data, NULL, batch, NULL, NULL, &error));
    assert_true(odds_model_score(model, &x[2], NULL, NULL) == batch[2]);
    assert_true(odds_model_score(model, &blank, NULL, NULL) == batch[2]);
    assert_true(fabs(odds_model_score(model, &mean, NULL, NULL) - batch[2]) < 1e-12);
    odds_model_free(model);
    odds_options_free(options);
    odds_data_free(data);
}

TEST(a_row_that_cannot_be_scored_is_nan_alone_and_an_error_in_a_batch) {
    odds_model *model = defined(OPTIONS("coef", "log1p(c1)=1", "coef", "c2=1e300"));
    const struct {
        double cells[2];
        const char *words;
    } rows[] = {{{-1, 0}, "row 2, column c1: the model takes log1p"},
                {{0, NAN}, "row 2, column c2: the number is missing"},
                {{INFINITY, 0}, "row 2, column c1: the number is infinite"},
                {{0, -INFINITY}, "row 2, column c2: the number is infinite"},
                {{0, 1e300}, "row 2: the score is too large"}};
    for (size_t k = 0; k < sizeof rows / sizeof *rows; k++) {
        double logit = 0, cells[] = {1, 1, rows[k].cells[0], rows[k].cells[1]};
        assert_true(isnan(odds_model_score(model, rows[k].cells, NULL, &logit)) && isnan(logit));
        odds_data *data = new_data(2);
        MUST(odds_data_add_matrix(data, NULL, 2, cells, ODDS_FLOAT64, 2, 1, &error));
        REFUSED(odds_predict(model, data, NULL, NULL, NULL, NULL, &error), ODDS_BAD_DATA,
                rows[k].words);
        odds_data_free(data);
    }
    odds_model_free(model);
}

TEST(data_in_memory_becomes_csv) {
    odds_model *model = defined(OPTIONS("coef", "x=1", "positive", "a,b", "negative", "=no"));
    odds_options *options = OPTIONS("keep", "x", "logit", "true");
    odds_data *data = new_data(2);
    const double x[] = {0, -800};
    MUST(odds_data_add_numbers(data, "x", x, &error));
    Capture csv = {0};
    odds_result *result = NULL;
    MUST(odds_predict_csv(model, data, options, INTO_CAPTURE(&csv), &result, &error));
    assert_string_equal(csv.text, "x,logit,probability,prediction\n0,0,0.5,\"a,b\"\n"
                                  "-800,-800,0,'=no\n");
    assert_near(odds_result_number(result, "rows"), 2, 0);
    assert_near(odds_result_number(result, "positives"), 1, 0);
    free(csv.text);
    odds_result_free(result);
    odds_data_free(data);
    odds_options_free(options);
    odds_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices_of_each_order_and_type),
        cmocka_unit_test(sparse_rows_in_any_order_and_beside_dense_columns),
        cmocka_unit_test(every_kind_of_effect_with_missing_values_and_unseen_levels),
        cmocka_unit_test(a_number_that_training_listed_as_missing_is_missing),
        cmocka_unit_test(a_row_that_cannot_be_scored_is_nan_alone_and_an_error_in_a_batch),
        cmocka_unit_test(data_in_memory_becomes_csv),
    };
    return cmocka_run_group_tests(tests, make_plain, free_plain);
}
