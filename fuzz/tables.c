#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "table/reader.h"
#include "table/screen.h"

typedef struct {
    Job job;
    Reader *reader;
} Reading;

/* As fit does, but that a column's name may leave it out or fix its kind. */
static odds_status choose(Job *job, Table *table, void *whole) {
    (void)job;
    for (int32_t j = 0; j < table->column_count; j++) {
        Column *column = &table->columns[j];
        const Table *known = whole;
        char letter = column->name[0];
        column->keep_typed = letter == 'k';
        column->may_stay_sparse = strcmp(column->name, "f2") != 0;
        if (table->libsvm) column->want = j ? WANT_NUMBERS : WANT_LABELS;
        else if (letter == 'u') column->want = WANT_NOTHING;
        else if (!known) column->want = letter == 'y' ? WANT_LABELS : WANT_EITHER;
        else column->want = known->columns[j].kind == COLUMN_TEXT ? WANT_TEXT : WANT_NUMBERS;
    }
    return ODDS_OK;
}

static odds_status start(Reading *reading, const odds_data *data, const Options *options,
                         Table *whole) {
    static const char *expected[] = {"y", "age"};
    ReadPlan plan = {choose, whole, .expected_names = {expected, 2}};
    job_begin(&reading->job, options);
    return reader_open(&reading->job, data, &plan, &reading->reader);
}

static void finish(Reading *reading, odds_status status) {
    const char *message = reading->job.error.message;
    REQUIRE(!status || (*message && span_is_utf8(span_of(message))));
    reader_close(reading->reader);
    job_end(&reading->job, status, NULL);
}

static void check_column(Job *job, const Table *table, int32_t index) {
    const Column *column = &table->columns[index];
    REQUIRE(span_is_utf8(span_of(column->name)));
    if (column->kind != COLUMN_NUMBERS && column->kind != COLUMN_TEXT) return;
    int64_t missing = 0;
    for (int64_t row = 0; row < table->rows; row++) {
        if (column->kind == COLUMN_TEXT) {
            REQUIRE(column->codes[row] >= -1 && column->codes[row] < column->level_count);
            missing += column->codes[row] < 0;
        } else {
            REQUIRE(!isinf(column_number(column, row)));
            missing += isnan(column_number(column, row)) != 0;
        }
    }
    REQUIRE(missing == column->missing && !missing == !column->missing_spellings);
    for (int32_t k = 0; k < column->level_count; k++)
        REQUIRE(*column->levels[k] && span_is_utf8(span_of(column->levels[k])));
    Screening screening;
    REQUIRE(column_screen(job, table, index, NULL, &screening) == ODDS_OK);
    REQUIRE(column_notice_similar_levels(job, column) == ODDS_OK);
}

static void compare_cell(const Column *a, int64_t a_row, const Column *b, int64_t b_row) {
    REQUIRE(a->kind == b->kind);
    if (a->kind == COLUMN_NUMBERS) {
        double x = column_number(a, a_row), y = column_number(b, b_row);
        REQUIRE(x == y || (isnan(x) && isnan(y)));
    } else if (a->kind == COLUMN_TEXT) {
        int32_t x = a->codes[a_row], y = b->codes[b_row];
        REQUIRE(x < 0 || y < 0 ? x == y : strcmp(a->levels[x], b->levels[y]) == 0);
    }
    if (!a->typed) return;
    Span x = a->typed[a_row], y = b->typed[b_row];
    REQUIRE(x.length == y.length && memcmp(x.text, y.text, x.length) == 0);
}

static void compare_entries(const Table *a, int64_t a_row, const Table *b, int64_t b_row) {
    const SparseRows *x = &a->sparse, *y = &b->sparse;
    int64_t first = x->starts[a_row], k = y->starts[b_row];
    for (int64_t i = first; i < x->starts[a_row + 1]; i++, k++) {
        REQUIRE(i == first || x->indices[i] > x->indices[i - 1]);
        REQUIRE(isfinite(x->values[i]) && x->values[i] == y->values[k]);
        REQUIRE(strcmp(a->columns[x->first_column + x->indices[i]].name,
                       b->columns[y->first_column + y->indices[k]].name) == 0);
    }
    REQUIRE(k == y->starts[b_row + 1]);
}

/* Only a whole reading can know a row of totals, so a batch may hold a line more, or fail on it. */
static void compare_batches(const odds_data *data, const Options *options, Table *whole,
                            bool totals) {
    Reading reading;
    odds_status status = start(&reading, data, options, whole);
    int64_t at = 0;
    Table *batch;
    while (!status && !(status = reader_read_batch(&reading.job, reading.reader, &batch)) &&
           batch->rows) {
        for (int64_t row = 0; row < batch->rows && !totals; row++, at++) {
            REQUIRE(at < whole->rows && table_line(whole, at) == table_line(batch, row));
            if (whole->libsvm) compare_entries(whole, at, batch, row);
            for (int32_t j = 0; j < (whole->libsvm ? 1 : whole->column_count); j++)
                compare_cell(&whole->columns[j], at, &batch->columns[j], row);
        }
    }
    REQUIRE(totals || (!status && at == whole->rows));
    finish(&reading, status);
}

static void read_twice(const odds_data *data, const Options *options) {
    Reading reading;
    Job *job = &reading.job;
    Table *table;
    odds_status status = start(&reading, data, options, NULL);
    if (!status) status = reader_read_all(job, reading.reader, &table);
    if (!status) {
        bool totals = false;
        for (int64_t i = 0; i < job->notice_count; i++)
            totals |= strcmp(job->notices[i].code, "totals") == 0;
        for (int32_t j = 0; j < table->column_count; j++) check_column(job, table, j);
        compare_batches(data, options, table, totals);
    }
    finish(&reading, status);
}

void fuzz_tables(const uint8_t *bytes, size_t size, const Setting *settings, int count) {
    if (!size--) return;
    Options options = *options_default();
    options.run.threads = 1;
    for (int i = 0; i < count; i++)
        if ((bytes[size] ^ '\n') >> i & 1)
            REQUIRE(options_set(&options, settings[i].name, settings[i].value, NULL) == ODDS_OK);

    int file = memfd_create("input", 0);
    REQUIRE(file >= 0 && write(file, bytes, size) == (ssize_t)size);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    odds_data *data;
    REQUIRE(odds_data_from_file(path, &data, NULL) == ODDS_OK);
    read_twice(data, &options);
    odds_data_free(data);
    close(file);
    arena_free(&options.arena);
}
