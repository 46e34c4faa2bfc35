/* The query of a multinomial or an ordinal model. */
#ifndef ODDS_EXPORT_SQL_CLASSES_H
#define ODDS_EXPORT_SQL_CLASSES_H

#include "export/sql_dialect.h"

odds_status sql_export_classes(Query *query, const char *table, ResultNames results,
                               const odds_output *output);

#endif
