/* One SELECT. The table is t, and the score is a column of s. Users' text stands only in quoted
 * names and literals, never in a comment. */
#include <math.h>

#include "export/sql_dialect.h"

/* A chain of + is as deep as it is long, and engines stop at a depth of 1,000 or sooner. So a long
 * sum is one of sums in brackets. */
enum { LONGEST_CHAIN = 64 };
enum { LONGEST_SPARK_CASE = 64 };

/* ---- Numbers from a row ---------------------------------------------------------------------- */

static const char *column(Query *query, int32_t input) {
    const char *name = formula_input(query->formula, input)->name;
    return piece(query->job, "t.%s", sql_name(query, name));
}

/* The cell as a double, or NULL for any kind of missing value. */
static const char *cell(Query *query, int32_t input) {
    Job *job = query->job;
    const char *raw = column(query, input), *not_a_number = query->dialect->not_a_number;
    const char *x = piece(job, "CAST(%s AS %s)", raw, query->dialect->double_type);
    const MissingList *missing = &query->formula->model->missing;
    const char *codes = not_a_number;
    for (int64_t k = 0; k < missing->number_count; k++) {
        const char *code = sql_number(query, missing->numbers[k]);
        codes = codes ? piece(job, "%s, %s", codes, code) : code;
    }
    if (not_a_number && !missing->number_count) return piece(job, "nullif(%s, %s)", x, codes);
    const char *test = codes ? piece(job, "%s NOT IN (%s)", x, codes) : NULL;
    /* Any column of SQLite may hold text, such as '' or 'NA', which the cast would make 0. */
    if (!not_a_number)
        test = piece(job, "%s = CAST(%s AS NUMERIC)%s%s", raw, raw, test ? " AND " : "",
                     test ? test : "");
    return piece(job, "CASE WHEN %s THEN %s END", test, x);
}

static const char *filled(Query *query, int32_t input) {
    double fill = formula_fill(query->formula, input);
    if (isnan(fill)) return cell(query, input);
    return piece(query->job, "coalesce(%s, %s)", cell(query, input), sql_number(query, fill));
}

/* ln(1 + x) alone would lose the digits of a small x; the quotient puts them back. */
static const char *log1p_of(Job *job, const char *x) {
    return piece(job,
                 "CASE WHEN 1 + %s = 1 THEN %s\n"
                 "        WHEN %s > -1 THEN ln(1 + %s)\n"
                 "          * (%s / (1 + %s - 1)) END",
                 x, x, x, x, x, x);
}

static const char *cube_past(Query *query, const Curve *curve, const char *x, double knot) {
    return piece(query->job, "power(%s((%s(%s, %s) - %s) / %s, 0), 3)", query->dialect->greatest,
                 query->dialect->least, x, sql_number(query, curve->last), sql_number(query, knot),
                 sql_number(query, curve->range));
}

static const char *curve_of(Query *query, const Curve *curve, const char *x) {
    return piece(query->job,
                 "((%s\n"
                 "        - %s * %s / %s) * %s\n"
                 "        + %s * %s(%s - %s, 0))",
                 cube_past(query, curve, x, curve->knot),
                 cube_past(query, curve, x, curve->penultimate),
                 sql_number(query, curve->last - curve->knot),
                 sql_number(query, curve->last - curve->penultimate),
                 sql_number(query, curve->range), sql_number(query, curve->slope),
                 query->dialect->greatest, x, sql_number(query, curve->last));
}

static const char *factor_text(Query *query, const Factor *factor) {
    if (factor->kind == FACTOR_MISSING)
        return piece(query->job, "CASE WHEN %s IS NULL THEN 1 ELSE 0 END",
                     cell(query, factor->input));
    const char *x = filled(query, factor->input);
    if (factor->kind == FACTOR_LOG) return log1p_of(query->job, x);
    return factor->kind == FACTOR_CURVE ? curve_of(query, &factor->curve, x) : x;
}

/* ---- The score ------------------------------------------------------------------------------- */

static bool adds_nothing(const Summand *summand, int key, const int32_t *indices) {
    if (key == 1) return summand_weight(summand, indices[0], indices[1]) == 0;
    for (int32_t second = 0; second < summand_extent(summand, 1); second++)
        if (summand_weight(summand, indices[0], second) != 0) return false;
    return true;
}

/* Writes what follows a THEN, for the indices that the CASEs around it have chosen. */
typedef void PutBranch(Query *query, const Summand *summand, int32_t *indices);

static void put_weight(Query *query, const Summand *summand, int32_t *indices) {
    double weight = summand_weight(summand, indices[0], indices[1]);
    put(&query->script, "%s", sql_number(query, weight));
}

static void put_bins_case(Query *query, const Summand *summand, int key, int32_t *indices,
                          PutBranch *put_branch) {
    Script *script = &query->script;
    const Effect *effect = summand->keys[key];
    const char *x = filled(query, effect->input);
    put(script, "CASE");
    for (int32_t bin = 0; bin < effect->width; bin++) {
        indices[key] = bin;
        put(script, "\n%*s", 8 + 2 * key, "");
        if (bin == effect->point_count) put(script, "ELSE ");
        else put(script, "WHEN %s < %s THEN ", x, sql_number(query, effect->points[bin]));
        put_branch(query, summand, indices);
    }
    put(script, " END");
}

static void put_levels_case(Query *query, const Summand *summand, int key, int32_t *indices,
                            PutBranch *put_branch) {
    Script *script = &query->script;
    int32_t input = summand->keys[key]->input;
    const Matches *matches = &query->formula->matches[input];
    int indent = 8 + 2 * key;
    put(script, "CASE coalesce(CAST(%s AS %s), '')", column(query, input),
        query->dialect->text_type);
    for (int32_t k = 0; k < matches->count; k++) {
        indices[key] = matches->items[k].level;
        if (k && adds_nothing(summand, key, indices)) continue; /* a CASE needs one WHEN */
        put(script, "\n%*sWHEN %s THEN ", indent, "", sql_text(query, matches->items[k].text));
        if (adds_nothing(summand, key, indices)) put(script, "%s", sql_number(query, 0));
        else put_branch(query, summand, indices);
    }
    put(script, "\n%*sELSE %s END", indent, "", sql_number(query, 0));
}

/* Spark compiles each WHEN to Java, and thousands of them exhaust its driver. A map is a constant.
 */
static void put_levels_map(Query *query, const Summand *summand, int key, int32_t *indices) {
    Script *script = &query->script;
    int32_t input = summand->keys[key]->input;
    const Matches *matches = &query->formula->matches[input];
    put(script, "coalesce(try_element_at(map(");
    for (int32_t k = 0; k < matches->count; k++) {
        indices[key] = matches->items[k].level;
        put(script, "%s\n%*s%s, ", k ? "," : "", 8 + 2 * key, "",
            sql_text(query, matches->items[k].text));
        put_weight(query, summand, indices);
    }
    put(script, "),\n%*scoalesce(CAST(%s AS STRING), '')), 0D)", 8 + 2 * key, "",
        column(query, input));
}

static void put_case(Query *query, const Summand *summand, int key, int32_t *indices,
                     PutBranch *put_branch) {
    bool bins = !effect_type(summand->keys[key])->reads_text;
    if (!bins && query->choice == DIALECT_SPARK && put_branch == put_weight &&
        query->formula->matches[summand->keys[key]->input].count > LONGEST_SPARK_CASE)
        put_levels_map(query, summand, key, indices);
    else (bins ? put_bins_case : put_levels_case)(query, summand, key, indices, put_branch);
}

static void put_inner_case(Query *query, const Summand *summand, int32_t *indices) {
    put_case(query, summand, 1, indices, put_weight);
}

static void put_summand(Query *query, const Summand *summand) {
    int32_t indices[2] = {0};
    if (!summand->key_count) put_weight(query, summand, indices);
    else
        put_case(query, summand, 0, indices, summand->key_count == 1 ? put_weight : put_inner_case);
    if (summand->factor_count == 1)
        put(&query->script, " * %s", factor_text(query, &summand->factors[0]));
    if (summand->factor_count == 2)
        put(&query->script, " * (%s\n        * %s)", factor_text(query, &summand->factors[0]),
            factor_text(query, &summand->factors[1]));
}

static odds_status put_score(Query *query) {
    const Formula *formula = query->formula;
    Script *script = &query->script;
    put(script, "\n      %s", sql_number(query, formula->intercept));
    for (int64_t k = 0; k < formula->count; k++) {
        Arena mark = query->job->scratch;
        put(script, "\n      + ");
        for (int64_t span = LONGEST_CHAIN; span < formula->count; span *= LONGEST_CHAIN)
            if (k % span == 0) put(script, "(");
        put_summand(query, &formula->summands[k]);
        for (int64_t span = LONGEST_CHAIN; span < formula->count; span *= LONGEST_CHAIN)
            if ((k + 1) % span == 0 || k + 1 == formula->count) put(script, ")");
        TRY(script_rest(script, mark));
    }
    put(script, "\n    ");
    return ODDS_OK;
}

/* ---- The query ------------------------------------------------------------------------------- */

typedef struct {
    const char *name, *value;
} ResultColumn;

/* The quotient has the bits of logistic() on either side of 0. The clamp keeps exp from an
 * underflow, which is an error in PostgreSQL. A score that is not finite gives NULL. */
static void describe_results(Query *query, const char *z, ResultNames names,
                             ResultColumn *results) {
    Job *job = query->job;
    const char *least = query->dialect->least, *finite = piece(job, "abs(%s) < 1e308", z);
    const char *p = piece(job, "exp(%s(%s(%s, 0), -700)) / (1 + exp(-%s(abs(%s), 700)))",
                          query->dialect->greatest, least, z, least, z);
    const odds_model *model = query->formula->model;
    results[0] = (ResultColumn){sql_name(query, names.probability),
                                piece(job, "CASE WHEN %s THEN\n    %s\n  END", finite, p)};
    results[1] = (ResultColumn){
        sql_name(query, names.prediction),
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
        TRY(put_score(query));
        put(script, "AS z) AS s) AS %s", results[k].name);
    }
    put(script, "\nFROM %s AS t\n", table);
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
    if (duckdb) put(script, "\nFROM (SELECT t.*,");
    else if (postgres) put(script, "\nFROM %s AS t CROSS JOIN LATERAL (SELECT", table);
    else put(script, "\nFROM %s AS t LATERAL VIEW explode(array(", table);
    TRY(put_score(query));
    if (duckdb) put(script, "AS " SQL_SCORE_COLUMN " FROM %s AS t)\n", table);
    else if (postgres) put(script, "AS z OFFSET 0) AS s\n"); /* or it is inlined six times */
    else put(script, ")) s AS z\n");
    return ODDS_OK;
}

odds_status export_sql(Job *job, const ExportSpec *spec, const Formula *formula,
                       ResultNames results, const odds_output *output) {
    Query query = {.script.job = job,
                   .job = job,
                   .formula = formula,
                   .choice = spec->dialect,
                   .dialect = &SQL_DIALECTS[spec->dialect]};
    const char *table = NULL;
    TRY(sql_table(&query, spec->table ? spec->table : "data", &table));
    TRY(sql_check_columns(&query, results));
    TRY(sink_open(job, output, &query.script.sink));
    return script_close(&query.script, put_query(&query, table, results));
}
