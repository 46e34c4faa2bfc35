/* Whatever table is written, in whatever dialect, is the table that is read. */
#include "reading.h"
#include "table/bounds.h"

enum { MOST_COLUMNS = 6, WINDOW = 2 << 20 };

static const char *const WORDS[] = {
    "Rome",          "New York", "a,b",  "a;b",    "a|b",  "a\tb", "say \"hi\"", "\"",
    "1,2\n3,4\nend", "cr\r\nlf", "x\ry", "Zürich", "東京", "#7",   "it's"};

/* A table and its dialect, all drawn from one seed. The last column is the text y. */
typedef struct {
    uint64_t seed;
    int64_t rows;
    int columns;
    bool text[MOST_COLUMNS];
    char delimiter, mark;
    const char *line_end;
    bool quote_all, title;
    int digits;
    int64_t *lines;
} Draw;

static Draw draw(uint64_t seed, int64_t rows) {
    static const char *const LINE_ENDS[] = {"\n", "\r\n", "\r"};
    Random random = {seed, 0};
    Draw d = {random_mix(seed), rows, .lines = calloc((size_t)rows, sizeof(int64_t))};
    d.columns = 2 + (int)random_below(&random, MOST_COLUMNS - 1);
    for (int j = 0; j < d.columns; j++) d.text[j] = j == d.columns - 1 || !random_below(&random, 3);
    d.delimiter = ",;\t| "[random_below(&random, 5)];
    d.mark = ".,"[random_below(&random, 2)];
    d.line_end = LINE_ENDS[random_below(&random, 3)];
    d.quote_all = !random_below(&random, 4);
    d.title = !random_below(&random, 3);
    d.digits = random_below(&random, 2) ? 17 : 6;
    return d;
}

/* NULL for a missing value; a number has a decimal point. */
static const char *cell_at(const Draw *d, int64_t row, int column, NumberText *room) {
    Random random = {d->seed, 4 * (row * MOST_COLUMNS + column)};
    if (column < d->columns - 1 && random_uniform(&random) < 0.1) return NULL;
    if (d->text[column]) return WORDS[random_below(&random, COUNT(WORDS))];
    double value = ldexp(random_uniform(&random) - 0.5, (int)random_below(&random, 40) - 20);
    (void)snprintf(room->text, sizeof room->text, "%.*g", d->digits, value);
    return room->text;
}

/* Returns the line ends within the cell. */
static int put_field(Buffer *out, const Draw *d, const char *text, bool last) {
    bool quoted = d->quote_all || strpbrk(text, "\"\r\n") || strchr(text, d->delimiter) ||
                  (d->delimiter == ' ' && (!*text || strchr(text, '\t')));
    int breaks = 0;
    if (quoted) PUT(out, "\"");
    for (const char *at = text; *at; at++) {
        if (*at == '"') PUT(out, "\"");
        (void)fputc(*at, out->file);
        breaks += *at == '\n' || (*at == '\r' && at[1] != '\n');
    }
    if (quoted) PUT(out, "\"");
    if (last) PUT(out, "%s", d->line_end);
    else PUT(out, "%c", d->delimiter);
    return breaks;
}

static void put_table(Buffer *out, const Draw *d) {
    static const char *const NAMES[] = {"age", "body mass", "a,b", "größe", "e"};
    if (d->title) PUT(out, "\ufeffA survey, 2024%s%s", d->line_end, d->line_end);
    for (int j = 0; j < d->columns - 1; j++) put_field(out, d, NAMES[j], false);
    put_field(out, d, "y", true);
    int64_t line = d->title ? 4 : 2;
    for (int64_t row = 0; row < d->rows; row++, line++) {
        if (random_at(~d->seed, row) < 0.05) PUT(out, "%s", d->line_end), line++;
        d->lines[row] = line;
        for (int j = 0; j < d->columns; j++) {
            NumberText room = {{0}};
            const char *cell = cell_at(d, row, j, &room);
            char *point = strchr(room.text, '.');
            if (point) *point = d->mark;
            line += put_field(out, d, cell ? cell : row % 2 ? "NA" : "", j == d->columns - 1);
        }
    }
}

static void assert_rows(const Draw *d, const Table *table, int64_t first) {
    assert_int_equal(table->column_count, d->columns);
    assert_true(first + table->rows <= d->rows);
    for (int64_t row = 0; row < table->rows; row++) {
        assert_int_equal(table_line(table, row), d->lines[first + row]);
        for (int j = 0; j < d->columns; j++) {
            const Column *column = &table->columns[j];
            NumberText room;
            const char *cell = cell_at(d, first + row, j, &room);
            assert_int_equal(column->kind, d->text[j] ? COLUMN_TEXT : COLUMN_NUMBERS);
            if (!cell)
                assert_true(d->text[j] ? column->codes[row] == -1
                                       : isnan(column_number(column, row)));
            else if (d->text[j]) assert_string_equal(column->levels[column->codes[row]], cell);
            else assert_near(column_number(column, row), strtod(cell, NULL), 0);
        }
    }
}

static void assert_batches(const Draw *d, Span bytes, const char *flags) {
    char wants[MOST_COLUMNS + 1] = {0};
    for (int j = 0; j < d->columns; j++) wants[j] = d->text[j] ? 't' : 'n';
    Reading reading = {.wants = wants};
    assert_ok(&reading.job, open_bytes(&reading, bytes, flags));
    int64_t rows = 0, batches = 0;
    do {
        assert_ok(&reading.job, reader_read_batch(&reading.job, reading.reader, &reading.table));
        assert_rows(d, reading.table, rows);
        rows += reading.table->rows;
        batches++;
    } while (reading.table->rows);
    assert_int_equal(rows, d->rows);
    assert_true(batches > (int64_t)bytes.length / WINDOW + 1);
    finish(&reading);
}

/* Returns the file's size. */
static size_t assert_round_trip(uint64_t seed, int64_t rows, const char *flags) {
    Draw d = draw(seed, rows);
    Buffer file;
    buffer_open(&file);
    put_table(&file, &d);
    Reading reading = {0};
    assert_ok(&reading.job, read_bytes(&reading, buffer_span(&file), flags));
    assert_int_equal(reading.table->rows, rows);
    assert_rows(&d, reading.table, 0);
    finish(&reading);
    assert_batches(&d, buffer_span(&file), flags);
    buffer_free(&file);
    free(d.lines);
    return file.length;
}

TEST(small_tables_come_back) {
    for (uint64_t seed = 0; seed < 1000; seed++)
        assert_round_trip(seed, 8 + (int64_t)seed % 40, "threads=1");
}

TEST(long_tables_come_back_on_any_threads) {
    assert_true(assert_round_trip(0, 60000, "threads=3") > WINDOW);
    assert_true(assert_round_trip(2, 60000, "threads=1") > WINDOW);
}

/* The first window ends at each byte of a row in turn. */
TEST(a_window_may_end_anywhere_within_quotes) {
    static const char ROW[] = "\"a\"\"\r\n9,1\nb\",7\r\n";
    enum { LENGTH = sizeof ROW - 1, PADDED = 1024, FILLERS = WINDOW / PADDED - 1, ROWS = 200 };
    for (int shift = 0; shift < LENGTH; shift++) {
        Buffer file;
        buffer_open(&file);
        PUT(&file, "x,y\r\nc,%*d\r\n", 1 + shift, 7);
        for (int row = 0; row < FILLERS; row++) PUT(&file, "c,%*d\r\n", PADDED - 4, 7);
        for (int row = 0; row < ROWS; row++) PUT(&file, "%s", ROW);
        Reading reading = {.wants = "tn"};
        const char *flags = shift % 2 ? "threads=1" : "threads=3";
        assert_ok(&reading.job, read_bytes(&reading, buffer_span(&file), flags));
        const Table *table = reading.table;
        assert_int_equal(table->rows, 1 + FILLERS + ROWS);
        assert_int_equal(table_line(table, FILLERS + ROWS), FILLERS + 3 * ROWS);
        assert_int_equal(table->columns[0].level_count, 2);
        assert_string_equal(table->columns[0].levels[0], "a\"\r\n9,1\nb");
        finish(&reading);
        buffer_free(&file);
    }
}

TEST(the_first_fault_is_named_on_any_threads) {
    static const char *const FAULTS[][2] = {{"1,2,3", "line 70002:"}, {"few,1", "line 70002,"}};
    for (size_t i = 0; i < COUNT(FAULTS); i++) {
        Buffer file;
        buffer_open(&file);
        PUT(&file, "x,y\n");
        for (int row = 0; row < 200000; row++)
            PUT(&file, "%s\n", row >= 70000 && row % 1000 == 0 ? FAULTS[i][0] : "1.2345678,1");
        Case refusal = {buffer_span(&file).text, FAULTS[i][1], "threads=3", NULL};
        assert_cases(&refusal, 1, ODDS_BAD_DATA);
        buffer_free(&file);
    }
}

TEST(a_cell_may_reach_its_limit) {
    for (int past = 0; past < 2; past++) {
        Buffer file;
        buffer_open(&file);
        PUT(&file, "x,y\na,0\n\"b%*s\",1\n", MAX_CELL_BYTES - 1 + past, "");
        Case cell = {buffer_span(&file).text,
                     past ? "line 3, column x|16 MB" : "x='a','b' y='0','1'", NULL, NULL};
        assert_cases(&cell, 1, past ? ODDS_BAD_DATA : ODDS_OK);
        buffer_free(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_tables_come_back),
        cmocka_unit_test(long_tables_come_back_on_any_threads),
        cmocka_unit_test(a_window_may_end_anywhere_within_quotes),
        cmocka_unit_test(the_first_fault_is_named_on_any_threads),
        cmocka_unit_test(a_cell_may_reach_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
