#include "export/sql_cells.h"

/* The engines' own casts also take 7d, 0x7 and 7_0. PostgreSQL's numeric holds all that fit. */
static const char NUMERAL[] = "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9][0-9]?[0-9]?)?$";
enum { LONGEST_NUMERAL = 1000 };

static const char *column(Query *query, int32_t input) {
    return piece(query->job, "t.%s", sql_name(query, formula_input(query->formula, input)->name));
}

static const char *text_of(Query *query, int32_t input) {
    const SqlDialect *dialect = query->dialect;
    return piece(query->job, "coalesce(trim(%s%s%s), '')", dialect->before_text,
                 column(query, input), dialect->after_text);
}

static const char *numeral_of(Query *query, int32_t input) {
    Job *job = query->job;
    const char *raw = column(query, input), *text = sql_cell(query, input, READ_TEXT);
    switch (query->choice) {
    case DIALECT_SQLITE: /* its cast makes 0 of any other text */
        return piece(job, "CASE WHEN %s = CAST(%s AS NUMERIC) THEN CAST(%s AS REAL) END", raw, raw,
                     raw);
    case DIALECT_POSTGRES: /* a cast to float8 fails on either side of its range */
        return piece(job,
                     "CASE WHEN %s ~ '%s' AND length(%s) < %d THEN\n"
                     "        CASE WHEN abs(%s::numeric) < 4e-324 THEN 0 "
                     "WHEN abs(%s::numeric) < 1.797e308 THEN %s::float8 ELSE %s END END",
                     text, NUMERAL, text, LONGEST_NUMERAL, text, text, text,
                     query->dialect->infinity);
    default:
        return piece(job, "CASE WHEN %s(%s, '%s') THEN try_cast(%s AS DOUBLE) END",
                     query->choice == DIALECT_SPARK ? "rlike" : "regexp_matches", text, NUMERAL,
                     text);
    }
}

/* The cell if it holds a number, else NULL. */
static const char *cast_of(Query *query, int32_t input) {
    Job *job = query->job;
    const char *raw = column(query, input);
    if (query->choice == DIALECT_SQLITE) return numeral_of(query, input);
    if (query->choice != DIALECT_POSTGRES) return piece(job, "try_cast(%s AS DOUBLE)", raw);
    /* Only text can be cast to from every type; a boolean has no cast to float8. */
    const char *text = sql_cell(query, input, READ_TEXT);
    return piece(job,
                 "CASE WHEN %s = '' THEN NULL\n"
                 "        WHEN pg_typeof(%s) IN ('float8', 'int4', 'int8') THEN %s::float8\n"
                 "        WHEN pg_typeof(%s) = 'float4'::regtype THEN %s::float4::float8\n"
                 "        ELSE %s END",
                 text, raw, text, raw, text, numeral_of(query, input));
}

const char *sql_lowered(Query *query, const char *text) {
    const char *at = text;
    while (*at && !(*at & 0x80) && (*at < 'A' || *at > 'Z')) at++;
    return *at ? piece(query->job, "lower(%s)", sql_text(query, text)) : sql_text(query, text);
}

static const char *lowered_of(Query *query, int32_t input) {
    return piece(query->job, "lower(%s)", sql_cell(query, input, READ_TEXT));
}

static const char *number_of(Query *query, int32_t input) {
    Job *job = query->job;
    const MissingList *missing = &query->formula->model->missing;
    const char *words = "WHEN '' THEN NULL";
    for (int64_t k = 0; k < missing->count; k++)
        words = piece(job, "%s WHEN %s THEN NULL", words,
                      sql_lowered(query, piece(job, "%.*s", (int)missing->texts[k].length,
                                               missing->texts[k].text)));
    const char *x =
        piece(job,
              "coalesce(%s,\n        CASE %s %s\n"
              "        WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE %s END)",
              cast_of(query, input), lowered_of(query, input), words, query->dialect->infinity);
    const char *codes = query->dialect->not_a_number;
    if (!missing->number_count) return codes ? piece(job, "nullif(%s, %s)", x, codes) : x;
    const char *branches = codes ? piece(job, " WHEN %s THEN NULL", codes) : "";
    for (int64_t k = 0; k < missing->number_count; k++)
        branches =
            piece(job, "%s WHEN %s THEN NULL", branches, sql_number(query, missing->numbers[k]));
    return piece(job, "CASE %s%s ELSE %s END", cast_of(query, input), branches, x);
}

static const char *(*const READERS[])(Query *, int32_t) = {[READ_TEXT] = text_of,
                                                           [READ_LOWERED] = lowered_of,
                                                           [READ_NUMERAL] = numeral_of,
                                                           [READ_NUMBER] = number_of};

/* Whether the FROM clause works it out, once for a row. DuckDB and Spark would do so again for each
 * WHEN. SQLite has no room for more columns than the table's, and PostgreSQL for one each in a
 * subquery. */
static bool is_named(const Query *query, int32_t input, Reading reading) {
    bool text = formula_input(query->formula, input)->text;
    if (query->choice == DIALECT_SQLITE || !query->formula->used[input]) return false;
    if (reading == READ_TEXT) return query->choice == DIALECT_POSTGRES;
    if (reading == READ_NUMBER) return !text;
    if (!text || query->choice == DIALECT_POSTGRES) return false;
    return reading == READ_LOWERED || query->formula->matches[input].number_count;
}

static const char *cell_name(Query *query, int32_t input, Reading reading) {
    return piece(query->job, "%c%d", "tlnx"[reading], input + 1);
}

const char *sql_cell(Query *query, int32_t input, Reading reading) {
    if (!is_named(query, input, reading)) return READERS[reading](query, input);
    const char *holder = reading == READ_TEXT ? "texts" : "cells";
    if (query->choice == DIALECT_DUCKDB) holder = "t." SQL_SCORE_COLUMN;
    if (query->choice == DIALECT_SPARK) holder = "c.cells";
    return piece(query->job, "%s.%s", holder, cell_name(query, input, reading));
}

/* The named cells of the readings from `first` to `last`, after one that keeps the list from being
 * empty. */
static odds_status put_cells(Query *query, Reading first, Reading last) {
    bool packed = query->choice == DIALECT_DUCKDB;
    put(&query->script, packed ? "x0 := 0" : "0 AS x0");
    for (int32_t i = 0; i < query->formula->model->encoding.input_count; i++) {
        Arena mark = query->job->scratch;
        for (Reading reading = first; reading <= last; reading++) {
            if (!is_named(query, i, reading)) continue;
            const char *value = READERS[reading](query, i), *name = cell_name(query, i, reading);
            if (packed) put(&query->script, ",\n      %s := %s", name, value);
            else put(&query->script, ",\n      %s AS %s", value, name);
        }
        TRY(script_rest(&query->script, mark));
    }
    return ODDS_OK;
}

odds_status sql_put_source(Query *query, const char *table) {
    Script *script = &query->script;
    switch (query->choice) {
    case DIALECT_SQLITE: put(script, "FROM %s AS t", table); break;
    case DIALECT_DUCKDB: /* the score takes the place of the cells */
        put(script, "FROM (SELECT t.*, struct_pack(");
        TRY(put_cells(query, READ_LOWERED, READ_NUMBER));
        put(script, ")\n    AS " SQL_SCORE_COLUMN " FROM %s AS t) AS t", table);
        break;
    case DIALECT_POSTGRES: /* without OFFSET, a cell is worked out at each use, or while planning */
        put(script, "FROM %s AS t\n  CROSS JOIN LATERAL (SELECT ", table);
        TRY(put_cells(query, READ_TEXT, READ_TEXT));
        put(script, "\n    OFFSET 0) AS texts\n  CROSS JOIN LATERAL (SELECT ");
        TRY(put_cells(query, READ_NUMBER, READ_NUMBER));
        put(script, "\n    OFFSET 0) AS cells");
        break;
    case DIALECT_SPARK:
        put(script, "FROM %s AS t\n  LATERAL VIEW explode(array(struct(", table);
        TRY(put_cells(query, READ_LOWERED, READ_NUMBER));
        put(script, "))) c AS cells");
        break;
    }
    return ODDS_OK;
}
