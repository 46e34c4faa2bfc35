/* The weight of a row's pair of levels, where a product lists its pairs. It is looked up in one
 * constant, since engines are slow to plan a CASE with a branch for each. */
#ifndef ODDS_EXPORT_SQL_PAIRS_H
#define ODDS_EXPORT_SQL_PAIRS_H

#include "export/sql_dialect.h"

/* The caller writes the row's two places (see sql_put_place) between these three. */
void sql_open_pair(Query *query, const Summand *summand);
void sql_part_pair(Query *query, const Summand *summand);
void sql_close_pair(Query *query);

#endif
