#include "frame/specials.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/spool.h"
#include "base/weights.h"
#include "frame/column_specs.h"

static odds_status add_special(Job *job, const char *name, double value, ColumnSpec *spec) {
    double *values =
        spec->specials ? (double *)spec->specials : NEW(&job->scratch, double, MOST_SPECIALS);
    CHECK_MEMORY(job, &job->scratch);
    spec->specials = values;
    for (int32_t k = 0; k < spec->special_count; k++)
        if (values[k] == value) return ODDS_OK;
    if (spec->special_count == MOST_SPECIALS)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{special} takes up to %d values of %s; for more, use {categorical}",
                    MOST_SPECIALS, EXCERPT(name));
    values[spec->special_count++] = value + 0.0;
    qsort(values, (size_t)spec->special_count, sizeof *values, compare_numbers);
    return ODDS_OK;
}

static odds_status take_values(Job *job, ModelFrame *frame, int32_t index, const char *text) {
    Column *column = &frame->table->columns[index];
    column->may_stay_sparse = false;
    for (const char *at = text;; at++) {
        Span item = span_trim((Span){at, strcspn(at, ",")});
        double value = NAN;
        if (number_scan(item.text, item.text + item.length, &value) != item.text + item.length ||
            !isfinite(value))
            return FAIL(job, ODDS_BAD_USAGE,
                        "{special} takes numbers for %s, with commas between, not '%s'",
                        EXCERPT(column->name), EXCERPT(text));
        TRY(add_special(job, column->name, value, &frame->specs[index]));
        at += strcspn(at, ",");
        if (!*at) return ODDS_OK;
    }
}

odds_status take_specials(Job *job, ModelFrame *frame) {
    for (int64_t k = 0; k < frame->spec->special.count; k++) {
        const char *text = frame->spec->special.items[k], *sign = strrchr(text, '=');
        if (!sign)
            return FAIL(job, ODDS_BAD_USAGE, "{special} takes COL=V,V..., not '%s'", EXCERPT(text));
        const char *names = arena_span(&job->scratch, text, (size_t)(sign - text));
        CHECK_MEMORY(job, &job->scratch);
        ColumnList list;
        TRY(table_require_all(job, frame->table, "special", (TextList){&names, 1}, &list));
        for (int32_t i = 0; i < list.count; i++) {
            ColumnSpec *spec = &frame->specs[list.items[i]];
            if (list.matched[i] && spec->role) continue;
            TRY(require_feature(job, frame, "special", list.items[i]));
            spec->specials_named |= !list.matched[i];
            TRY(take_values(job, frame, list.items[i], sign + 1));
        }
    }
    return ODDS_OK;
}

odds_status mask_specials(Job *job, const Column *column, int64_t rows, const Input *input,
                          Column *masked) {
    double *values = NEW_ARRAYS(job, double, 1, rows);
    CHECK_MEMORY(job, &job->scratch);
    *masked = (Column){column->name,     column->want, .kind = COLUMN_NUMBERS,
                       .values = values, .stride = 1,  .unmasked = column};
    for (int64_t row = 0; row < rows; row++) {
        spool_shed_at(job, row);
        double x = column_number(column, row);
        values[row] = is_special(input, x) ? (double)NAN : x;
        masked->missing += isnan(values[row]) != 0;
    }
    return ODDS_OK;
}

static bool occurs(const ModelFrame *frame, const Column *column, double value) {
    for (int64_t row = 0; row < frame->length; row++)
        if (column_number(column, row) == value && weight_at(frame->outcome.weights, row) > 0)
            return true;
    return false;
}

/* A pattern gives a column only the values that it has. */
static odds_status settle_values(Job *job, const ModelFrame *frame, const Column *column,
                                 ColumnSpec *spec) {
    if (column->kind == COLUMN_TEXT && spec->specials_named)
        return FAIL(
            job, ODDS_BAD_USAGE,
            "{special} needs numbers, and %s holds levels, each of which has a term already",
            EXCERPT(column->name));
    double *values = (double *)spec->specials;
    int32_t count = 0;
    for (int32_t k = 0; column->kind != COLUMN_TEXT && k < spec->special_count; k++) {
        bool found = occurs(frame, column, values[k]);
        if (!found && spec->specials_named)
            TRY(job_notice(job, "empty-bin", column->name,
                           "no row of %s is %s, so nothing is learnt for that {special} value, and "
                           "it will be imputed",
                           EXCERPT(column->name), number_exact(values[k]).text));
        if (found || spec->specials_named) values[count++] = values[k];
    }
    spec->special_count = count;
    return ODDS_OK;
}

odds_status frame_mask_specials(Job *job, ModelFrame *frame) {
    const Table *read = frame->table;
    Table *table = COPY(&job->scratch, Table, read, 1);
    Column *columns = COPY(&job->scratch, Column, read->columns, read->column_count);
    CHECK_MEMORY(job, &job->scratch);
    table->columns = columns;
    frame->table = table;
    for (int32_t j = 0; j < read->column_count; j++) {
        ColumnSpec *spec = &frame->specs[j];
        if (spec->role || !spec->special_count) continue;
        TRY(settle_values(job, frame, &read->columns[j], spec));
        Input input = {.special_count = spec->special_count, spec->specials};
        if (spec->special_count)
            TRY(mask_specials(job, &read->columns[j], read->rows, &input, &columns[j]));
    }
    return ODDS_OK;
}
