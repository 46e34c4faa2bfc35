#include "export/sql_breakdown.h"

#include <stdlib.h>
#include <string.h>

#include "export/sql_cells.h"
#include "export/sql_score.h"
#include "predict/card_lines.h"

enum { MOST_COMPONENTS = 200 }; /* within SQLite's 500 parts of a UNION */

odds_status sql_check_breakdown(Query *query, const Breakdown *breakdown) {
    if (breakdown->card.components.count <= MOST_COMPONENTS) return ODDS_OK;
    return FAIL(
        query->job, ODDS_BAD_USAGE,
        "in SQL, {points} and {reasons} take up to %d columns, and the model has %d; use predict",
        MOST_COMPONENTS, breakdown->card.components.count);
}

/* What a component adds to the score. */
static void put_logit(Query *query, const Components *components, const Component *component) {
    const Formula *formula = query->formula;
    const Encoding *encoding = &formula->model->encoding;
    bool offset = component->inputs[0] == encoding->offset;
    put(&query->script, "%s",
        offset ? sql_cell(query, encoding->offset, READ_NUMBER) : sql_number(query, 0));
    for (int32_t e = component->effect; e != NONE; e = components->next[e])
        for (int32_t k = 0; k < effect_summand_count(encoding, &encoding->effects[e]); k++) {
            Summand summand =
                effect_summand(encoding, &encoding->effects[e], k, formula->estimates);
            if (summand_is_zero(&summand)) continue;
            put(&query->script, " + ");
            sql_put_summand(query, &summand);
        }
}

/* A column's points stand in the query as they do on the card. A lookup gives 0 for unseen text,
 * so it holds what each level has over that. */
static odds_status put_column_points(Query *query, const Card *card, const Component *component) {
    Job *job = query->job;
    Script *script = &query->script;
    const Encoding *encoding = &query->formula->model->encoding;
    int32_t input = component->inputs[0];
    CardLines lines;
    TRY(card_lines(job, card, component, &lines));
    if (encoding->inputs[input].text) {
        double *points = NEW(&job->scratch, double, lines.count),
               unseen = lines.items[lines.count - 1].points;
        CHECK_MEMORY(job, &job->scratch);
        for (int64_t k = 0; k < lines.count; k++) points[k] = lines.items[k].points - unseen;
        if (unseen != 0) put(script, "%.0f + ", unseen);
        sql_put_summand(query, &(Summand){{&encoding->effects[component->effect]},
                                          .key_count = 1,
                                          .weights = points,
                                          .strides = {1}});
        return ODDS_OK;
    }
    const char *x = sql_cell(query, input, READ_NUMBER);
    put(script, "CASE");
    for (int64_t k = lines.count - 1; k >= 0; k--) {
        const Category *category = lines.items[k].categories[0];
        const char *test = category->kind == CATEGORY_MISSING ? "IS NULL"
                           : category->kind == CATEGORY_NUMBER
                               ? piece(job, "= %s", sql_number(query, category->value.number))
                           : k ? piece(job, ">= %s", sql_number(query, category->low))
                               : "IS NOT NULL";
        put(script, "\n        WHEN %s %s THEN %.0f", x, test, lines.items[k].points);
    }
    put(script, " END");
    return ODDS_OK;
}

static odds_status put_points(Query *query, const Card *card) {
    Script *script = &query->script;
    put(script, "CAST(%.0f", card->base);
    for (int32_t c = 0; c < card->components.count; c++) {
        Arena mark = query->job->scratch;
        const Component *component = &card->components.items[c];
        put(script, "\n      + ");
        if (c < query->formula->model->encoding.input_count) {
            TRY(put_column_points(query, card, component));
        } else {
            put(script, "round(%s * (", sql_number(query, card->per_logit));
            put_logit(query, &card->components, component);
            put(script, " - %s))", sql_number(query, card->zeros[c]));
        }
        TRY(script_rest(script, mark));
    }
    put(script, " AS BIGINT)");
    return ODDS_OK;
}

static int by_name(const void *left, const void *right) {
    return strcmp((*(const Component *const *)left)->name,
                  (*(const Component *const *)right)->name);
}

/* Each candidate has how far it falls short of the average, the least rise that counts, its place
 * by name, which breaks ties, and its text. Spark has no correlated UNION, and sorts an array. */
static odds_status put_reason(Query *query, const Breakdown *breakdown,
                              const Component **candidates, int32_t count, int rank) {
    Script *script = &query->script;
    const Components *components = &breakdown->card.components;
    bool spark = query->choice == DIALECT_SPARK;
    put(script, spark ? "try_element_at(array_sort(filter(array(" : "(SELECT r.reason FROM (");
    for (int32_t k = 0; k < count; k++) {
        Arena mark = query->job->scratch;
        const char *between = spark ? "," : " UNION ALL";
        put(script, "%s\n      %s%s - (", k ? between : "", spark ? "struct(" : "SELECT ",
            sql_number(query, candidates[k]->average));
        put_logit(query, components, candidates[k]);
        put(script, ") AS fall,\n        %d AS place, %s AS slight, %s AS reason%s", k,
            sql_number(query, least_rise(candidates[k])),
            sql_text(query, breakdown->texts[candidates[k] - components->items]), spark ? ")" : "");
        TRY(script_rest(script, mark));
    }
    if (spark) put(script, "),\n      r -> r.fall + r.slight < 0)), %d).reason", rank + 1);
    else
        put(script,
            ") AS r\n      WHERE r.fall + r.slight < 0 ORDER BY r.fall, r.place LIMIT 1 OFFSET %d)",
            rank);
    return ODDS_OK;
}

odds_status sql_put_breakdown(Query *query, const Breakdown *breakdown, ResultNames names) {
    Script *script = &query->script;
    const Components *components = &breakdown->card.components;
    const Component **candidates = NEW(&query->job->scratch, const Component *, components->count);
    CHECK_MEMORY(query->job, &query->job->scratch);
    int32_t count = 0;
    for (int32_t c = 0; breakdown->reasons && c < components->count; c++)
        if (breakdown->texts[c]) candidates[count++] = &components->items[c];
    qsort((void *)candidates, (size_t)count, sizeof(const Component *), by_name);
    put(script, query->choice == DIALECT_DUCKDB ? "SELECT t.* EXCLUDE (" SQL_SCORE_COLUMN ")"
                                                : "SELECT t.*");
    for (int rank = -breakdown->points; rank < breakdown->reasons; rank++) {
        put(script, ",\n  CASE WHEN t.%s IS NOT NULL THEN ", sql_name(query, names.items[0]));
        if (rank < 0) TRY(put_points(query, &breakdown->card));
        else if (rank < count) TRY(put_reason(query, breakdown, candidates, count, rank));
        else put(script, "nullif('', '')");
        put(script, " END AS %s", sql_name(query, names.items[2 + breakdown->points + rank]));
    }
    put(script, "\n");
    TRY(sql_put_source(query, SQL_SCORED));
    put(script, "\n");
    return ODDS_OK;
}
