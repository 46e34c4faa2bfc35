/* The steps of a multinomial model are its terms, the scores, the greatest score, the powers of e,
 * and their total. Those of an ordinal one are its score, the probabilities, and the greatest. So
 * the last step of either has a share for each class, then the greatest of them, then their total.
 */
#include "export/sql_classes.h"

#include <math.h>

#include "export/sql_class_scores.h"
#include "export/sql_score.h"

enum { MULTINOMIAL_STEPS = 5, ORDINAL_STEPS = 3 };

static int32_t class_count(const Query *query) {
    return (int32_t)query->formula->model->classes.count;
}

/* An operator or a function over each class's value of the step before. */
typedef struct {
    const char *before, *after; /* each value */
    const char *function, *between;
} Fold;

/* In groups, since engines limit both a function's arguments and an expression's depth. A group of
 * one is bare, since SQLite's max of one argument is an aggregate. */
static void put_fold(Steps *steps, Fold fold) {
    Script *script = &steps->query->script;
    int32_t count = class_count(steps->query);
    put(script, "%s(", fold.function);
    for (int32_t k = 0; k < count; k++) {
        bool first = k % LONGEST_CHAIN == 0, last = (k + 1) % LONGEST_CHAIN == 0 || k + 1 == count;
        bool grouped = count > LONGEST_CHAIN && !(first && last);
        if (k) put(script, "%s%s", fold.between, k % 4 ? " " : "\n      ");
        if (grouped && first) put(script, "%s(", fold.function);
        put(script, "%s%s%s", fold.before, steps_value(steps, k), fold.after);
        if (grouped && last) put(script, ")");
    }
    put(script, ")");
}

static void put_greatest(Steps *steps) {
    put_fold(steps, (Fold){"", "", steps->query->dialect->greatest, ","});
}

static void carry(Steps *steps) {
    for (int32_t k = 0; k < class_count(steps->query); k++)
        steps_put_value(steps, steps_value(steps, k));
}

/* ---- Multinomial ----------------------------------------------------------------------------- */

/* Less the greatest, no score can overflow exp, and the clamp keeps it from an underflow. In
 * PostgreSQL the difference must not overflow either. */
static odds_status put_multinomial(Steps *steps) {
    Query *query = steps->query;
    Script *script = &query->script;
    int32_t classes = class_count(query);
    TRY(sql_put_class_scores(steps));

    carry(steps);
    steps_open_value(steps);
    put(script, "CASE WHEN ");
    const char *bound = query->choice == DIALECT_POSTGRES ? ") < 8e307" : ") < 1e308";
    put_fold(steps, (Fold){"abs(", bound, "", " AND"});
    put(script, "\n      THEN ");
    put_greatest(steps);
    put(script, " END");
    steps_close_value(steps);
    steps_next(steps);

    const char *best = steps_value(steps, classes);
    for (int32_t k = 0; k < classes; k++)
        steps_put_value(steps, piece(query->job,
                                     "CASE WHEN %s IS NOT NULL THEN exp(%s(%s - %s, -700)) END",
                                     best, query->dialect->greatest, steps_value(steps, k), best));
    steps_next(steps);

    carry(steps);
    steps_put_value(steps, sql_number(query, 1));
    steps_open_value(steps);
    put_fold(steps, (Fold){"", "", "", " +"});
    steps_close_value(steps);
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
    steps_open_value(steps);
    TRY(sql_put_score(query));
    steps_close_value(steps);
    steps_next(steps);

    for (int32_t k = 0; k < class_count(query); k++)
        steps_put_value(
            steps, band_probability(query, formula_band(query->formula, k), steps_value(steps, 0)));
    steps_next(steps);

    carry(steps);
    steps_open_value(steps);
    put_greatest(steps);
    steps_close_value(steps);
    steps_put_value(steps, sql_number(query, 1));
    steps_next(steps);
    return ODDS_OK;
}

/* ---- The query ------------------------------------------------------------------------------- */

/* The results leave SQLite's steps as one text: a JSON array of the probabilities, with all their
 * digits, and then the number of the likeliest class. It is NULL for a row without a score. */
static void put_packed_results(Steps *steps) {
    Script *script = &steps->query->script;
    int32_t classes = class_count(steps->query);
    const char *after = piece(steps->query->job, " / %s) || ',')", steps_value(steps, classes + 1));
    put(script, "\n  SELECT '[' || ");
    put_fold(steps, (Fold){"(quote(", after, "", " ||"});
    put(script, "\n    || CASE %s", steps_value(steps, classes));
    for (int32_t k = 0; k < classes; k++)
        put(script, "\n      WHEN %s THEN %d", steps_value(steps, k), k);
    put(script, " END || ']'");
}

/* A value of the last step, as the outer SELECT sees it. */
static const char *outcome(const Steps *after, int64_t position) {
    const char *value = steps_value(after, position);
    return after->query->choice == DIALECT_POSTGRES ? piece(after->query->job, "s.%s", value)
                                                    : value;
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
        else put(script, ",\n  %s / %s", outcome(after, k), outcome(after, classes + 1));
        put(script, " AS %s", sql_name(query, names.items[k]));
    }
    if (sqlite) put(script, ",\n  CASE json_extract(s.value, '$[%d]')", classes);
    else put(script, ",\n  CASE %s", outcome(after, classes));
    for (int32_t k = 0; k < classes; k++)
        put(script, "\n    WHEN %s THEN %s",
            sqlite ? piece(query->job, "%d", k) : outcome(after, k),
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
    int64_t values = 2 + formula->count + formula->model->encoding.effect_count;
    if (formula->model->by_class && query->choice == DIALECT_SQLITE && values > MOST_SQLITE_VALUES)
        return FAIL(query->job, ODDS_BAD_DATA,
                    "the classes share %lld terms and effects, and a join in SQLite has room for "
                    "%d; use {dialect duckdb}",
                    (long long)values, MOST_SQLITE_VALUES);
    TRY(sink_open(query->job, output, &query->script.sink));
    return script_close(&query->script, put_query(query, table, results));
}
