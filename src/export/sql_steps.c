/* In DuckDB a step is a list that replaces the one before it, and in Spark a lateral view. In
 * SQLite and PostgreSQL it is a table of one row, or several if it is wide, in a WITH clause that
 * sees the row; there, an OFFSET keeps its values from being worked out again at each use. */
#include "export/sql_steps.h"

#include "export/sql_cells.h"

static bool uses_tables(const Steps *steps) {
    return steps->query->choice == DIALECT_SQLITE || steps->query->choice == DIALECT_POSTGRES;
}

void sql_put_row_copy(Query *query, const char *table) {
    put(&query->script, "FROM %s AS t CROSS JOIN LATERAL (WITH copied AS (SELECT", table);
    for (int32_t i = 0, copied = 0; i < query->formula->model->encoding.input_count; i++)
        if (query->formula->used[i])
            put(&query->script, "%s\n    t.%s", copied++ ? "," : "",
                sql_name(query, formula_input(query->formula, i)->name));
    put(&query->script, " OFFSET 0)\nSELECT s.* ");
}

odds_status steps_begin(Steps *steps, const char *table, int count) {
    Query *query = steps->query;
    steps->step = 1;
    for (int k = 0; k < count && query->choice == DIALECT_DUCKDB; k++)
        put(&query->script, "FROM (");
    if (query->choice == DIALECT_POSTGRES) sql_put_row_copy(query, table);
    TRY(sql_put_source(query, query->choice == DIALECT_POSTGRES ? "copied" : table));
    /* SQLite has no LATERAL, but the argument of a table-valued function sees the row. */
    if (query->choice == DIALECT_SQLITE)
        put(&query->script, "\n  CROSS JOIN json_each(json_array((WITH");
    if (query->choice == DIALECT_POSTGRES) put(&query->script, "\n  CROSS JOIN LATERAL (WITH");
    return ODDS_OK;
}

static void put_from(Steps *steps) {
    int64_t most = steps->query->dialect->most_selected;
    for (int64_t part = 0; part * most < steps->width; part++)
        put(&steps->query->script, "%ss%d_%lld", part ? ", " : "\n    FROM ", steps->step - 1,
            (long long)part);
}

static void close_table(Steps *steps) {
    put_from(steps);
    put(&steps->query->script,
        steps->query->choice == DIALECT_SQLITE ? " LIMIT 1 OFFSET 0)" : " OFFSET 0)");
}

void steps_open_value(Steps *steps) {
    Query *query = steps->query;
    Script *script = &query->script;
    int64_t most = query->dialect->most_selected;
    if (uses_tables(steps) && steps->values % most == 0) {
        if (steps->values) close_table(steps);
        put(script, "%s\n  s%d_%lld AS (SELECT", steps->values || steps->step > 1 ? "," : "",
            steps->step, (long long)(steps->values / most));
    } else if (steps->values) put(script, ",");
    else if (query->choice == DIALECT_DUCKDB) put(script, "\n  SELECT * REPLACE ([");
    else put(script, "\n  LATERAL VIEW explode(array(struct(");
    put(script, "\n    ");
}

void steps_close_value(Steps *steps) {
    steps->values++;
    if (steps->query->choice != DIALECT_DUCKDB)
        put(&steps->query->script, " AS v%lld", (long long)steps->values);
}

void steps_put_value(Steps *steps, const char *expression) {
    steps_open_value(steps);
    put(&steps->query->script, "%s", expression);
    steps_close_value(steps);
}

void steps_next(Steps *steps) {
    Script *script = &steps->query->script;
    if (uses_tables(steps)) close_table(steps);
    else if (steps->query->choice == DIALECT_DUCKDB)
        put(script, "] AS " SQL_SCORE_COLUMN ")) AS t");
    else put(script, "))) s%d AS v", steps->step);
    *steps = (Steps){steps->query, steps->step + 1, 0, steps->values};
}

void steps_end(Steps *steps) {
    Query *query = steps->query;
    if (query->choice == DIALECT_POSTGRES) put(&query->script, "\n  SELECT *");
    if (uses_tables(steps)) {
        put_from(steps);
        put(&query->script, query->choice == DIALECT_SQLITE ? "))) AS s" : ") AS s OFFSET 0) AS s");
    }
    put(&query->script, "\n");
}

const char *steps_value(const Steps *steps, int64_t position) {
    Job *job = steps->query->job;
    long long number = position + 1;
    if (uses_tables(steps)) return piece(job, "v%lld", number);
    if (steps->query->choice == DIALECT_DUCKDB)
        return piece(job, "t." SQL_SCORE_COLUMN "[%lld]", number);
    return piece(job, "s%d.v.v%lld", steps->step - 1, number);
}
