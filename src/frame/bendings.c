/* Reads which columns get learnt curves, may be paired, or keep one direction. */
#include <string.h>

#include "frame/column_specs.h"

enum { MOST_SPREAD_COLUMNS = 300 };

static odds_status take_curves(Job *job, ModelFrame *frame) {
    ColumnList list;
    TRY(table_require_all(job, frame->table, "shape", frame->spec->shape, &list));
    for (int32_t k = 0; k < list.count; k++) {
        Column *column = &frame->table->columns[list.items[k]];
        ColumnSpec *spec = &frame->specs[list.items[k]];
        if (list.matched[k] && spec->role) continue;
        TRY(require_feature(job, frame, "shape", list.items[k]));
        if (spec->by_pattern && !list.matched[k]) spec->shape = (Effect){0};
        const char *other = column->want == WANT_TEXT ? "categorical"
                            : spec->interacts         ? "interact"
                                                      : effect_type(&spec->shape)->option;
        if (other && list.matched[k]) continue;
        if (other)
            return FAIL(job, ODDS_BAD_USAGE, "{%s} and {shape} both name %s; %s", other,
                        EXCERPT(column->name),
                        ADVICE(spec->interacts ? "a learnt curve interacts only through {pairs}"
                                               : "a column takes one shape"));
        spec->by_pattern = list.matched[k] && (spec->by_pattern || !spec->shaped);
        spec->named |= !list.matched[k];
        spec->shaped = true;
        column->may_stay_sparse = false;
    }
    return ODDS_OK;
}

static odds_status direct_column(Job *job, ModelFrame *frame, int32_t index, int direction,
                                 bool matched) {
    Column *column = &frame->table->columns[index];
    ColumnSpec *spec = &frame->specs[index];
    TRY(require_feature(job, frame, "monotone", index));
    const char *other = column->want == WANT_TEXT          ? "categorical"
                        : spec->interacts                  ? "interact"
                        : effect_type(&spec->shape)->joint ? "spline"
                                                           : NULL;
    if (other && matched) return ODDS_OK;
    if (other)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{%s} and {monotone} both name %s; a direction holds for a line, {log}, {bin}, "
                    "{shape} and {pairs}",
                    other, EXCERPT(column->name));
    if (spec->direction == -direction)
        return FAIL(job, ODDS_BAD_USAGE, "{monotone} gives %s both up and down; keep one",
                    EXCERPT(column->name));
    spec->named |= !matched;
    spec->direction_matched = matched && (spec->direction_matched || !spec->direction);
    spec->direction = direction;
    column->may_stay_sparse = false;
    return ODDS_OK;
}

/* "age=up", "age,pay=up" or "age=up,pay=down". */
static odds_status take_directions(Job *job, ModelFrame *frame, const char *text) {
    for (const char *start = text, *sign = text; *start; sign++) {
        sign = strchr(sign, '=');
        if (!sign)
            return FAIL(job, ODDS_BAD_USAGE, "{monotone} takes COL=up or COL=down, not '%s'",
                        EXCERPT(text));
        size_t length = strcspn(sign + 1, ",");
        Span word = span_trim((Span){sign + 1, length});
        const char *way = arena_span(&job->scratch, word.text, word.length);
        Span named = span_trim((Span){start, (size_t)(sign - start)});
        const char *names = arena_span(&job->scratch, named.text, named.length);
        CHECK_MEMORY(job, &job->scratch);
        int direction = text_alike(way, "up") - text_alike(way, "down");
        if (!direction || !*names) continue;
        ColumnList list;
        TRY(table_require_all(job, frame->table, "monotone", (TextList){&names, 1}, &list));
        for (int32_t k = 0; k < list.count; k++)
            if (!list.matched[k] || is_feature(frame, list.items[k]))
                TRY(direct_column(job, frame, list.items[k], direction, list.matched[k]));
        sign += length;
        start = sign + 1 + (sign[1] == ',');
    }
    return ODDS_OK;
}

/* The columns that no other option has given a form are left to the search. */
static odds_status leave_to_search(Job *job, ModelFrame *frame) {
    Table *table = frame->table;
    bool automatic = frame->spec->automatic == SWITCH_ON;
    if (!automatic && !most_pairs_of(frame->spec)) return ODDS_OK;
    bool spreads = table->sparse.column_count <= MOST_SPREAD_COLUMNS;
    for (int32_t j = 0; j < table->column_count; j++) {
        ColumnSpec *spec = &frame->specs[j];
        if (spec->role || spec->interacts || effect_type(&spec->shape)->option ||
            (spec->unpenalized && !spec->shaped))
            continue;
        spec->pairable = true;
        spec->by_pattern |= !spec->shaped;
        spec->shaped |= automatic;
        if (spreads) table->columns[j].may_stay_sparse = false;
    }
    if (spreads) return ODDS_OK;
    return job_notice(job, "sparse-lines", NULL,
                      "over %d sparse columns are too many for curves and pairs, so they stay "
                      "straight lines; name the ones to bend in {shape}",
                      MOST_SPREAD_COLUMNS);
}

odds_status take_bendings(Job *job, ModelFrame *frame) {
    TRY(take_curves(job, frame));
    for (int64_t k = 0; k < frame->spec->monotone.count; k++)
        TRY(take_directions(job, frame, frame->spec->monotone.items[k]));
    return leave_to_search(job, frame);
}
