#include "table/categories.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/search.h"
#include "base/spool.h"
#include "base/weights.h"

odds_status categories_choose(Job *job, Table *table, const char *option, const char *name,
                              int32_t *column) {
    *column = -1;
    if (!name) return ODDS_OK;
    TRY(table_require(job, table, option, name, column));
    Column *named = &table->columns[*column];
    if (!named->want) named->want = WANT_EITHER;
    named->may_stay_sparse = false;
    return ODDS_OK;
}

/* The place of x among rising values, or where it would go. */
static int32_t place_of(const double *values, int32_t count, double x) {
    int32_t reached = (int32_t)cuts_reached(values, count, x);
    return reached - (reached && values[reached - 1] == x);
}

/* It stops at one more than the limit. */
static int32_t distinct_numbers(Job *job, const Column *column, int64_t rows, double *values) {
    int32_t count = 0;
    for (int64_t row = 0; row < rows && count <= MOST_CATEGORIES; row++) {
        spool_shed_at(job, row);
        double x = column_number(column, row);
        int32_t place = place_of(values, count, x);
        if (isnan(x) || (place < count && values[place] == x)) continue;
        memmove(values + place + 1, values + place, (size_t)(count++ - place) * sizeof *values);
        values[place] = x + 0.0;
    }
    return count;
}

odds_status categories_of(Job *job, const Table *table, const char *option, int32_t index,
                          Categories *categories) {
    *categories = (Categories){0};
    if (index < 0) return ODDS_OK;
    const Column *column = column_as_read(&table->columns[index]);
    bool text = column->kind == COLUMN_TEXT;
    double values[MOST_CATEGORIES + 1];
    int32_t count = text ? column->level_count : distinct_numbers(job, column, table->rows, values);
    if (count > MOST_CATEGORIES)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{%s} takes a column of up to %d values, and %s has more; make a column of "
                    "bands from it",
                    option, MOST_CATEGORIES, EXCERPT(column->name));
    Arena *arena = &job->scratch;
    const char **names = NEW(arena, const char *, count + 1);
    int32_t *of_row = NEW(arena, int32_t, table->rows);
    CHECK_MEMORY(job, arena);
    for (int32_t k = 0; k < count; k++)
        names[k] = arena_text(arena, text             ? column->levels[k]
                                     : column->single ? number_rounded(values[k], 7).text
                                                      : number_exact(values[k]).text);
    names[count] = MISSING_LEVEL;
    for (int64_t row = 0; row < table->rows; row++) {
        spool_shed_at(job, row);
        double x = text ? 0 : column_number(column, row);
        int32_t code = text ? column->codes[row] : isnan(x) ? -1 : place_of(values, count, x);
        of_row[row] = code < 0 ? count : code;
    }
    *categories = (Categories){arena_text(arena, column->name), of_row, names, count + 1};
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}

odds_status matched_sets(Job *job, const Table *table, int32_t column, const double *weights,
                         Groups *sets) {
    const Column *own = &table->columns[column];
    for (int64_t row = 0; row < table->rows; row++)
        if (own->codes[row] < 0 && weight_at(weights, row) > 0)
            return FAIL(job, ODDS_BAD_DATA,
                        "%s: the cell is missing; every row needs its matched set",
                        table_place(table, row, column).text);
    *sets = (Groups){own->codes, own->level_count, .matched = true};
    return ODDS_OK;
}
