/* Each allocation fails in turn, those of other libraries too: a clean error, and no leak. */
#include <errno.h>

#include "api/faults.h"

/* This program's own allocator stands in front of the C library's, or of a sanitizer's. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define BEHIND(name) __interceptor_##name
#define THREADS "1" /* a sanitizer cannot start a thread without memory of its own */
#else
#define BEHIND(name) __libc_##name
#define THREADS "2"
#endif
#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined")))
#define IN_FRONT __attribute__((visibility("default"))) UNCHECKED

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
void *BEHIND(malloc)(size_t size);
void *BEHIND(calloc)(size_t count, size_t size);
void *BEHIND(realloc)(void *block, size_t size);
void BEHIND(free)(void *block);

static atomic_llong blocks;

UNCHECKED static bool refuses(void) {
    if (!countdown || !fault_is_due()) return false;
    errno = ENOMEM;
    return true;
}

IN_FRONT void *malloc(size_t size) {
    if (refuses()) return NULL;
    blocks++;
    return BEHIND(malloc)(size);
}

IN_FRONT void *calloc(size_t count, size_t size) {
    if (refuses()) return NULL;
    blocks++;
    return BEHIND(calloc)(count, size);
}

IN_FRONT void *realloc(void *block, size_t size) {
    if (refuses()) return NULL;
    blocks += !block;
    return BEHIND(realloc)(block, size);
}

IN_FRONT void free(void *block) {
    blocks -= block != NULL;
    BEHIND(free)(block);
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

static void fail_each_allocation(odds_status (*run)(const void *, Product *), const void *subject) {
    Scenario scenario = {run, subject, ODDS_NO_MEMORY, "out of memory", .held = &blocks};
    assert_true(fail_each_step(scenario) >= 3);
}

#define FAIL_EACH_IN_A_FIT(path, ...)                                                              \
    fail_each_allocation(run_fit, &(Fitting){path, WORDS(__VA_ARGS__, "threads", THREADS), NULL})

TEST(a_fit_with_every_kind_of_term_and_a_report) {
    FAIL_EACH_IN_A_FIT("short.csv", "charts", "1", "target", "y", "cv", "2", "spline", "a:3", "bin",
                       "b", "interact", "a:g", "missing", "flag", "save-predictions", "seen.csv");
}

TEST(a_fit_with_shapes_a_pair_and_a_direction) {
    FILE *file = fopen("crossed.csv", "w");
    assert_non_null(file);
    (void)fputs("a,b,y\n", file);
    for (int i = 0; i < 144; i++)
        (void)fprintf(file, "%d,%d,%d\n", i % 4, i / 4 % 3,
                      (i % 4 > 1) == (i / 4 % 3 > 0) || i < 12);
    assert_int_equal(fclose(file), 0);
    FAIL_EACH_IN_A_FIT("crossed.csv", "charts", "1", "target", "y", "auto", "1", "monotone", "a=up",
                       "cv", "0");
}

TEST(a_fit_without_a_penalty) {
    FAIL_EACH_IN_A_FIT("short.csv", "target", "y", "penalty", "none", "cluster", "g", "log", "b",
                       "test", "short.csv");
}

TEST(a_fit_that_is_validated_every_way) {
    FAIL_EACH_IN_A_FIT("short.csv", "charts", "1", "target", "y", "cv", "2", "repeats", "2",
                       "bootstrap", "2", "by", "g");
    FAIL_EACH_IN_A_FIT("short.csv", "target", "y", "cv", "2", "time", "b", "missing", "drop");
}

TEST(a_lasso_with_a_threshold_rule) {
    FAIL_EACH_IN_A_FIT("short.csv", "target", "y", "penalty", "l1", "weights", "b", "cv", "0",
                       "threshold", "f1");
}

TEST(firths_fit_and_profile_intervals) {
    FAIL_EACH_IN_A_FIT("short.csv", "target", "y", "penalty", "firth", "features", "b", "cv", "0");
    FAIL_EACH_IN_A_FIT("short.csv", "target", "y", "penalty", "none", "ci", "profile", "features",
                       "b", "cv", "0");
}

TEST(the_designs_of_studies) {
    FAIL_EACH_IN_A_FIT("short.csv", "charts", "1", "target", "y", "cv", "2", "matched", "g");
    FAIL_EACH_IN_A_FIT("short.csv", "target", "y", "cv", "0", "penalty", "none", "sampling-weights",
                       "b", "strata", "g", "diagnostics", "rows.csv");
    FAIL_EACH_IN_A_FIT("short.csv", "target", "y", "cv", "0", "penalty", "none", "missing",
                       "multiple:2", "crude", "1", "na", "r");
}

TEST(a_spooled_fit) {
    FAIL_EACH_IN_A_FIT(LONG_TABLE, SPOOLING);
}

static odds_status run_reading(const void *path, Product *product) {
    odds_options *options;
    odds_model *model = NULL;
    odds_data *data = NULL;
    odds_error *error = &product->error;
    odds_status status = set_options(WORDS("intercept", "1", "keep", "1"), &options, error);
    if (!status) status = odds_define(options, &model, error);
    if (!status) status = odds_data_from_file(path, &data, error);
    if (!status) status = odds_predict_csv(model, data, options, INTO(product), NULL, error);
    odds_data_free(data);
    odds_model_free(model);
    odds_options_free(options);
    return status;
}

TEST(reading_compressed_files_and_libsvm) {
    fail_each_allocation(run_reading, FIXTURES "table.csv.gz");
    fail_each_allocation(run_reading, FIXTURES "table.csv.zst");
    fail_each_allocation(run_reading, FIXTURES "table.csv.xz");
    FILE *file = fopen("rows.svm", "w");
    assert_non_null(file);
    for (int i = 0; i < 30; i++) (void)fprintf(file, "%d %d:1 1:%d\n", i % 2, 900000 + i % 5, i);
    assert_int_equal(fclose(file), 0);
    FAIL_EACH_IN_A_FIT("rows.svm", "cv", "0");
}

static odds_status run_saving(const void *path, Product *product) {
    odds_model *model = NULL;
    odds_status status = odds_model_load(path, &model, &product->error);
    if (!status) status = odds_model_save(model, "model.json", &product->error);
    if (!status) status = odds_model_write(model, INTO(product), &product->error);
    odds_model_free(model);
    return status;
}

TEST(loading_and_saving) {
    fail_each_allocation(run_saving, FIXTURES "model-1.json");
    fail_each_allocation(run_saving, FIXTURES "model-2-pairs.json");
    fail_each_allocation(run_saving, FIXTURES "model-2-shapes.json");

    /* The reader's window has to grow for so long a name. */
    static char term[100000];
    memset(term, 'x', sizeof term);
    memcpy(term + sizeof term - sizeof "=1", "=1", sizeof "=1");
    odds_model *model = defined(OPTIONS("coef", term));
    MUST(odds_model_save(model, "long.json", &error));
    odds_model_free(model);
    fail_each_allocation(run_saving, "long.json");
}

static odds_status run_scoring(const void *model, Product *product) {
    odds_options *options;
    odds_data *data = NULL;
    odds_result *result = NULL;
    odds_error *error = &product->error;
    odds_status status =
        set_options(WORDS("keep", "city", "notes", "1", "reasons", "2"), &options, error);
    if (!status) status = odds_data_from_file(FIXTURES "model-1-scores.csv", &data, error);
    if (!status) status = odds_predict_csv(model, data, options, INTO(product), &result, error);
    if (!status) status = odds_result_write_json(result, INTO(product), error);
    odds_result_free(result);
    odds_data_free(data);
    odds_options_free(options);
    return status;
}

static odds_status run_comparison(const void *model, Product *product) {
    odds_options *options;
    odds_data *data = NULL;
    odds_result *result = NULL;
    odds_error *error = &product->error;
    odds_status status = set_options(WORDS("charts", "1", "group", "g"), &options, error);
    if (!status) status = odds_data_from_file("short.csv", &data, error);
    if (!status) status = odds_compare(model, model, data, options, &result, error);
    if (!status) status = odds_result_write_html(result, INTO(product), error);
    odds_result_free(result);
    odds_data_free(data);
    odds_options_free(options);
    return status;
}

static odds_status run_tables(const void *model, Product *product) {
    odds_options *options;
    odds_data *data = NULL;
    odds_result *effects = NULL, *description = NULL, *monitoring = NULL;
    odds_error *error = &product->error;
    odds_status status =
        set_options(WORDS("target", "y", "by", "y", "threads", THREADS), &options, error);
    if (!status) status = odds_data_from_file("short.csv", &data, error);
    if (!status) status = odds_effects(model, data, options, &effects, error);
    if (!status) status = odds_describe(data, options, &description, error);
    if (!status) status = odds_monitor(model, data, options, &monitoring, error);
    for (const char *const *format = WORDS("html", "md", "tex", "csv"); *format && !status;
         format++)
        status = odds_result_write_table(**format == 'h' ? effects : description, *format,
                                         INTO(product), error);
    odds_result_free(monitoring);
    odds_result_free(description);
    odds_result_free(effects);
    odds_data_free(data);
    odds_options_free(options);
    return status;
}

TEST(the_tables_of_a_paper) {
    odds_options *options = OPTIONS("target", "y", "cv", "0", "interact", "a:g");
    odds_data *data = NULL;
    odds_model *model = NULL;
    MUST(odds_data_from_file("short.csv", &data, &error));
    MUST(odds_fit(data, options, &model, NULL, &error));
    fail_each_allocation(run_tables, model);
    odds_model_free(model);
    odds_data_free(data);
    odds_options_free(options);
}

TEST(a_fit_with_learnt_bins_and_a_prior) {
    FILE *file = fopen("card.csv", "w");
    assert_non_null(file);
    (void)fputs("a,g,y\n", file);
    for (int i = 0; i < 144; i++)
        (void)fprintf(file, "%d,%c,%d\n", i % 4, 'a' + i / 4 % 3,
                      i % 4 + 2 * (i / 4 % 3 > 0) + i / 72 > 3);
    assert_int_equal(fclose(file), 0);
    FAIL_EACH_IN_A_FIT("card.csv", "charts", "1", "target", "y", "cv", "2", "auto-bin", "*",
                       "special", "a=0", "prior", "0.1");
    assert_int_equal(remove("card.csv"), 0);
}

static odds_status run_card(const void *model, Product *product) {
    odds_status status = ODDS_OK;
    for (const char *const *to = WORDS("pmml", "sql"); *to && !status; to++) {
        odds_options *options;
        status = set_options(WORDS("to", *to, "reasons", "2", "reason-text", "x=Low", "max-points",
                                   "9", **to == 's' ? "points" : NULL, "1"),
                             &options, &product->error);
        if (!status) status = odds_export(model, options, INTO(product), &product->error);
        odds_options_free(options);
    }
    return status;
}

TEST(the_exports_of_a_card) {
    odds_model *model = NULL;
    MUST(odds_model_load(FIXTURES "model-2-card.json", &model, &error));
    fail_each_allocation(run_card, model);
    odds_model_free(model);
}

TEST(a_comparison) {
    odds_options *options;
    odds_model *model = NULL;
    MUST(set_options(WORDS("coef", "(b-1)^2=0.1", "fill", "b=1"), &options, &error));
    MUST(odds_define(options, &model, &error));
    fail_each_allocation(run_comparison, model);
    odds_model_free(model);
    odds_options_free(options);
}

TEST(scoring_a_file) {
    odds_model *model = NULL;
    MUST(odds_model_load(FIXTURES "model-1.json", &model, &error));
    fail_each_allocation(run_scoring, model);
    odds_model_free(model);
}

static odds_status run_classes(const void *model, Product *product) {
    odds_options *options;
    odds_data *data = NULL;
    odds_model *calibrated = NULL;
    odds_result *result = NULL, *explanation = NULL;
    odds_error *error = &product->error;
    odds_status status = set_options(WORDS("logit", "1", "threads", THREADS), &options, error);
    if (!status) status = odds_data_from_file(FIXTURES "model-2-ordinal-scores.csv", &data, error);
    if (!status) status = odds_predict_csv(model, data, options, INTO(product), NULL, error);
    if (!status)
        status = odds_model_cutpoints(model)
                     ? odds_evaluate(model, data, options, &result, error)
                     : odds_calibrate(model, data, options, &calibrated, &result, error);
    if (!status && calibrated) status = odds_model_write(calibrated, INTO(product), error);
    if (!status) status = odds_result_write_json(result, INTO(product), error);
    if (!status)
        status = odds_explain(model, WORDS("x0"), WORDS("1"), 1, NULL, &explanation, error);
    if (!status) status = odds_result_write_json(explanation, INTO(product), error);
    odds_result_free(explanation);
    odds_result_free(result);
    odds_model_free(calibrated);
    odds_data_free(data);
    odds_options_free(options);
    return status;
}

TEST(saved_models_of_several_classes) {
    const char *paths[] = {FIXTURES "model-2-multinomial.json", FIXTURES "model-2-ordinal.json"};
    for (int k = 0; k < 2; k++) {
        fail_each_allocation(run_saving, paths[k]);
        odds_model *model = NULL;
        MUST(odds_model_load(paths[k], &model, &error));
        fail_each_allocation(run_classes, model);
        odds_model_free(model);
    }
}

TEST(three_labels_with_a_test_file) {
    FAIL_EACH_IN_A_FIT("short.csv", "target", "g", "positive", "p", "versus", "q", "test",
                       "short.csv");
    FAIL_EACH_IN_A_FIT("short.csv", "target", "g", "family", "multinomial", "test", "short.csv",
                       "save-predictions", "seen.csv");
}

static odds_status run_arrays(const void *options, Product *product) {
    static const double X[] = {1, 2, 3, 4, NAN, 6, 7, 8}, Y[] = {0, 0, 1, 0, 1, 0, 1, 1};
    static const int32_t CODES[] = {0, 1, -1, 1, 0, 1, 0, 1};
    double scores[8] = {0};
    odds_error *error = &product->error;
    odds_data *data;
    odds_model *model = NULL, *calibrated = NULL;
    odds_result *result = NULL;
    odds_status status = odds_data_new(8, &data, error);
    if (!status) status = odds_data_add_numbers(data, "x", X, error);
    if (!status) status = odds_data_add_numbers(data, "y", Y, error);
    if (!status) status = odds_data_add_levels(data, "g", CODES, WORDS("é", "b"), 2, error);
    if (!status) status = odds_fit(data, options, &model, NULL, error);
    if (!status) status = odds_calibrate(model, data, options, &calibrated, NULL, error);
    if (!status) status = odds_predict(calibrated, data, NULL, scores, NULL, NULL, error);
    if (!status) status = odds_evaluate(model, data, NULL, &result, error);
    if (!status) status = odds_result_write_json(result, INTO(product), error);
    hash_bytes(product, (const char *)scores, sizeof scores);
    odds_result_free(result);
    odds_model_free(calibrated);
    odds_model_free(model);
    odds_data_free(data);
    return status;
}

TEST(arrays_in_memory) {
    odds_options *options = OPTIONS("target", "y", "cv", "0", "intercept-only", "1");
    fail_each_allocation(run_arrays, options);
    odds_options_free(options);
}

enum { SHARD_ROWS = 60 };

/* Both shards are the same rows, and their answers are merged before they are handed in. */
static odds_status run_round(void *shard, const odds_round *round, odds_error *error) {
    Capture answers = {0};
    odds_status status = ODDS_OK;
    for (int k = 0; k < 2 && !status; k++)
        status = odds_shard_answer(round->request, round->request_length, shard, k * SHARD_ROWS,
                                   NULL, INTO_CAPTURE(&answers), error);
    if (status == ODDS_BAD_FILE) status = FAIL_INTO(error, ODDS_NO_MEMORY, "out of memory");
    if (!status) status = odds_shard_merge(answers.text, answers.length, &round->answers, error);
    free(answers.text);
    return status;
}

typedef struct {
    odds_data *shard;
    const char *const *words;
} ShardFit;

static odds_status run_shards(const void *context, Product *product) {
    const ShardFit *fit = context;
    odds_options *options;
    odds_result *result = NULL;
    odds_error *error = &product->error;
    odds_status status = set_options(fit->words, &options, error);
    if (!status)
        status = odds_fit_shards(fit->shard, run_round, fit->shard, options, NULL, &result, error);
    if (!status) status = odds_result_write_json(result, INTO(product), error);
    odds_result_free(result);
    odds_options_free(options);
    return status;
}

TEST(a_fit_to_shards) {
    double x[SHARD_ROWS], y[SHARD_ROWS];
    int32_t codes[SHARD_ROWS];
    for (int i = 0; i < SHARD_ROWS; i++) x[i] = i % 7, y[i] = i % 2, codes[i] = i % 3 - 1;
    odds_data *shard = new_data(SHARD_ROWS);
    MUST(odds_data_add_numbers(shard, "x", x, &error));
    MUST(odds_data_add_numbers(shard, "y", y, &error));
    MUST(odds_data_add_levels(shard, "g", codes, WORDS("a", "b"), 2, &error));
    fail_each_allocation(run_shards, &(ShardFit){shard, WORDS("target", "y", "tol", "0.1")});
    fail_each_allocation(run_shards, &(ShardFit){shard, WORDS("target", "g", "tol", "0.1", "family",
                                                              "multinomial")});
    odds_data_free(shard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fit_with_every_kind_of_term_and_a_report),
        cmocka_unit_test(a_fit_with_shapes_a_pair_and_a_direction),
        cmocka_unit_test(a_fit_without_a_penalty),
        cmocka_unit_test(a_fit_that_is_validated_every_way),
        cmocka_unit_test(a_comparison),
        cmocka_unit_test(a_fit_with_learnt_bins_and_a_prior),
        cmocka_unit_test(the_exports_of_a_card),
        cmocka_unit_test(the_designs_of_studies),
        cmocka_unit_test(the_tables_of_a_paper),
        cmocka_unit_test(a_lasso_with_a_threshold_rule),
        cmocka_unit_test(firths_fit_and_profile_intervals),
        cmocka_unit_test(a_spooled_fit),
        cmocka_unit_test(reading_compressed_files_and_libsvm),
        cmocka_unit_test(loading_and_saving),
        cmocka_unit_test(scoring_a_file),
        cmocka_unit_test(saved_models_of_several_classes),
        cmocka_unit_test(three_labels_with_a_test_file),
        cmocka_unit_test(arrays_in_memory),
        cmocka_unit_test(a_fit_to_shards),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
