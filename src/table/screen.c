#include "table/screen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "table/dates.h"

enum { IDENTIFIER_ROWS = 20, COUNTING_ROWS = 100, LEAST_CODES = 3, MOST_CODES = 10 };
enum { LARGEST_CODE = 20 };

static const char *const IDENTIFIER_NAMES[] = {"",          "row.names",  "rownames",
                                               "row_names", "Unnamed: 0", NULL};
static const char *const IDENTIFIER_WORDS[] = {"id", "uid", "uuid", "identifier", NULL};
static const char *const DATE_WORDS[] = {"date", "dob", "datum", NULL};
static const char *const DAY_WORDS[] = {"day", "dt", "yyyymmdd", NULL};

/* The rows of one column that count. */
typedef struct {
    const Column *column;
    int64_t rows;
    const double *weights;
} Rows;

static bool counts(const Rows *rows, int64_t row) {
    return !rows->weights || rows->weights[row] > 0;
}

/* Moves `row` to the next filled cell from there on. */
static bool next_number(const Rows *rows, int64_t *row, double *value) {
    for (; *row < rows->rows; ++*row) {
        *value = column_number(rows->column, *row);
        if (counts(rows, *row) && !isnan(*value)) return true;
    }
    return false;
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_letter(char c) {
    return is_lower(c) || is_upper(c) || (unsigned char)c >= 0x80;
}

static bool is_among(Span word, const char *const *words) {
    for (; *words; words++)
        if (text_spans_alike(word.text, word.length, *words, strlen(*words))) return true;
    return false;
}

/* Words end at what is no letter, and where lower case turns to upper: customer_id, PassengerId. */
static bool has_word(const char *name, const char *const *words) {
    while (*name) {
        size_t length = 0;
        while (is_letter(name[length]) &&
               !(length && is_lower(name[length - 1]) && is_upper(name[length])))
            length++;
        if (length && is_among((Span){name, length}, words)) return true;
        name += length ? length : 1;
    }
    return false;
}

static bool is_constant(const Rows *rows) {
    int64_t row = 0;
    double first, value;
    if (!next_number(rows, &row, &first)) return true;
    for (; next_number(rows, &row, &value); row++)
        if (value != first) return false;
    return true;
}

static bool counts_up(const Rows *rows) {
    int64_t seen = 0;
    double value;
    for (int64_t row = 0; next_number(rows, &row, &value); row++, seen++) {
        /* Rows that do not count leave holes, so the step is taken from the row just above. */
        if (value != trunc(value) || (row && value != column_number(rows->column, row - 1) + 1))
            return false;
    }
    return seen >= COUNTING_ROWS;
}

static bool all_are(const Rows *rows, bool (*test)(double)) {
    double value;
    for (int64_t row = 0; next_number(rows, &row, &value); row++)
        if (!test(value)) return false;
    return true;
}

static bool few_codes(const Rows *rows) {
    uint32_t seen = 0;
    int distinct = 0;
    int64_t filled = 0;
    double value;
    for (int64_t row = 0; next_number(rows, &row, &value); row++, filled++) {
        if (value < 0 || value > LARGEST_CODE || value != (int)value) return false;
        uint32_t bit = 1U << (int)value;
        if (!(seen & bit) && ++distinct > MOST_CODES) return false;
        seen |= bit;
    }
    return distinct >= LEAST_CODES && filled >= 2 * distinct;
}

static int compare(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static odds_status all_distinct_and_whole(Job *job, const Rows *rows, bool *distinct) {
    Arena mark = job->scratch;
    double *values = NEW(&job->scratch, double, rows->rows), value;
    CHECK_MEMORY(job, &job->scratch);
    int64_t count = 0;
    bool whole = true, rising = true;
    for (int64_t row = 0; whole && next_number(rows, &row, &value); row++) {
        whole = value == trunc(value);
        rising &= !count || value > values[count - 1];
        values[count++] = value;
    }
    if (whole && !rising) qsort(values, (size_t)count, sizeof *values, compare);
    *distinct = whole && count >= IDENTIFIER_ROWS;
    for (int64_t i = 1; i < count && *distinct; i++) *distinct = values[i] != values[i - 1];
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

static odds_status screen_numbers(Job *job, const Rows *rows, Screening *screening) {
    const char *name = rows->column->name;
    *screening = SCREENED_CONSTANT;
    if (is_constant(rows)) return ODDS_OK;
    *screening = SCREENED_DATES;
    bool dated = has_word(name, DATE_WORDS);
    if (dated && all_are(rows, is_day_count)) return ODDS_OK;
    if ((dated || has_word(name, DAY_WORDS)) && all_are(rows, is_date_number)) return ODDS_OK;
    bool identifier = counts_up(rows);
    if (!identifier &&
        (is_among(span_of(name), IDENTIFIER_NAMES) || has_word(name, IDENTIFIER_WORDS)))
        TRY(all_distinct_and_whole(job, rows, &identifier));
    *screening = identifier        ? SCREENED_IDENTIFIER
                 : few_codes(rows) ? SCREENED_CODES
                                   : SCREENED_USEFUL;
    return ODDS_OK;
}

Screening levels_screen(const Column *column, const int64_t *cells, int64_t counted) {
    int64_t filled = 0, distinct = 0, undated = 0;
    for (int32_t k = 0; k < column->level_count; k++) {
        filled += cells[k];
        distinct += cells[k] > 0;
    }
    for (int32_t k = 0; k < column->level_count && 10 * undated <= filled; k++)
        if (cells[k] && !is_date(column->levels[k])) undated += cells[k];
    if (!distinct || (distinct == 1 && filled == counted)) return SCREENED_CONSTANT;
    if (10 * undated <= filled) return SCREENED_DATES;
    return counted >= IDENTIFIER_ROWS && 2 * distinct > filled ? SCREENED_IDENTIFIER
                                                               : SCREENED_USEFUL;
}

static odds_status screen_text(Job *job, const Rows *rows, Screening *screening) {
    const Column *column = rows->column;
    Arena mark = job->scratch;
    int64_t *cells = NEW(&job->scratch, int64_t, column->level_count);
    CHECK_MEMORY(job, &job->scratch);
    int64_t counted = 0;
    for (int64_t row = 0; row < rows->rows; row++) {
        if (!counts(rows, row)) continue;
        counted++;
        if (column->codes[row] >= 0) cells[column->codes[row]]++;
    }
    *screening = levels_screen(column, cells, counted);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

odds_status column_screen(Job *job, const Table *table, int32_t column, const double *weights,
                          Screening *screening) {
    Rows rows = {&table->columns[column], table->rows, weights};
    TRY((rows.column->kind == COLUMN_TEXT ? screen_text : screen_numbers)(job, &rows, screening));
    return job_poll(job, false);
}

odds_status column_notice_similar_levels(Job *job, const Column *column) {
    Dictionary folded = {.ignore_case = true};
    odds_status status = ODDS_OK;
    for (int32_t k = 0; k < column->level_count; k++) {
        const char *level = column->levels[k];
        int32_t first = dictionary_add(&folded, level, strlen(level));
        if (first == k) continue;
        if (first < 0) status = OUT_OF_MEMORY(job);
        else
            status = job_notice(job, "similar-levels", column->name,
                                "%s has the levels '%s' and '%s', which differ only in case "
                                "and are kept apart; spell them alike if they are one",
                                column->name, EXCERPT(column->levels[first]), EXCERPT(level));
        break;
    }
    dictionary_free(&folded);
    return status;
}
