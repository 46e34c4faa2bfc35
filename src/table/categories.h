/* The distinct values of a column of any kind, by which its rows fall into subgroups. */
#ifndef ODDS_TABLE_CATEGORIES_H
#define ODDS_TABLE_CATEGORIES_H

#include "base/groups.h"
#include "table/table.h"

enum { MOST_CATEGORIES = 1000 };

/* In order, with MISSING_LEVEL last. Zeroed, there are none. */
typedef struct {
    const char *column;
    const int32_t *of_row;
    const char *const *names;
    int32_t count;
} Categories;

/* For a ChooseColumns, after any other use of the column is settled. A NULL `name` gives -1. */
odds_status categories_choose(Job *job, Table *table, const char *option, const char *name,
                              int32_t *column);

/* All of it is in job->scratch. A negative `index` gives none. */
odds_status categories_of(Job *job, const Table *table, const char *option, int32_t index,
                          Categories *categories);

/* The sets of a column that was read as text. A row that counts must have one. */
odds_status matched_sets(Job *job, const Table *table, int32_t column, const double *weights,
                         Groups *sets);

#endif
