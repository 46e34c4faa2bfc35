#include "export/sql_class_scores.h"

#include "base/number.h"
#include "export/sql_pairs.h"
#include "export/sql_score.h"

/* Positions in the first step. It starts with the sum of the voiders, and in SQLite a NULL. */
enum { VOIDERS, SQLITE_NULL };

typedef struct {
    int64_t *products; /* by summand: that of its factors */
    int64_t *places;   /* by effect: the row's among its levels or bins; 0 until it is written */
} Positions;

static int64_t *place_of(const Query *query, const Positions *positions, const Effect *key) {
    return &positions->places[key - query->formula->model->encoding.effects];
}

/* DuckDB's dot product stops at a NULL, so there a NaN voids the score. */
static int64_t open_term(Steps *steps) {
    steps_open_value(steps);
    if (steps->query->choice == DIALECT_DUCKDB) put(&steps->query->script, "coalesce(");
    return steps->values;
}

static void close_term(Steps *steps) {
    Query *query = steps->query;
    if (query->choice == DIALECT_DUCKDB) put(&query->script, ", %s)", query->dialect->not_a_number);
    steps_close_value(steps);
}

static odds_status put_voiders(Steps *steps) {
    Query *query = steps->query;
    int64_t count = 0;
    const int32_t *swallowed = sql_swallowed_inputs(query, &count);
    CHECK_MEMORY(query->job, &query->job->scratch);
    open_term(steps);
    put(&query->script, "%s", sql_number(query, 0));
    for (int64_t k = 0; k < count; k++) {
        put(&query->script, "\n      + ");
        sql_open_link(query, k, count);
        put(&query->script, "%s", sql_voider(query, swallowed[k]));
        sql_close_link(query, k, count);
    }
    close_term(steps);
    return ODDS_OK;
}

static odds_status put_terms(Steps *steps, Positions *positions) {
    Query *query = steps->query;
    TRY(put_voiders(steps));
    if (query->choice == DIALECT_SQLITE) steps_put_value(steps, "NULL");
    for (int64_t s = 0; s < query->formula->count; s++) {
        Arena mark = query->job->scratch;
        const Summand *summand = &query->formula->summands[s];
        if (summand->factor_count) {
            positions->products[s] = open_term(steps);
            put(&query->script, "%s", sql_product(query, summand));
            close_term(steps);
        }
        for (int k = 0; k < summand->key_count; k++) {
            int64_t *place = place_of(query, positions, summand->keys[k]);
            if (*place) continue;
            *place = open_term(steps);
            sql_put_place(query, summand->keys[k]);
            close_term(steps);
        }
        TRY(script_rest(&query->script, mark));
    }
    steps_next(steps);
    return ODDS_OK;
}

/* The weight that the row's places pick: from an array, or in SQLite, which has none, by a CASE. */
static void put_picked_weight(Steps *steps, const Positions *positions, const Summand *summand) {
    Query *query = steps->query;
    Script *script = &query->script;
    bool grid = summand->key_count == 2, sqlite = query->choice == DIALECT_SQLITE;
    bool spark = query->choice == DIALECT_SPARK;
    int64_t rows = summand->keys[0]->width + 1, columns = grid ? summand->keys[1]->width + 1 : 1;
    const char *index = steps_value(steps, *place_of(query, positions, summand->keys[0]));
    if (grid)
        index = piece(query->job, "%s * %lld + %s", index, (long long)columns,
                      steps_value(steps, *place_of(query, positions, summand->keys[1])));
    if (sqlite) put(script, "CASE %s", index);
    else put(script, spark ? "try_element_at(array(" : "(ARRAY[");
    for (int64_t k = 0, written = 0; k < rows * columns; k++) {
        int32_t first = (int32_t)(k / columns) - 1, second = (int32_t)(k % columns) - grid;
        double weight = first < 0 || second < 0 ? 0 : summand_weight(summand, first, second);
        if (sqlite && weight == 0) continue;
        const char *space = ++written % 4 ? " " : "\n        ";
        if (sqlite) put(script, "%sWHEN %lld THEN ", space, (long long)k);
        else if (k) put(script, ",%s", space);
        put(script, "%s", sql_number(query, weight));
    }
    if (sqlite) put(script, " ELSE 0 END");
    else put(script, spark ? "), CAST(%s + 1 AS INTEGER))" : "])[CAST(%s + 1 AS INTEGER)]", index);
}

static void put_pair_weight(Steps *steps, const Positions *positions, const Summand *summand) {
    Query *query = steps->query;
    sql_open_pair(query, summand);
    put(&query->script, "%s", steps_value(steps, *place_of(query, positions, summand->keys[0])));
    sql_part_pair(query, summand);
    put(&query->script, "%s", steps_value(steps, *place_of(query, positions, summand->keys[1])));
    sql_close_pair(query);
}

/* SQLite compares each constant operand with all before it, which takes minutes for the weights of
 * a large model. Beside a column, even a NULL one, a weight is no such operand. */
static void put_plain_weight(Steps *steps, double weight) {
    Query *query = steps->query;
    if (query->choice != DIALECT_SQLITE) put(&query->script, "%s", sql_number(query, weight));
    else
        put(&query->script, "ifnull(%s, %s)", steps_value(steps, SQLITE_NULL),
            sql_number(query, weight));
}

/* DuckDB is slow to plan a long sum, so it gets the summands without keys as one list. */
static odds_status put_dot_product(Steps *steps, const Positions *positions, int32_t score) {
    Query *query = steps->query;
    Arena mark = query->job->scratch;
    double *weights = NEW(&query->job->scratch, double, steps->width);
    CHECK_MEMORY(query->job, &query->job->scratch);
    weights[VOIDERS] = 1;
    for (int64_t s = 0; s < query->formula->count; s++) {
        Summand own = summand_in_score(query->formula, &query->formula->summands[s], score);
        if (!own.key_count) weights[positions->products[s]] = *own.weights;
    }
    put(&query->script, "list_dot_product(t." SQL_SCORE_COLUMN ", '[");
    for (int64_t k = 0; k < steps->width; k++)
        put(&query->script, "%s%s",
            !k      ? ""
            : k % 4 ? ", "
                    : ",\n      ",
            number_exact(weights[k]).text);
    put(&query->script, "]'::DOUBLE[])");
    return script_rest(&query->script, mark);
}

/* A number that voids one score voids the row, so only the first keeps the multiples of 0. */
static bool is_link(const Query *query, const Summand *own, int32_t score) {
    if (own->key_count) return !summand_is_zero(own);
    return query->choice != DIALECT_DUCKDB && (!score || !summand_is_zero(own));
}

static odds_status put_class_score(Steps *steps, const Positions *positions, int32_t score) {
    Query *query = steps->query;
    Script *script = &query->script;
    const Formula *formula = query->formula;
    int64_t count = 0;
    for (int64_t s = 0; s < formula->count; s++) {
        Summand own = summand_in_score(formula, &formula->summands[s], score);
        count += is_link(query, &own, score);
    }
    put(script, "%s + ", sql_number(query, formula_intercept(formula, score)));
    if (query->choice == DIALECT_DUCKDB) TRY(put_dot_product(steps, positions, score));
    else put(script, "%s", steps_value(steps, VOIDERS));
    for (int64_t s = 0, link = 0; s < formula->count; s++) {
        Summand own = summand_in_score(formula, &formula->summands[s], score);
        if (!is_link(query, &own, score)) continue;
        Arena mark = query->job->scratch;
        put(script, "\n      + ");
        sql_open_link(query, link, count);
        if (own.paired) put_pair_weight(steps, positions, &own);
        else if (own.key_count) put_picked_weight(steps, positions, &own);
        else put_plain_weight(steps, *own.weights);
        if (own.factor_count) put(script, " * %s", steps_value(steps, positions->products[s]));
        sql_close_link(query, link++, count);
        TRY(script_rest(script, mark));
    }
    return ODDS_OK;
}

odds_status sql_put_class_scores(Steps *steps) {
    Job *job = steps->query->job;
    const Formula *formula = steps->query->formula;
    Positions positions = {NEW(&job->scratch, int64_t, formula->count),
                           NEW(&job->scratch, int64_t, formula->model->encoding.effect_count)};
    CHECK_MEMORY(job, &job->scratch);
    TRY(put_terms(steps, &positions));
    for (int32_t score = 0; score < formula->score_count; score++) {
        steps_open_value(steps);
        TRY(put_class_score(steps, &positions, score));
        steps_close_value(steps);
    }
    steps_next(steps);
    return ODDS_OK;
}
