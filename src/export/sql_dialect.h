/* How the dialects of SQL differ, and how names, texts and numbers are spelt in each. */
#ifndef ODDS_EXPORT_SQL_DIALECT_H
#define ODDS_EXPORT_SQL_DIALECT_H

#include "export/script.h"
#include "export/targets.h"

/* The score's column in DuckDB, where it stands among the table's own. */
#define SQL_SCORE_COLUMN "oddsmith_score"

typedef struct {
    const char *name;
    const char *before_text,
        *after_text; /* round a cell: its text, without the column's collation */
    const char *infinity;
    const char *not_a_number;     /* NULL where a column cannot hold one */
    const char *least, *greatest; /* of two numbers */
    char quote;                   /* round a name */
    int32_t most_columns;         /* that a query can read; 0 for no limit */
    int32_t most_selected;        /* that it can give; 0 for no limit */
    size_t name_bytes;            /* past which a name is cut; 0 where case is ignored instead */
} SqlDialect;

extern const SqlDialect SQL_DIALECTS[]; /* by DialectChoice */

typedef struct {
    Script script;
    Job *job;
    const Formula *formula;
    DialectChoice choice;
    const SqlDialect *dialect;
} Query;

/* Each returns a piece. */
const char *sql_name(Query *query, const char *name);
const char *sql_text(Query *query, const char *text);
const char *sql_number(Query *query, double value);

/* `typed` is names joined by dots, in which \. is a dot. */
odds_status sql_table(Query *query, const char *typed, const char **table);

/* A class's result whose name the dialect would cut, or take for another's, is renamed: it ends in
 * the number of the class. */
odds_status sql_fit_results(Query *query, ResultNames results);

/* Refuses columns that the dialect cannot name or tell apart, and too many of them. */
odds_status sql_check_columns(Query *query, ResultNames results);

#endif
