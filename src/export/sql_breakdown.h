/* A row's points and reasons in SQL. */
#ifndef ODDS_EXPORT_SQL_BREAKDOWN_H
#define ODDS_EXPORT_SQL_BREAKDOWN_H

#include "export/sql_dialect.h"
#include "export/targets.h"

#define SQL_SCORED "oddsmith_scored"

odds_status sql_check_breakdown(Query *query, const Breakdown *breakdown);

/* A SELECT that adds them to SQL_SCORED, the rows with their probability. */
odds_status sql_put_breakdown(Query *query, const Breakdown *breakdown, ResultNames names);

#endif
