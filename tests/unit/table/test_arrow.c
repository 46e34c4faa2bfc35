/* Arrow streams built by hand: what is borrowed, what is released, and what is refused. The Python
 * tests read every type from real producers. */
#include <errno.h>

#include "check.h"
#include "table/arrow_abi.h"
#include "table/data.h"

enum { MOST_BATCHES = 2 };

/* A stream of one field. */
typedef struct {
    struct ArrowArrayStream stream; /* first, so that a callback finds the rest */
    struct ArrowSchema field, entries, *fields[1];
    struct ArrowArray batches[MOST_BATCHES], *children[MOST_BATCHES];
    int count, given, held; /* `held` counts what has been handed out and not yet released */
    bool fails_at_end;
} Producer;

static void release_schema(struct ArrowSchema *schema) {
    ((Producer *)schema->private_data)->held--;
    schema->release = NULL;
}

static void release_batch(struct ArrowArray *batch) {
    ((Producer *)batch->private_data)->held--;
    batch->release = NULL;
}

static void release_stream(struct ArrowArrayStream *stream) {
    stream->release = NULL;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema) {
    Producer *producer = (Producer *)stream;
    producer->fields[0] = &producer->field;
    *schema = (struct ArrowSchema){"+s", .n_children = 1, .children = producer->fields,
                                   .release = release_schema, .private_data = producer};
    producer->held++;
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *batch) {
    Producer *producer = (Producer *)stream;
    if (producer->given == producer->count) return producer->fails_at_end ? EIO : 0;
    *batch = producer->batches[producer->given++];
    producer->held++;
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    (void)stream;
    return "the line is down";
}

static void begin(Producer *producer, const char *format, const char *entry_format) {
    *producer = (Producer){.stream = {get_schema, get_next, get_last_error, release_stream, NULL},
                           .field = {.format = format, .name = "x"},
                           .entries = {.format = entry_format}};
    if (entry_format) producer->field.dictionary = &producer->entries;
}

static struct ArrowArray *add_batch(Producer *producer, struct ArrowArray *child) {
    static const void *no_nulls[1];
    int b = producer->count++;
    producer->children[b] = child;
    producer->batches[b] =
        (struct ArrowArray){child->length,           .n_buffers = 1,
                            .buffers = no_nulls,     .release = release_batch,
                            .n_children = 1,         .children = &producer->children[b],
                            .private_data = producer};
    return &producer->batches[b];
}

#define ARRAY(cells, nulls, skipped, ...)                                                          \
    (&(struct ArrowArray){cells, nulls, skipped,                                                   \
                          sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *),                  \
                          .buffers = (const void *[]){__VA_ARGS__}})

static odds_data *imported(Producer *producer, const odds_options *options) {
    odds_data *data = NULL;
    odds_error error;
    if (odds_data_from_arrow(&producer->stream, options, &data, &error))
        fail_msg("%s", error.message);
    assert_null(producer->stream.release);
    return data;
}

static void check_refused(Producer *producer, const odds_options *options, odds_status status,
                          const char *part) {
    odds_data *data = NULL;
    odds_error error;
    assert_int_equal(odds_data_from_arrow(&producer->stream, options, &data, &error), status);
    assert_contains(error.message, part);
    assert_null(data);
    assert_null(producer->stream.release);
    assert_int_equal(producer->held, 0);
}

static void check_texts(const odds_data *data, const char *const *texts, int64_t rows) {
    const Column *column = data_table(data)->columns;
    assert_int_equal(odds_data_row_count(data), rows);
    for (int64_t row = 0; row < rows; row++) {
        int32_t code = column->codes[row];
        assert_string_equal(code < 0 ? "-" : column->levels[code], texts[row]);
    }
}

TEST(the_floats_of_a_lone_batch_are_borrowed_until_the_data_is_freed) {
    const float values[] = {1, 2, 3, 4, 5};
    Producer producer;
    begin(&producer, "f", NULL);
    struct ArrowArray *batch = add_batch(&producer, ARRAY(4, 0, 1, NULL, values));
    batch->offset = batch->length = 2;
    odds_data *data = imported(&producer, NULL);
    assert_int_equal(odds_data_row_count(data), 2);
    assert_int_equal(odds_data_column_count(data), 1);
    assert_string_equal(odds_data_column_name(data, 0), "x");
    assert_null(odds_data_column_name(data, 1));
    assert_ptr_equal(data_table(data)->columns->values, values + 3);
    assert_near(column_number(data_table(data)->columns, 1), 5, 0);
    assert_int_equal(producer.held, 2);
    odds_data_free(data);
    assert_int_equal(producer.held, 0);
}

TEST(the_offsets_and_nulls_of_both_a_batch_and_its_child_count) {
    const int16_t values[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, -9, 10};
    const uint8_t child_bits[] = {0xff, 0x06}, batch_bits[] = {0x0f};
    Producer producer;
    begin(&producer, "s", NULL);
    struct ArrowArray *batch = add_batch(&producer, ARRAY(5, -1, 6, child_bits, values));
    batch->offset = batch->null_count = 1;
    batch->length = 4;
    batch->buffers = (const void *[]){batch_bits};
    add_batch(&producer, ARRAY(1, 0, 2, NULL, values));
    odds_data *data = imported(&producer, NULL);
    const double expected[] = {7, NAN, -9, NAN, 2};
    for (int row = 0; row < 5; row++) {
        double number = column_number(data_table(data)->columns, row);
        assert_true(isnan(expected[row]) ? isnan(number) : number == expected[row]);
    }
    assert_int_equal(producer.held, 1); /* copied batches go at once */
    odds_data_free(data);
}

TEST(each_batch_may_have_its_own_dictionary) {
    const int8_t indices[] = {1, 0, 2};
    const int32_t starts[] = {0, 1, 2, 3, 4};
    const uint8_t third_is_null[] = {0x03};
    Producer producer;
    begin(&producer, "c", "u");
    add_batch(&producer, ARRAY(3, 0, 0, NULL, indices));
    add_batch(&producer, ARRAY(3, 0, 0, NULL, indices));
    producer.children[0]->dictionary = ARRAY(3, 1, 0, third_is_null, starts, "bcx");
    producer.children[1]->dictionary = ARRAY(3, 0, 1, NULL, starts, "xcab");
    odds_data *data = imported(&producer, NULL);
    check_texts(data, (const char *[]){"c", "b", "-", "a", "c", "b"}, 6);
    assert_int_equal(data_table(data)->columns->level_count, 3);
    odds_data_free(data);

    begin(&producer, "c", "u");
    add_batch(&producer, ARRAY(3, 0, 0, NULL, indices));
    producer.children[0]->dictionary = ARRAY(2, 0, 0, NULL, starts, "bc");
    check_refused(&producer, NULL, ODDS_BAD_DATA, "row 3, column x: the Arrow array is malformed");
}

TEST(a_view_holds_short_text_and_points_to_long_text) {
    const struct {
        int32_t length;
        char start[4];
        int32_t buffer, place;
    } views[] = {{3, "abc", 0, 0}, {13, "thir", 1, 2}};
    int64_t sizes[] = {0, 15};
    Producer producer;
    struct ArrowArray *array = ARRAY(2, 0, 0, NULL, views, "", "..thirteen long", sizes);
    begin(&producer, "vu", NULL);
    add_batch(&producer, array);
    odds_data *data = imported(&producer, NULL);
    check_texts(data, (const char *[]){"abc", "thirteen long"}, 2);
    odds_data_free(data);

    sizes[1]--;
    begin(&producer, "vu", NULL);
    add_batch(&producer, array);
    check_refused(&producer, NULL, ODDS_BAD_DATA, "row 2, column x: the Arrow array is malformed");
}

TEST(booleans_are_levels_unless_numbers_are_asked_for) {
    struct ArrowArray *array = ARRAY(2, 0, 7, NULL, "\x80\xfe");
    Producer producer;
    begin(&producer, "b", NULL);
    add_batch(&producer, array);
    odds_data *data = imported(&producer, NULL);
    check_texts(data, (const char *[]){"true", "false"}, 2);
    odds_data_free(data);

    Options options = *options_default();
    options.reading.numeric_booleans = SWITCH_ON;
    begin(&producer, "b", NULL);
    add_batch(&producer, array);
    data = imported(&producer, &options);
    assert_memory_equal(data_table(data)->columns->values, ((double[]){1, 0}), 2 * sizeof(double));
    odds_data_free(data);
}

static int cancel(void *context, const char *stage, double done) {
    (void)context, (void)stage, (void)done;
    return 1;
}

TEST(a_failure_releases_everything) {
    struct ArrowArray *array = ARRAY(1, 0, 0, NULL, (const int32_t[]){0, 1}, "\xff");
    Producer producer;
    begin(&producer, "u", NULL);
    add_batch(&producer, array);
    check_refused(&producer, NULL, ODDS_BAD_DATA, "row 1, column x: the text is not UTF-8");
    check_refused(&producer, NULL, ODDS_BAD_USAGE, "has been read");

    begin(&producer, "u", NULL);
    add_batch(&producer, array);
    producer.fails_at_end = true;
    check_refused(&producer, NULL, ODDS_BAD_DATA, "the line is down");

    begin(&producer, "u", NULL);
    add_batch(&producer, array)->length = 2;
    check_refused(&producer, NULL, ODDS_BAD_DATA, "malformed");

    begin(&producer, "u", NULL);
    add_batch(&producer, array)->n_children = 0;
    check_refused(&producer, NULL, ODDS_BAD_DATA, "does not fit its schema");

    Options options = *options_default();
    options.run.progress = cancel;
    begin(&producer, "u", NULL);
    check_refused(&producer, &options, ODDS_CANCELLED, "cancelled");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_floats_of_a_lone_batch_are_borrowed_until_the_data_is_freed),
        cmocka_unit_test(the_offsets_and_nulls_of_both_a_batch_and_its_child_count),
        cmocka_unit_test(each_batch_may_have_its_own_dictionary),
        cmocka_unit_test(a_view_holds_short_text_and_points_to_long_text),
        cmocka_unit_test(booleans_are_levels_unless_numbers_are_asked_for),
        cmocka_unit_test(a_failure_releases_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
