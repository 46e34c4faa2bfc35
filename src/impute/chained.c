#include "impute/chained.h"

#include "base/weights.h"
#include "impute/draws.h"

/* The draws forget their start the sooner, the less is missing. */
enum { FEW_SWEEPS = 5, MANY_SWEEPS = 10 };
static const double MUCH_MISSING = 0.2;

/* A feature that has missing values. */
typedef struct {
    int32_t input;
    const Column *original;
    double *values, *start;
    int32_t *codes;
} Incomplete;

typedef struct {
    const ModelFrame *frame;
    const double *weights;
    Table *table;     /* past its columns lies one for the outcome */
    Encoding plan;    /* the features, the offset, the outcome and any sampling weights */
    int32_t *columns; /* by input */
    Incomplete *incomplete;
    int32_t count, sweeps;
    Random random;
} Chain;

static void add_input(Chain *chain, int32_t column, EffectKind kind) {
    const Column *own = &chain->table->columns[column];
    Encoding *plan = &chain->plan;
    int32_t input = plan->input_count++;
    chain->columns[input] = column;
    plan->inputs[input] =
        (Input){own->name, own->kind == COLUMN_TEXT, .fill = NAN, own->levels, own->level_count};
    plan->effects[plan->effect_count++] =
        (Effect){own->kind == COLUMN_TEXT ? EFFECT_LEVELS : kind, input, .reference = NONE};
}

static Column outcome_column(Arena *arena, const ModelFrame *frame) {
    const Outcome *outcome = &frame->outcome;
    if (is_binomial(frame->family))
        return (Column){outcome->target, .kind = COLUMN_NUMBERS, .values = outcome->outcomes,
                        .stride = 1};
    int32_t *codes = NEW(arena, int32_t, frame->length);
    for (int64_t row = 0; codes && row < frame->length; row++)
        codes[row] = (int32_t)outcome->outcomes[row];
    return (Column){outcome->target, .kind = COLUMN_TEXT, .codes = codes, outcome->classes.items,
                    (int32_t)outcome->classes.count};
}

static odds_status make_plan(Job *job, Chain *chain) {
    Arena *arena = &job->scratch;
    const ModelFrame *frame = chain->frame;
    int32_t columns = frame->table->column_count, most = frame->plan.input_count + 2;
    chain->table = COPY(arena, Table, frame->table, 1);
    Column *copies = NEW(arena, Column, columns + 1), outcome = outcome_column(arena, frame);
    chain->plan =
        (Encoding){NEW(arena, Input, most), .effects = NEW(arena, Effect, most), .offset = NONE};
    chain->columns = NEW(arena, int32_t, most);
    chain->incomplete = NEW(arena, Incomplete, most);
    CHECK_MEMORY(job, arena);
    for (int32_t j = 0; j <= columns; j++)
        copies[j] = j < columns ? frame->table->columns[j] : outcome;
    chain->table->columns = copies;
    for (int32_t i = 0; i < frame->plan.input_count; i++)
        add_input(chain, frame->input_columns[i], spec_of_input(frame, i)->shape.kind);
    add_input(chain, columns, EFFECT_NUMBER);
    if (frame->units.strata) add_input(chain, frame->outcome_columns.weights, EFFECT_NUMBER);
    (void)encoding_lay_out(&chain->plan); /* the frame's own plan is small */
    return ODDS_OK;
}

/* Gives the table a column of its own, in which each missing value is that of a random row. */
static odds_status start_column(Job *job, Chain *chain, int32_t input) {
    Arena *arena = &job->scratch;
    int64_t length = chain->table->rows, count = 0, missing = 0;
    Column *column = &chain->table->columns[chain->columns[input]];
    bool text = column->kind == COLUMN_TEXT;
    Incomplete own = {input, &chain->frame->table->columns[chain->columns[input]],
                      text ? NULL : NEW(arena, double, length),
                      NEW(arena, double, (int64_t)chain->plan.terms * column->level_count),
                      text ? NEW(arena, int32_t, length) : NULL};
    Arena mark = *arena;
    int64_t *donors = NEW(arena, int64_t, length);
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0; row < length; row++) {
        if (!(weight_at(chain->weights, row) > 0)) continue;
        if (is_missing_at(column, row)) missing++;
        else donors[count++] = row;
    }
    if (!count && text && !column->level_count)
        return FAIL(job, ODDS_BAD_DATA,
                    "%s has no value to impute from; leave it out with {ignore}",
                    EXCERPT(column->name));
    for (int64_t row = 0; count && row < length; row++) {
        int64_t from =
            is_missing_at(column, row) ? donors[random_below(&chain->random, count)] : row;
        if (text) own.codes[row] = column->codes[from];
        else own.values[row] = column_number(column, from);
    }
    arena_release(arena, mark);
    *column = (Column){column->name,       .kind = column->kind, .values = own.values, .stride = 1,
                       .codes = own.codes, column->levels,       column->level_count};
    if (count && missing) chain->incomplete[chain->count++] = own;
    if ((double)missing > MUCH_MISSING * (double)(count + missing)) chain->sweeps = MANY_SWEEPS;
    return ODDS_OK;
}

static odds_status draw_column(Job *job, Chain *chain, const Incomplete *column) {
    Arena *arena = &job->scratch, mark = *arena;
    int64_t length = chain->table->rows;
    double *known = NEW(arena, double, length);
    int32_t *wanted = NEW(arena, int32_t, length);
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0; row < length; row++) {
        if (!(weight_at(chain->weights, row) > 0)) continue;
        wanted[row] = is_missing_at(column->original, row);
        known[row] = !wanted[row];
    }
    Draw draw = {{chain->table, chain->columns, known, known, .has_intercept = true},
                 &chain->plan,
                 column->input,
                 wanted,
                 &chain->random};
    TRY(column->codes ? draw_levels(job, &draw, column->start, column->codes)
                      : draw_numbers(job, &draw, column->values));
    arena_release(arena, mark);
    return ODDS_OK;
}

odds_status impute_table(Job *job, const ModelFrame *frame, const double *weights, uint64_t seed,
                         Table **completed) {
    Chain chain = {frame, weights, .sweeps = FEW_SWEEPS, {seed, 0}};
    TRY(make_plan(job, &chain));
    for (int32_t i = 0; i < frame->plan.input_count; i++)
        if (frame->plan.inputs[i].had_missing) TRY(start_column(job, &chain, i));
    for (int32_t sweep = 0; sweep < (chain.count > 1 ? chain.sweeps : 1); sweep++)
        for (int32_t k = 0; k < chain.count; k++)
            TRY(draw_column(job, &chain, &chain.incomplete[k]));
    *completed = chain.table;
    return ODDS_OK;
}
