/* Doubles that a query works out once for each row, in steps. A step sees the cells, if it is the
 * first, and else the values of the step before it. None becomes a column of the result. */
#ifndef ODDS_EXPORT_SQL_STEPS_H
#define ODDS_EXPORT_SQL_STEPS_H

#include "export/sql_dialect.h"

typedef struct {
    Query *query;
    int step;       /* the one being written, from 1 */
    int64_t values; /* that it has so far */
    int64_t width;  /* that the step before it has */
} Steps;

/* The most values in a step of SQLite, which joins 64 tables. */
enum { MOST_SQLITE_VALUES = 64 * 2000 };

/* PostgreSQL may cache a lateral subquery, under a key with a column for each mention of a cell,
 * and fails if those are over 1,664. This opens a subquery that reads from `copied`, a copy of the
 * row, which mentions each cell once. " OFFSET 0) AS s" ends it. */
void sql_put_row_copy(Query *query, const char *table);

/* Starts the FROM clause, which will have `count` steps. In SQLite the caller follows the last with
 * a SELECT of one text from it, which steps_end makes s.value. */
odds_status steps_begin(Steps *steps, const char *table, int count);
void steps_end(Steps *steps);

/* The caller writes an expression between these two. Only the first step may have more values than
 * the dialect can select. */
void steps_open_value(Steps *steps);
void steps_close_value(Steps *steps);
void steps_put_value(Steps *steps, const char *expression);

void steps_next(Steps *steps);

/* A value of the step before, counted from 0, as an expression. */
const char *steps_value(const Steps *steps, int64_t position);

#endif
