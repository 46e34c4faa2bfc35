/* A fit to shards, with a loop as its engine. */
#include "api/calls.h"

enum { ROWS = 3000, SHARDS = 5, COLUMNS = 4 };

static const int64_t CUTS[SHARDS + 1] = {0, 2000, 2000, 2001, 2900, ROWS};
static const char *const CITIES[] = {"Rome", "Oslo", "Lima"};
static double x[ROWS], unused[ROWS], y[ROWS];
static int32_t city[ROWS];

/* Only the fourth shard has Lima, and the last has one class. */
static int make_rows(void **state) {
    (void)state;
    Random random = {7, 0};
    for (int i = 0; i < ROWS; i++) {
        x[i] = 50 + 10 * random_normal(&random);
        city[i] = (int32_t)random_below(&random, i > CUTS[3] && i < CUTS[4] ? 4 : 3) - 1;
        double z = (x[i] - 50) / 10 + city[i] - 1;
        y[i] = i < CUTS[4] && random_uniform(&random) < 1 / (1 + exp(-z));
        if (i % 50 == 0) x[i] = NAN;
    }
    return 0;
}

static odds_data *rows_between(int64_t first, int64_t end) {
    odds_data *data = new_data(end - first);
    MUST(odds_data_add_numbers(data, "x", x + first, &error));
    MUST(odds_data_add_numbers(data, "unused", unused + first, &error));
    MUST(odds_data_add_levels(data, "city", city + first, CITIES, 3, &error));
    MUST(odds_data_add_numbers(data, "y", y + first, &error));
    return data;
}

typedef enum { SOUND, BACKWARDS, IN_A_TREE, LOSES_ONE, REPEATS_ONE, STALE, FAILS } Manner;

/* A faulty manner sets in at the second round. */
typedef struct {
    Manner manner;
    int rounds;
    int64_t columns_read;
    Capture first_request;
} Engine;

static odds_status answer(const char *request, size_t length, int shard, const odds_output *output,
                          odds_error *error) {
    odds_data *data = rows_between(CUTS[shard], CUTS[shard + 1]);
    odds_status status = odds_shard_answer(request, length, data, CUTS[shard], NULL, output, error);
    odds_data_free(data);
    return status;
}

static odds_status run_round(void *context, const odds_round *round, odds_error *failure) {
    Engine *engine = context;
    Manner manner = engine->rounds++ || engine->manner <= IN_A_TREE ? engine->manner : SOUND;
    engine->columns_read = round->column_count;
    Capture *first = &engine->first_request, early = {0};
    if (!first->text) capture_write(first, round->request, round->request_length);
    if (manner == FAILS) {
        *failure = (odds_error){ODDS_BAD_FILE, "the cluster is gone"};
        return failure->status;
    }
    for (int k = manner == LOSES_ONE; k < SHARDS + (manner == REPEATS_ONE); k++) {
        const char *request = manner == STALE ? first->text : round->request;
        size_t length = manner == STALE ? first->length : round->request_length;
        const odds_output *output =
            manner == IN_A_TREE && k < 3 ? INTO_CAPTURE(&early) : &round->answers;
        MUST(answer(request, length, manner == BACKWARDS ? SHARDS - 1 - k : k % SHARDS, output,
                    &error));
    }
    if (early.text) MUST(odds_shard_merge(early.text, early.length, &round->answers, &error));
    free(early.text);
    return ODDS_OK;
}

static odds_status fit_shards(Engine *engine, const odds_options *options, odds_model **model,
                              odds_result **result, odds_error *error) {
    odds_data *columns = rows_between(0, 0);
    odds_status status = odds_fit_shards(columns, run_round, engine, options, model, result, error);
    odds_data_free(columns);
    free(engine->first_request.text);
    return status;
}

static void assert_as_on_one_machine(odds_options *options) {
    MUST(odds_options_set(options, "cv", "0", &error));
    odds_data *data = rows_between(0, ROWS);
    odds_result *found, *wanted;
    Engine engine = {0};
    MUST(fit_shards(&engine, options, NULL, &found, &error));
    MUST(odds_fit(data, options, NULL, &wanted, &error));

    assert_int_equal(odds_result_number(found, "passes"), engine.rounds);
    assert_int_equal(engine.columns_read, COLUMNS - 1); /* a constant is read once */
    assert_near(odds_result_number(found, "objective"), odds_result_number(wanted, "objective"),
                1e-6);
    int64_t terms = odds_result_length(wanted, "coefficients");
    assert_int_equal(odds_result_length(found, "coefficients"), terms);
    for (int64_t j = 0; j < terms; j++) {
        assert_string_equal(odds_result_text_at(found, "coefficients", j, "term"),
                            odds_result_text_at(wanted, "coefficients", j, "term"));
        double error = odds_result_number_at(wanted, "coefficients", j, "std_error");
        assert_near(odds_result_number_at(found, "coefficients", j, "estimate"),
                    odds_result_number_at(wanted, "coefficients", j, "estimate"),
                    isnan(error) ? 1e-5 : 1e-3 * error);
        if (!isnan(error))
            assert_near(odds_result_number_at(found, "coefficients", j, "std_error"), error,
                        1e-4 * error);
    }
    odds_result_free(found);
    odds_result_free(wanted);
    odds_data_free(data);
    odds_options_free(options);
}

TEST(uneven_shards_give_the_one_machine_fit) {
    assert_as_on_one_machine(OPTIONS("target", "y", "C", "0.1"));
    assert_as_on_one_machine(
        OPTIONS("target", "y", "penalty", "none", "missing", "flag", "robust", "true"));
    assert_as_on_one_machine(OPTIONS("target", "y", "penalty", "elasticnet", "missing", "drop"));
    assert_as_on_one_machine(OPTIONS("target", "y", "penalty", "firth"));
}

TEST(shards_that_lack_some_classes_give_it_too) {
    assert_as_on_one_machine(OPTIONS("target", "city", "family", "multinomial"));
    assert_as_on_one_machine(
        OPTIONS("target", "city", "family", "multinomial", "penalty", "none", "robust", "true"));
    assert_as_on_one_machine(
        OPTIONS("target", "city", "family", "ordinal", "order", "Rome,Oslo,Lima"));
    assert_as_on_one_machine(OPTIONS("target", "city", "positive", "Lima", "versus", "Oslo"));
}

/* Merging the first few answers early adds in the same order, too. */
TEST(the_order_in_which_answers_arrive_changes_no_bit) {
    odds_options *options = OPTIONS("target", "y", "charts", "true");
    Capture json[IN_A_TREE + 1] = {0};
    for (int manner = SOUND; manner <= IN_A_TREE; manner++) {
        odds_result *result;
        MUST(fit_shards(&(Engine){.manner = (Manner)manner}, options, NULL, &result, &error));
        MUST(odds_result_write_json(result, INTO_CAPTURE(&json[manner]), &error));
        assert_near(odds_result_number(result, "evaluation.rows"), 0.2 * ROWS, 90);
        assert_string_equal(json[manner].text, json[SOUND].text);
        odds_result_free(result);
    }
    for (int manner = SOUND; manner <= IN_A_TREE; manner++) free(json[manner].text);
    odds_options_free(options);
}

TEST(a_faulty_engine_is_found_out_and_leaves_no_handle) {
    odds_options *options = OPTIONS("target", "y");
    odds_model *model;
    odds_result *result;
    REFUSED(fit_shards(&(Engine){.manner = LOSES_ONE}, options, &model, &result, &error),
            ODDS_BAD_DATA, "had 3000 rows, and now have 1000");
    REFUSED(fit_shards(&(Engine){.manner = REPEATS_ONE}, options, &model, &result, &error),
            ODDS_BAD_USAGE, "two answers are from the rows that start at 0");
    REFUSED(fit_shards(&(Engine){.manner = STALE}, options, &model, &result, &error),
            ODDS_BAD_USAGE, "another round's request");
    REFUSED(fit_shards(&(Engine){.manner = FAILS}, options, &model, &result, &error), ODDS_BAD_FILE,
            "the cluster is gone");
    assert_null(model);
    assert_null(result);
    odds_options_free(options);
}

static odds_status keep_request(void *request, const odds_round *round, odds_error *error) {
    (void)error;
    capture_write(request, round->request, round->request_length);
    return ODDS_CANCELLED;
}

static Capture first_request(odds_options *options) {
    Capture request = {0};
    odds_data *columns = rows_between(0, 0);
    REFUSED(odds_fit_shards(columns, keep_request, &request, options, NULL, NULL, &error),
            ODDS_CANCELLED, "a round failed");
    odds_data_free(columns);
    odds_options_free(options);
    return request;
}

TEST(bytes_that_are_damaged_cut_short_or_mixed_up_are_refused) {
    Capture request = first_request(OPTIONS("target", "y")), reply = {0}, nothing = {0};
    const odds_output *nowhere = INTO_CAPTURE(&nothing);
    MUST(answer(request.text, request.length, 2, INTO_CAPTURE(&reply), &error));
    for (size_t at = 0; at < request.length; at++) {
        assert_int_equal(answer(request.text, at, 2, nowhere, NULL), ODDS_BAD_DATA);
        request.text[at] ^= 4;
        assert_int_equal(answer(request.text, request.length, 2, nowhere, NULL), ODDS_BAD_DATA);
        request.text[at] ^= 4;
    }
    for (size_t at = 0; at < reply.length; at++) {
        assert_int_equal(odds_shard_merge(reply.text, at, nowhere, NULL), ODDS_BAD_DATA);
        reply.text[at] ^= 4;
        assert_int_equal(odds_shard_merge(reply.text, reply.length, nowhere, NULL), ODDS_BAD_DATA);
        reply.text[at] ^= 4;
    }
    REFUSED(odds_shard_merge(request.text, request.length, nowhere, &error), ODDS_BAD_DATA,
            "no answer of oddsmith " ODDS_VERSION);

    Capture other = first_request(OPTIONS("target", "y", "ignore", "x"));
    MUST(answer(other.text, other.length, 3, INTO_CAPTURE(&reply), &error));
    REFUSED(odds_shard_merge(reply.text, reply.length, nowhere, &error), ODDS_BAD_USAGE,
            "different requests");
    assert_null(nothing.text);
    free(request.text);
    free(other.text);
    free(reply.text);
}

TEST(misuse_is_refused) {
    Capture request = first_request(OPTIONS("target", "y")), nothing = {0};
    const odds_output *nowhere = INTO_CAPTURE(&nothing);
    odds_data *bare = new_data(1), *file;
    MUST(odds_data_from_file("rows.csv", &file, &error));
    REFUSED(odds_shard_answer(request.text, request.length, bare, 0, NULL, nowhere, &error),
            ODDS_BAD_DATA, "needs one column named 'x'");
    REFUSED(odds_shard_answer(request.text, request.length, bare, -1, NULL, nowhere, &error),
            ODDS_BAD_USAGE, "cannot start at row -1");
    REFUSED(odds_shard_answer(request.text, request.length, file, 0, NULL, nowhere, &error),
            ODDS_BAD_USAGE, "data in memory");
    REFUSED(odds_fit_shards(file, run_round, NULL, NULL, NULL, NULL, &error), ODDS_BAD_USAGE,
            "data in memory");
    REFUSED(odds_fit_shards(bare, NULL, NULL, NULL, NULL, NULL, &error), ODDS_BAD_USAGE,
            "run_round");

    Engine engine = {0};
    odds_options *options = OPTIONS("target", "y", "spline", "x");
    REFUSED(fit_shards(&engine, options, NULL, NULL, &error), ODDS_BAD_USAGE, "not take --spline");
    assert_int_equal(engine.rounds, 0);
    odds_options_free(options);
    odds_data_free(bare);
    odds_data_free(file);
    free(request.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uneven_shards_give_the_one_machine_fit),
        cmocka_unit_test(shards_that_lack_some_classes_give_it_too),
        cmocka_unit_test(the_order_in_which_answers_arrive_changes_no_bit),
        cmocka_unit_test(a_faulty_engine_is_found_out_and_leaves_no_handle),
        cmocka_unit_test(bytes_that_are_damaged_cut_short_or_mixed_up_are_refused),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, make_rows, NULL);
}
