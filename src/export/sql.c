/* One SELECT. The table is t, and the score is a column of s. Users' text stands only in quoted
 * names and literals, never in a comment. */
#include "export/sql_breakdown.h"
#include "export/sql_classes.h"
#include "export/sql_score.h"
#include "export/sql_steps.h"

/* A cell is mentioned up to about a dozen times for each term that reads it. */
enum { MOST_TERMS_UNCOPIED = 40 };

typedef struct {
    const char *name, *value;
} ResultColumn;

/* A score that is not finite gives NULL. */
static void describe_results(Query *query, const char *z, ResultNames names,
                             ResultColumn *results) {
    Job *job = query->job;
    const char *finite = piece(job, "abs(%s) < 1e308", z), *p = sql_logistic(query, z);
    const odds_model *model = query->formula->model;
    results[0] = (ResultColumn){sql_name(query, names.items[0]),
                                piece(job, "CASE WHEN %s THEN\n    %s\n  END", finite, p)};
    results[1] = (ResultColumn){
        sql_name(query, names.items[1]),
        piece(job, "CASE WHEN %s THEN\n    CASE WHEN %s\n      >= %s THEN %s ELSE %s END\n  END",
              finite, p, sql_number(query, query->formula->threshold),
              sql_text(query, model->positive), sql_text(query, model->negative))};
}

/* SQLite has no way to name a value for each row and then leave it out, so each result has its own
 * copy of the score. */
static odds_status put_for_sqlite(Query *query, const char *table, const ResultColumn *results) {
    Script *script = &query->script;
    put(script, "SELECT t.*");
    for (int k = 0; k < 2; k++) {
        put(script, ",\n  (SELECT %s FROM (SELECT", results[k].value);
        TRY(sql_put_score(query));
        put(script, "AS z) AS s) AS %s", results[k].name);
    }
    put(script, "\n");
    TRY(sql_put_source(query, table));
    put(script, "\n");
    return ODDS_OK;
}

/* No result is referred to by its name, which a column of the table may have too. */
static odds_status put_query(Query *query, const char *table, ResultNames names) {
    Script *script = &query->script;
    bool duckdb = query->choice == DIALECT_DUCKDB, postgres = query->choice == DIALECT_POSTGRES;
    ResultColumn results[2];
    describe_results(query, duckdb ? SQL_SCORE_COLUMN : "s.z", names, results);
    if (query->choice == DIALECT_SQLITE) return put_for_sqlite(query, table, results);

    put(script, duckdb ? "SELECT * EXCLUDE (" SQL_SCORE_COLUMN ")" : "SELECT t.*");
    for (int k = 0; k < 2; k++) put(script, ",\n  %s AS %s", results[k].value, results[k].name);
    if (duckdb) {
        put(script, "\nFROM (SELECT * REPLACE (");
        TRY(sql_put_score(query));
        put(script, "AS " SQL_SCORE_COLUMN ")\n  ");
        TRY(sql_put_source(query, table));
        put(script, ")\n");
        return ODDS_OK;
    }
    put(script, "\n");
    bool copies = postgres && query->formula->model->encoding.terms > MOST_TERMS_UNCOPIED;
    if (copies) sql_put_row_copy(query, table);
    TRY(sql_put_source(query, copies ? "copied" : table));
    put(script, postgres ? "\n  CROSS JOIN LATERAL (SELECT" : "\n  LATERAL VIEW explode(array(");
    TRY(sql_put_score(query));
    put(script,
        postgres ? "AS z OFFSET 0) AS s\n" : ")) s AS z\n"); /* or it is inlined six times */
    if (copies) put(script, "  OFFSET 0) AS s\n");
    return ODDS_OK;
}

odds_status export_sql(Job *job, const ExportSpec *spec, const Formula *formula,
                       const Breakdown *breakdown, ResultNames results, const odds_output *output) {
    Query query = {.script.job = job,
                   .job = job,
                   .formula = formula,
                   .choice = spec->dialect,
                   .dialect = &SQL_DIALECTS[spec->dialect]};
    const char *table = NULL;
    TRY(sql_table(&query, spec->table ? spec->table : "data", &table));
    TRY(sql_fit_results(&query, results));
    TRY(sql_check_columns(&query, results));
    if (!is_binomial(formula->model->family))
        return sql_export_classes(&query, table, results, output);
    TRY(sql_check_breakdown(&query, breakdown));
    TRY(sink_open(job, output, &query.script.sink));
    bool plain = !breakdown->points && !breakdown->reasons;
    if (!plain) put(&query.script, "WITH " SQL_SCORED " AS (\n");
    odds_status status = put_query(&query, table, results);
    if (!plain) put(&query.script, ")\n");
    return script_close(&query.script,
                        status || plain ? status : sql_put_breakdown(&query, breakdown, results));
}
