/* The steps of a multinomial model are its terms, the scores, the greatest score, the powers of e,
 * and their total. Those of an ordinal one are its score, the probabilities, and the greatest. So
 * the last step of either has a share pK for each class, their `total`, and the greatest, `best`.
 */
#include "export/sql_classes.h"

#include <math.h>

#include "export/sql_score.h"
#include "export/sql_steps.h"

enum { MULTINOMIAL_STEPS = 5, ORDINAL_STEPS = 3 };

static int32_t class_count(const Query *query) {
    return (int32_t)query->formula->model->classes.count;
}

static const char *numbered(const Steps *steps, char letter, int64_t index) {
    return piece(steps->query->job, "%c%lld", letter, (long long)index + 1);
}

static const char *earlier(const Steps *steps, char letter, int64_t index) {
    return steps_value(steps, numbered(steps, letter, index));
}

/* An operator or a function over each class's value of the step before. */
typedef struct {
    char letter;
    const char *before, *after; /* each value */
    const char *function, *between;
} Fold;

/* In groups, since engines limit both a function's arguments and an expression's depth. */
static void put_fold(Steps *steps, Fold fold, int64_t first, int64_t count) {
    Script *script = &steps->query->script;
    if (count == 1) {
        put(script, "%s%s%s", fold.before, earlier(steps, fold.letter, first), fold.after);
        return;
    }
    int64_t span = 1;
    while (span * LONGEST_CHAIN < count) span *= LONGEST_CHAIN;
    put(script, "%s(", fold.function);
    for (int64_t k = 0; k < count; k += span) {
        if (k) put(script, "%s%s", fold.between, k % 4 ? " " : "\n      ");
        put_fold(steps, fold, first + k, count - k < span ? count - k : span);
    }
    put(script, ")");
}

static void put_greatest(Steps *steps, char letter) {
    put_fold(steps, (Fold){letter, "", "", steps->query->dialect->greatest, ","}, 0,
             class_count(steps->query));
}

static void carry(Steps *steps, char letter) {
    for (int32_t k = 0; k < class_count(steps->query); k++)
        steps_put_value(steps, numbered(steps, letter, k), earlier(steps, letter, k));
}

/* ---- Multinomial ----------------------------------------------------------------------------- */

static int64_t effect_number(const Query *query, const Effect *effect) {
    return effect - query->formula->model->encoding.effects;
}

/* What the classes share: xS, the product of summand S's factors; kE, the row's place among effect
 * E's levels or bins; and `zero`, the sum of the voiders. */
static odds_status put_terms(Steps *steps) {
    Query *query = steps->query;
    Job *job = query->job;
    const Formula *formula = query->formula;
    int64_t count = 0;
    const int32_t *swallowed = sql_swallowed_inputs(query, &count);
    bool *placed = NEW(&job->scratch, bool, formula->model->encoding.effect_count);
    CHECK_MEMORY(job, &job->scratch);
    steps_open_value(steps, "zero");
    put(&query->script, "%s", sql_number(query, 0));
    for (int64_t k = 0; k < count; k++) {
        put(&query->script, "\n      + ");
        sql_open_link(query, k, count);
        put(&query->script, "%s", sql_voider(query, swallowed[k]));
        sql_close_link(query, k, count);
    }
    steps_close_value(steps, "zero");
    for (int64_t s = 0; s < formula->count; s++) {
        Arena mark = job->scratch;
        const Summand *summand = &formula->summands[s];
        if (summand->factor_count)
            steps_put_value(steps, numbered(steps, 'x', s), sql_product(query, summand));
        for (int k = 0; k < summand->key_count; k++) {
            int64_t effect = effect_number(query, summand->keys[k]);
            if (placed[effect]) continue;
            placed[effect] = true;
            steps_open_value(steps, numbered(steps, 'k', effect));
            sql_put_place(query, summand->keys[k]);
            steps_close_value(steps, numbered(steps, 'k', effect));
        }
        TRY(script_rest(&query->script, mark));
    }
    steps_next(steps);
    return ODDS_OK;
}

/* The weight that the row's places pick: from an array, or in SQLite, which has none, by a CASE. */
static void put_picked_weight(Steps *steps, const Summand *summand) {
    Query *query = steps->query;
    Script *script = &query->script;
    bool grid = summand->key_count == 2, sqlite = query->choice == DIALECT_SQLITE;
    bool spark = query->choice == DIALECT_SPARK;
    int64_t rows = summand->keys[0]->width + 1, columns = grid ? summand->keys[1]->width + 1 : 1;
    const char *index = earlier(steps, 'k', effect_number(query, summand->keys[0]));
    if (grid)
        index = piece(query->job, "%s * %lld + %s", index, (long long)columns,
                      earlier(steps, 'k', effect_number(query, summand->keys[1])));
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
    else put(script, spark ? "), %s + 1)" : "])[%s + 1]", index);
}

/* A number that voids a score voids the row, so the first score alone keeps the multiples of 0. */
static bool is_left_out(const Summand *own, int32_t score) {
    return (score || own->key_count) && summand_is_zero(own);
}

static odds_status put_class_score(Steps *steps, int32_t score) {
    Query *query = steps->query;
    Script *script = &query->script;
    const Formula *formula = query->formula;
    int64_t count = 0;
    for (int64_t s = 0; s < formula->count; s++) {
        Summand own = summand_in_score(formula, &formula->summands[s], score);
        count += !is_left_out(&own, score);
    }
    put(script, "%s + %s", steps_value(steps, "zero"),
        sql_number(query, formula_intercept(formula, score)));
    for (int64_t s = 0, link = 0; s < formula->count; s++) {
        Summand own = summand_in_score(formula, &formula->summands[s], score);
        if (is_left_out(&own, score)) continue;
        Arena mark = query->job->scratch;
        put(script, "\n      + ");
        sql_open_link(query, link, count);
        if (own.key_count) put_picked_weight(steps, &own);
        else put(script, "%s", sql_number(query, *own.weights));
        if (own.factor_count) put(script, " * %s", earlier(steps, 'x', s));
        sql_close_link(query, link++, count);
        TRY(script_rest(script, mark));
    }
    return ODDS_OK;
}

/* Less the greatest, no score can overflow exp, and the clamp keeps it from an underflow. In
 * PostgreSQL the difference must not overflow either. */
static odds_status put_multinomial(Steps *steps) {
    Query *query = steps->query;
    Script *script = &query->script;
    int32_t classes = class_count(query);
    TRY(put_terms(steps));
    for (int32_t k = 0; k < classes; k++) {
        steps_open_value(steps, numbered(steps, 'z', k));
        TRY(put_class_score(steps, k));
        steps_close_value(steps, numbered(steps, 'z', k));
    }
    steps_next(steps);

    carry(steps, 'z');
    steps_open_value(steps, "best");
    put(script, "CASE WHEN ");
    const char *bound = query->choice == DIALECT_POSTGRES ? ") < 8e307" : ") < 1e308";
    put_fold(steps, (Fold){'z', "abs(", bound, "", " AND"}, 0, classes);
    put(script, "\n      THEN ");
    put_greatest(steps, 'z');
    put(script, " END");
    steps_close_value(steps, "best");
    steps_next(steps);

    const char *best = steps_value(steps, "best");
    for (int32_t k = 0; k < classes; k++)
        steps_put_value(steps, numbered(steps, 'p', k),
                        piece(query->job,
                              "CASE WHEN %s IS NOT NULL THEN exp(%s(%s - %s, -700)) END", best,
                              query->dialect->greatest, earlier(steps, 'z', k), best));
    steps_next(steps);

    carry(steps, 'p');
    steps_put_value(steps, "best", sql_number(query, 1));
    steps_open_value(steps, "total");
    put_fold(steps, (Fold){'p', "", "", "", " +"}, 0, classes);
    steps_close_value(steps, "total");
    steps_next(steps);
    return ODDS_OK;
}

/* ---- Ordinal --------------------------------------------------------------------------------- */

/* One sigmoid is 1/2 or more and the other 1e-304 or more, so a smaller share could underflow. */
static const double LEAST_SHARE = 1e-18;

static const char *band_probability(Query *query, Band band, const char *z) {
    Job *job = query->job;
    const char *product = sql_number(query, band.share < LEAST_SHARE ? 0 : band.share);
    if (isfinite(band.upper))
        product =
            piece(job, "%s\n      * (%s)", product,
                  sql_logistic(query, piece(job, "%s - %s", sql_number(query, band.upper), z)));
    if (isfinite(band.lower))
        product =
            piece(job, "%s\n      * (%s)", product,
                  sql_logistic(query, piece(job, "%s - %s", z, sql_number(query, band.lower))));
    return piece(job, "CASE WHEN abs(%s) < 1e308 THEN %s END", z, product);
}

static odds_status put_ordinal(Steps *steps) {
    Query *query = steps->query;
    steps_open_value(steps, "z");
    TRY(sql_put_score(query));
    steps_close_value(steps, "z");
    steps_next(steps);

    for (int32_t k = 0; k < class_count(query); k++)
        steps_put_value(
            steps, numbered(steps, 'p', k),
            band_probability(query, formula_band(query->formula, k), steps_value(steps, "z")));
    steps_next(steps);

    carry(steps, 'p');
    steps_put_value(steps, "total", sql_number(query, 1));
    steps_open_value(steps, "best");
    put_greatest(steps, 'p');
    steps_close_value(steps, "best");
    steps_next(steps);
    return ODDS_OK;
}

/* ---- The query ------------------------------------------------------------------------------- */

/* The results leave SQLite's steps as one text: a JSON array of the probabilities, with all their
 * digits, and then the number of the likeliest class. It is NULL for a row without a score. */
static void put_packed_results(Steps *steps) {
    Script *script = &steps->query->script;
    put(script, "\n  SELECT '[' || ");
    put_fold(steps, (Fold){'p', "(quote(", " / total) || ',')", "", " ||"}, 0,
             class_count(steps->query));
    put(script, "\n    || CASE best");
    for (int32_t k = 0; k < class_count(steps->query); k++)
        put(script, "\n      WHEN %s THEN %d", earlier(steps, 'p', k), k);
    put(script, " END || ']'");
}

/* A value of the last step, as the outer SELECT sees it. */
static const char *outcome(const Steps *after, const char *name) {
    if (after->query->choice == DIALECT_POSTGRES) return piece(after->query->job, "s.%s", name);
    return steps_value(after, name);
}

static void put_results(const Steps *after, ResultNames names) {
    Query *query = after->query;
    Script *script = &query->script;
    bool sqlite = query->choice == DIALECT_SQLITE;
    int32_t classes = class_count(query);
    put(script,
        query->choice == DIALECT_DUCKDB ? "SELECT * EXCLUDE (" SQL_SCORE_COLUMN ")" : "SELECT t.*");
    for (int32_t k = 0; k < classes; k++) {
        if (sqlite) put(script, ",\n  json_extract(s.value, '$[%d]')", k);
        else
            put(script, ",\n  %s / %s", outcome(after, numbered(after, 'p', k)),
                outcome(after, "total"));
        put(script, " AS %s", sql_name(query, names.items[k]));
    }
    if (sqlite) put(script, ",\n  CASE json_extract(s.value, '$[%d]')", classes);
    else put(script, ",\n  CASE %s", outcome(after, "best"));
    for (int32_t k = 0; k < classes; k++)
        put(script, "\n    WHEN %s THEN %s",
            sqlite ? piece(query->job, "%d", k) : outcome(after, numbered(after, 'p', k)),
            sql_text(query, query->formula->model->classes.items[k]));
    put(script, " END AS %s\n", sql_name(query, names.items[classes]));
}

static odds_status put_query(Query *query, const char *table, ResultNames results) {
    bool multinomial = query->formula->model->by_class;
    int count = multinomial ? MULTINOMIAL_STEPS : ORDINAL_STEPS;
    put_results(&(Steps){.query = query, .step = count + 1}, results);
    Steps steps = {.query = query};
    TRY(steps_begin(&steps, table, count));
    TRY(multinomial ? put_multinomial(&steps) : put_ordinal(&steps));
    if (query->choice == DIALECT_SQLITE) put_packed_results(&steps);
    steps_end(&steps);
    return ODDS_OK;
}

odds_status sql_export_classes(Query *query, const char *table, ResultNames results,
                               const odds_output *output) {
    const Formula *formula = query->formula;
    int64_t values = 1 + formula->count + formula->model->encoding.effect_count;
    if (formula->model->by_class && query->choice == DIALECT_SQLITE && values > MOST_SQLITE_VALUES)
        return FAIL(query->job, ODDS_BAD_DATA,
                    "the classes share %lld terms and effects, and a join in SQLite has room for "
                    "%d; use {dialect duckdb}",
                    (long long)values, MOST_SQLITE_VALUES);
    TRY(sink_open(query->job, output, &query->script.sink));
    return script_close(&query->script, put_query(query, table, results));
}
