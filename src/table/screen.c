#include "table/screen.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "table/column_names.h"
#include "table/dates.h"

enum { IDENTIFIER_ROWS = 20, COUNTING_ROWS = 100 };
enum { LEAST_CODES = 3, MOST_SMALL_CODES = 12, LARGEST_SMALL_CODE = 20, MOST_CODES = 100 };
enum { LEAST_LARGE_CODE = 1000, ROWS_PER_LARGE_CODE = 10, CODE_ROWS = 4096 };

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

static bool is_constant(const Rows *rows) {
    int64_t row = 0;
    double first, value;
    if (!next_number(rows, &row, &first)) return true;
    for (; next_number(rows, &row, &value); row++)
        if (value != first) return false;
    return true;
}

static bool follows_on(const Column *column, int64_t row, double value) {
    /* Rows that do not count leave holes, so the step is taken from the row just above. */
    if (fabs(value) < 0x1p53) return value == column_number(column, row - 1) + 1;
    /* Here doubles skip whole numbers, so only the climb from the first row shows. */
    return fabs(value - column_number(column, 0) - (double)row) <= fabs(value) * DBL_EPSILON;
}

static bool counts_up(const Rows *rows) {
    int64_t seen = 0;
    double value;
    for (int64_t row = 0; next_number(rows, &row, &value); row++, seen++)
        if (value != trunc(value) || (row && !follows_on(rows->column, row, value))) return false;
    return seen >= COUNTING_ROWS;
}

static bool all_are(const Rows *rows, bool (*test)(double)) {
    double value;
    for (int64_t row = 0; next_number(rows, &row, &value); row++)
        if (!test(value)) return false;
    return true;
}

static bool is_natural(double value) {
    return value >= 0 && value == trunc(value);
}

/* The distinct values of a column of few natural numbers, rising. */
typedef struct {
    double values[MOST_CODES];
    int count;
    int64_t filled;
} Codes;

/* False as soon as they cannot be codes. Small ones are a mask; others are judged by the first
 * rows. */
static bool gather_codes(const Rows *rows, bool named, Codes *codes) {
    uint32_t small = 0;
    double value;
    for (int64_t row = 0; next_number(rows, &row, &value); row++, codes->filled++) {
        if (value >= 0 && value <= LARGEST_SMALL_CODE && value == (int)value) {
            if (small >> (int)value & 1) continue;
            small |= 1U << (int)value;
        } else if (!is_natural(value) || (!named && (small || value < LEAST_LARGE_CODE))) {
            return false;
        }
        int at = codes->count;
        while (at && codes->values[at - 1] > value) at--;
        if (at && codes->values[at - 1] == value) {
            if (codes->filled > CODE_ROWS && codes->count >= LEAST_CODES) break;
            continue;
        }
        if (codes->count == (small && !named ? MOST_SMALL_CODES : MOST_CODES)) return false;
        memmove(codes->values + at + 1, codes->values + at,
                (size_t)(codes->count++ - at) * sizeof value);
        codes->values[at] = value;
    }
    return codes->count >= LEAST_CODES && codes->filled >= 2 * codes->count;
}

/* Large numbers that repeat are amounts if they are years, or mostly round like prices, or mostly
 * next to each other like a measurement. */
static bool are_arbitrary(const Codes *codes) {
    int round = 0, adjacent = 0;
    for (int k = 0; k < codes->count; k++) {
        double value = codes->values[k];
        round += fmod(value, 5) == 0 || fmod(value, 50) == 49 || fmod(value, 64) == 0;
        adjacent += k && value == codes->values[k - 1] + 1;
    }
    bool years = codes->values[0] >= 1800 && codes->values[codes->count - 1] <= 2100;
    return !years && codes->values[0] >= LEAST_LARGE_CODE && 2 * round <= codes->count &&
           2 * adjacent < codes->count &&
           codes->filled >= (int64_t)ROWS_PER_LARGE_CODE * codes->count;
}

static bool may_be_codes(const Rows *rows) {
    int64_t row = 0;
    double value;
    if (!next_number(rows, &row, &value) || !is_natural(value)) return false;
    NameKind kind = name_kind(rows->column->name);
    Codes codes = {0};
    bool few = gather_codes(rows, kind == NAMES_CATEGORY || kind == NAMES_POSTCODE, &codes);
    if (kind == NAMES_POSTCODE) return codes.count >= LEAST_CODES && all_are(rows, is_natural);
    return few && (kind == NAMES_CATEGORY || codes.values[codes.count - 1] <= LARGEST_SMALL_CODE ||
                   are_arbitrary(&codes));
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
    if (whole && !rising) qsort(values, (size_t)count, sizeof *values, compare_numbers);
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
    bool dated = name_has_word(name, DATE_WORDS);
    if (dated && all_are(rows, is_day_count)) return ODDS_OK;
    if ((dated || name_has_word(name, DAY_WORDS)) && all_are(rows, is_date_number)) return ODDS_OK;
    bool identifier = counts_up(rows);
    if (!identifier && name_suits_identifier(name))
        TRY(all_distinct_and_whole(job, rows, &identifier));
    *screening = identifier           ? SCREENED_IDENTIFIER
                 : may_be_codes(rows) ? SCREENED_CODES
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

/* Without a full stop after a letter, and with full-width signs as their plain twins. */
static Span plain_spelling(const char *level, char *buffer) {
    size_t length = 0;
    for (const unsigned char *at = (const unsigned char *)level; *at; at++) {
        int wide =
            at[0] == 0xEF && (at[1] == 0xBC || at[1] == 0xBD) ? (at[1] & 1) * 64 + (at[2] & 63) : 0;
        bool narrowed = wide >= 1 && wide <= '~' - ' '; /* U+FF01 to U+FF5E */
        buffer[length++] = (char)(narrowed ? wide + ' ' : *at);
        at += narrowed ? 2 : 0;
    }
    bool stop = length > 1 && buffer[length - 1] == '.' && (unsigned char)buffer[length - 2] >= 'A';
    return (Span){buffer, length - stop};
}

odds_status column_notice_similar_levels(Job *job, const Column *column) {
    size_t longest = 0;
    for (int32_t k = 0; k < column->level_count; k++)
        if (strlen(column->levels[k]) > longest) longest = strlen(column->levels[k]);
    char *buffer = NEW(&job->scratch, char, (int64_t)longest + 1);
    CHECK_MEMORY(job, &job->scratch);
    Dictionary folded = {.ignore_case = true};
    odds_status status = ODDS_OK;
    for (int32_t k = 0; k < column->level_count; k++) {
        const char *level = column->levels[k];
        Span plain = plain_spelling(level, buffer);
        int32_t first = dictionary_add(&folded, plain.text, plain.length);
        if (first == k) continue;
        if (first < 0) status = OUT_OF_MEMORY(job);
        else
            status = job_notice(job, "similar-levels", column->name,
                                "%s has the levels '%s' and '%s', which differ only in %s and are "
                                "kept apart; spell them alike if they are one",
                                column->name, EXCERPT(column->levels[first]), EXCERPT(level),
                                text_alike(column->levels[first], level)
                                    ? "case"
                                    : "a full stop or the letters' width");
        break;
    }
    dictionary_free(&folded);
    return status;
}
