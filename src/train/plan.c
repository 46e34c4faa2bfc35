/* From the columns of a model frame to the inputs and effects that each of its fits starts with. */
#include <math.h>

#include "base/number.h"
#include "base/spool.h"
#include "train/frame.h"

/* Forgets the levels that only dropped rows have. */
static odds_status keep_used_levels(Job *job, const ModelFrame *frame, Column *column) {
    const double *weights = frame->outcome.weights;
    int64_t rows = frame->table->rows;
    if (!weights) return ODDS_OK;
    int32_t *renumbered = NEW(&job->scratch, int32_t, column->level_count + 1), used = 0;
    const char **levels = NEW(&job->scratch, const char *, column->level_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < rows; row++) renumbered[column->codes[row] + 1] |= weights[row] > 0;
    renumbered[0] = NONE;
    for (int32_t k = 0; k < column->level_count; k++) {
        levels[used] = column->levels[k];
        renumbered[k + 1] = renumbered[k + 1] ? used++ : NONE;
    }
    if (used == column->level_count) return ODDS_OK;
    int32_t *codes = NEW_ARRAYS(job, int32_t, 1, rows);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < rows; row++) codes[row] = renumbered[column->codes[row] + 1];
    column->codes = codes;
    column->levels = levels;
    column->level_count = used;
    return ODDS_OK;
}

static odds_status make_input(Job *job, const ModelFrame *frame, int32_t index, Input *input) {
    Column *column = &frame->table->columns[index];
    *input = (Input){.name = column->name,
                     .text = column->kind == COLUMN_TEXT,
                     .had_missing = frame->specs[index].missing > 0,
                     .fill = NAN};
    if (!input->text) return ODDS_OK;
    TRY(keep_used_levels(job, frame, column));
    spool_shed(job);
    input->level_count = column->level_count + input->had_missing;
    const char **levels = NEW(&job->scratch, const char *, input->level_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t k = 0; k < input->level_count; k++)
        levels[k] = k < column->level_count ? column->levels[k] : MISSING_LEVEL;
    input->levels = levels;
    return ODDS_OK;
}

static odds_status check_shape(Job *job, const ModelFrame *frame, int32_t index) {
    const Column *column = &frame->table->columns[index];
    const ColumnSpec *spec = &frame->specs[index];
    if (spec->shape_option && column->kind == COLUMN_TEXT)
        return FAIL(job, ODDS_BAD_USAGE, "{%s} needs numbers, and %s holds text, such as '%s'",
                    spec->shape_option, EXCERPT(column->name),
                    EXCERPT(column->level_count ? column->levels[0] : ""));
    if (spec->reference && column->kind != COLUMN_TEXT && spec->shape.kind != EFFECT_BINS)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{reference} needs levels, and %s holds numbers; name it in {categorical} too",
                    EXCERPT(column->name));
    for (int64_t row = 0; spec->shape.kind == EFFECT_LOG && row < frame->table->rows; row++) {
        double x = column_number(column, row);
        if (x <= -1 && weight_at(frame->outcome.weights, row) > 0)
            return FAIL(job, ODDS_BAD_DATA,
                        "%s: {log} takes log(1 + x), which needs x over -1, not %s; try {spline}",
                        table_place(frame->table, row, index).text, number_exact(x).text);
    }
    return ODDS_OK;
}

static odds_status add_products(Job *job, ModelFrame *frame, const int32_t *effect_of_column) {
    Encoding *plan = &frame->plan;
    for (int64_t k = 0; k < job->options->frame.interact.count; k++) {
        const int32_t *pair = frame->products[k];
        if (frame->specs[pair[0]].role || frame->specs[pair[1]].role) continue; /* constant */
        Effect product = {.kind = EFFECT_PRODUCT,
                          .factors = {effect_of_column[pair[0]], effect_of_column[pair[1]]},
                          .reference = NONE};
        product.input = plan->effects[product.factors[0]].input;
        if (pair[0] == pair[1] && plan->effects[product.factors[0]].kind != EFFECT_NUMBER)
            return FAIL(job, ODDS_BAD_USAGE, "{interact} %s: only a plain number can be squared",
                        EXCERPT(job->options->frame.interact.items[k]));
        plan->effects[plan->effect_count++] = product;
    }
    return ODDS_OK;
}

odds_status frame_plan(Job *job, ModelFrame *frame) {
    const Table *table = frame->table;
    Arena *arena = &job->scratch;
    bool flags_missing = job->options->frame.missing == MISSING_FLAG;
    int64_t most_effects =
        (int64_t)table->column_count * (1 + flags_missing) + job->options->frame.interact.count;
    Encoding *plan = &frame->plan;
    *plan = (Encoding){.inputs = NEW(arena, Input, table->column_count),
                       .effects = NEW(arena, Effect, most_effects),
                       .offset = NONE};
    int32_t *columns = NEW(arena, int32_t, table->column_count);
    int32_t *effect_of_column = NEW(arena, int32_t, table->column_count);
    CHECK_MEMORY(job, arena);
    for (int32_t j = 0; j < table->column_count; j++) {
        if (frame->specs[j].role) continue;
        int32_t index = plan->input_count++;
        Input *input = &plan->inputs[index];
        columns[index] = j;
        TRY(check_shape(job, frame, j));
        TRY(make_input(job, frame, j, input));
        Effect effect = frame->specs[j].shape;
        if (input->text) effect.kind = EFFECT_LEVELS;
        effect.input = index;
        effect.reference = NONE;
        effect_of_column[j] = plan->effect_count;
        plan->effects[plan->effect_count++] = effect;
        if (flags_missing && input->had_missing && !input->text)
            plan->effects[plan->effect_count++] =
                (Effect){.kind = EFFECT_MISSING, .input = index, .reference = NONE};
    }
    TRY(add_products(job, frame, effect_of_column));
    if (frame->offset != NONE) {
        plan->offset = plan->input_count++;
        columns[plan->offset] = frame->offset;
        TRY(make_input(job, frame, frame->offset, &plan->inputs[plan->offset]));
    }
    if (!plan->input_count)
        return FAIL(job, ODDS_BAD_DATA,
                    "%s has no column left to predict from: the others are ignored, or are "
                    "constants, dates or identifiers; name the ones to use in {features}",
                    table->layout.file);

    const Column *cluster = frame->cluster == NONE ? NULL : &table->columns[frame->cluster];
    frame->observations =
        (Observations){.table = table,
                       .columns = columns,
                       .outcomes = frame->outcome.outcomes,
                       .weights = frame->outcome.weights,
                       .clusters = cluster ? cluster->codes : NULL,
                       .cluster_count = cluster ? cluster->level_count : 0,
                       .has_intercept = switch_value(job->options->frame.fit_intercept, true)};
    return ODDS_OK;
}
