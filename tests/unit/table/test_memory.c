#include "reading.h"

#define assert_added(call) assert_int_equal(call, ODDS_OK)

static odds_data *new_data(int64_t rows) {
    odds_data *data;
    assert_added(odds_data_new(rows, &data, NULL));
    return data;
}

static odds_status read_data(Reading *reading, odds_data *data) {
    TRY(open_data(reading, data, NULL));
    TRY(read_all(reading));
    return table_inspect(&reading->job, reading->table);
}

static const double BY_ROW[] = {1, 2, NAN, 4, 5, 6};
static const float BY_COLUMN[] = {0.5F, 0.1F, 0.5F, 7, 8, 9};
static const char *const LEVELS[] = {"b ", "unused", "NA", "b", "a"};

/* Every way to add a column. */
static odds_data *mixed_data(void) {
    static const int64_t STARTS[] = {0, 2, 2, 3};
    static const int32_t INDICES[] = {0, 1, 1};
    static const double VALUES[] = {1.5, 2.5, 3.5};
    odds_data *data = new_data(3);
    assert_added(odds_data_add_matrix(data, (const char *[]){"p", " q"}, 2, BY_ROW, ODDS_FLOAT64, 2,
                                      1, NULL));
    assert_added(odds_data_add_matrix(data, NULL, 2, BY_COLUMN, ODDS_FLOAT32, 1, 3, NULL));
    assert_added(odds_data_add_levels(data, "t", (int32_t[]){0, 2, 3}, LEVELS, 5, NULL));
    assert_added(odds_data_add_sparse(data, NULL, 2, STARTS, INDICES, VALUES, NULL));
    return data;
}

TEST(arrays_are_read_in_place) {
    Reading reading = {.wants = "ee-e"};
    assert_ok(&reading.job, read_data(&reading, mixed_data()));
    assert_read(&reading, "p=1,_,5 q=2,4,6 c4=7,8,9 t='b',_,'b' c6=1.5,0,0 c7=2.5,0,3.5");
    const Column *columns = reading.table->columns;
    assert_ptr_equal(columns[1].values, BY_ROW + 1);
    assert_ptr_equal(columns[3].values, BY_COLUMN + 3);
    assert_int_equal(columns[0].missing, 1);
    assert_int_equal(columns[1].missing, 0);
    assert_int_equal(columns[4].level_count, 1);
    assert_int_equal(columns[6].kind, COLUMN_SPARSE);
    finish(&reading);
}

TEST(columns_become_the_kind_that_is_wanted) {
    Reading reading = {.wants = "tlt-knt"};
    assert_ok(&reading.job, read_data(&reading, mixed_data()));
    assert_read(&reading, "p='1',_,'5' q=2,4,6 c3='0.5','0.1','0.5' t=<b>,<NA>,<b> c6=1.5,0,0 "
                          "c7='2.5','0','3.5'");
    assert_int_equal(reading.table->columns[5].kind, COLUMN_NUMBERS);
    finish(&reading);

    odds_data *data = new_data(3);
    const char *numbers[] = {"1.5", "-2"};
    assert_added(odds_data_add_levels(data, "x", (int32_t[]){1, -1, 0}, numbers, 2, NULL));
    reading = (Reading){.wants = "n"};
    assert_ok(&reading.job, read_data(&reading, data));
    assert_read(&reading, "x=-2,_,1.5");
    finish(&reading);
}

TEST(long_numbers_keep_their_digits_as_levels) {
    odds_data *data = new_data(3);
    const int64_t wholes[] = {INT64_MAX, 0, INT64_MAX - 1};
    const int32_t cents[] = {-1250, 0, INT32_MIN};
    assert_added(odds_data_add_fixed_point(data, "id", wholes, 8, 0, (uint8_t[]){0, 1, 0}, NULL));
    assert_added(odds_data_add_fixed_point(data, "share", wholes, 8, 20, NULL, NULL));
    assert_added(odds_data_add_fixed_point(data, "price", cents, 4, 2, NULL, NULL));
    Reading reading = {.wants = "ltt"};
    assert_ok(&reading.job, read_data(&reading, data));
    assert_read(&reading, "id='9223372036854775807',_,'9223372036854775806' "
                          "share='0.09223372036854775807','0','0.09223372036854775806' "
                          "price='-12.5','0','-21474836.48'");
    finish(&reading);
}

TEST(ordered_levels_are_not_sorted) {
    odds_data *data = new_data(3);
    const char *levels[] = {"low ", "unused", "high", "low"};
    assert_added(odds_data_add_ordered_levels(data, "x", (int32_t[]){2, 3, 2}, levels, 4, NULL));
    Reading reading = {.wants = "t"};
    assert_ok(&reading.job, read_data(&reading, data));
    assert_read(&reading, "x='high','low','high'");
    assert_int_equal(reading.table->columns[0].level_count, 2);
    assert_string_equal(reading.table->columns[0].levels[0], "low");
    finish(&reading);
}

TEST(data_in_memory_is_one_batch) {
    Reading reading = {.wants = "n-"};
    assert_ok(&reading.job, open_data(&reading, mixed_data(), NULL));
    for (int64_t rows = 3; rows >= 0; rows -= 3) {
        assert_ok(&reading.job, reader_read_batch(&reading.job, reading.reader, &reading.table));
        assert_int_equal(reading.table->rows, rows);
    }
    finish(&reading);
}

TEST(bad_cells_are_named) {
    Reading reading = {.wants = "n"};
    assert_int_equal(read_data(&reading, mixed_data()), ODDS_BAD_DATA);
    assert_message(&reading, "row 1, column t|'b' is not a number");
    finish(&reading);

    enum { ROWS = 300000 }; /* enough to be inspected on threads */
    double *values = calloc(ROWS, sizeof *values);
    values[ROWS - 1] = values[1000] = -INFINITY;
    odds_data *data = new_data(ROWS);
    assert_added(odds_data_add_numbers(data, "x", values, NULL));
    reading = (Reading){0};
    assert_int_equal(read_data(&reading, data), ODDS_BAD_DATA);
    assert_message(&reading, "row 1001, column x|infinite");
    finish(&reading);
    free(values);
}

#define assert_refused(call, part)                                                                 \
    do {                                                                                           \
        assert_int_not_equal(call, ODDS_OK);                                                       \
        assert_contains(error.message, part);                                                      \
    } while (0)

TEST(misuse_is_refused) {
    odds_error error;
    odds_data *data;
    assert_refused(odds_data_new(-1, &data, &error), "-1 rows");
    data = new_data(2);
    assert_refused(odds_data_add_numbers(data, "x", NULL, &error), "NULL");
    assert_refused(odds_data_add_numbers(data, "\xff", BY_ROW, &error), "UTF-8");
    assert_refused(odds_data_add_levels(data, "x", (int32_t[]){0, 5}, LEVELS, 5, &error), "row 2");
    assert_refused(odds_data_add_fixed_point(data, "x", BY_ROW, 3, 0, NULL, &error), "bytes");
    assert_refused(odds_data_add_fixed_point(data, "x", BY_ROW, 8, 101, NULL, &error), "decimals");
    assert_refused(odds_data_add_fixed_point(data, "x", NULL, 8, 0, NULL, &error), "NULL");
    const int64_t starts[] = {0, 1, 3};
    assert_refused(
        odds_data_add_sparse(data, NULL, 2, starts, (int32_t[]){0, 1, 1}, BY_ROW + 3, &error),
        "row 2");
    assert_refused(
        odds_data_add_sparse(data, NULL, 2, starts, (int32_t[]){2, 0, 1}, BY_ROW + 3, &error),
        "row 1");
    assert_refused(
        odds_data_add_sparse(data, NULL, 2, starts, (int32_t[]){0, 0, 1}, BY_ROW, &error), "NaN");
    assert_int_equal(data_table(data)->column_count, 0);
    odds_data_free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_read_in_place),
        cmocka_unit_test(columns_become_the_kind_that_is_wanted),
        cmocka_unit_test(long_numbers_keep_their_digits_as_levels),
        cmocka_unit_test(ordered_levels_are_not_sorted),
        cmocka_unit_test(data_in_memory_is_one_batch),
        cmocka_unit_test(bad_cells_are_named),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
