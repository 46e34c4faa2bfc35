/* A score in SQL, and its parts. */
#ifndef ODDS_EXPORT_SQL_SCORE_H
#define ODDS_EXPORT_SQL_SCORE_H

#include "export/sql_cells.h"

/* A chain of + is as deep as it is long, and engines stop at a depth of 1,000 or sooner. So a long
 * sum is one of sums in brackets, which these two write before and after each link. */
enum { LONGEST_CHAIN = 64 };
void sql_open_link(Query *query, int64_t link, int64_t count);
void sql_close_link(Query *query, int64_t link, int64_t count);

/* The first score, from the cells. */
odds_status sql_put_score(Query *query);

void sql_put_summand(Query *query, const Summand *summand);

/* Of a summand's one or two factors. */
const char *sql_product(Query *query, const Summand *summand);

/* The row's level or bin as a number from 1, or 0 for a level never seen. */
void sql_put_place(Query *query, const Effect *key);

/* A cell that is no finite number must void the score. Cuts, knots and the test for a missing value
 * would swallow it, and its voider, 0 times the cell, does not. Returns the inputs that need one.
 */
int32_t *sql_swallowed_inputs(Query *query, int64_t *count);
const char *sql_voider(Query *query, int32_t input);

/* Clamped, to keep exp from an underflow, which is an error in PostgreSQL. */
const char *sql_logistic(Query *query, const char *z);

#endif
