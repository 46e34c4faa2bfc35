#include "predict/drift.h"

#include "base/number.h"
#include "base/parallel.h"
#include "model/score.h"
#include "predict/range_test.h"

enum {
    MOST_ROWS_READ_WHOLE = 2048,
    SAMPLED_ROWS = 512,
    COLUMNS_PER_TASK = 8, /* they share the cache lines of a row-major matrix */
    ROWS_PER_TURN = 512,
    CELLS_WORTH_THREADS = 1 << 18,
    MOST_NOTICES = 10, /* of one code; a last one counts the other columns */
    FEWEST_GAPS = 5
};

struct Watch {
    bool matters; /* some coefficient of the input is not 0 */
    bool ranged;  /* it has a test */
    bool reading; /* in the present pass */
    RangeTest test;
    double missing;
    double entries; /* of a sparse column, in the present pass */
};

odds_status drift_open(Job *job, Arena *arena, const odds_model *model, Drift *drift) {
    const Encoding *encoding = &model->encoding;
    *drift = (Drift){0};
    bool recorded = false;
    for (int32_t i = 0; i < encoding->input_count; i++)
        recorded |= encoding->inputs[i].range.known || encoding->inputs[i].has_missing_share;
    if (!recorded) return ODDS_OK;
    drift->watches = NEW(arena, Watch, encoding->input_count);
    CHECK_MEMORY(job, arena);
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        const EffectType *type = effect_type(effect);
        const Input *input = &encoding->inputs[effect->input];
        Watch *watch = &drift->watches[effect->input];
        bool acts = false;
        for (int k = 0; k < shown_scores(model) && !acts; k++)
            for (int32_t j = effect->first; j < effect->first + effect->width && !acts; j++)
                acts = score_estimates(model, k)[j] != 0;
        watch->matters |= acts;
        drift->watches[effect_second_input(encoding, effect)].matters |= acts;
        if (watch->ranged || !input->range.known || input->range.low == input->range.high) continue;
        watch->ranged = true;
        watch->test = range_test_new(
            model, input,
            type->identity || (type->joint && !type->interpolates) ? effect->first : NONE);
    }
    return ODDS_OK;
}

/* ---- Reading rows ---------------------------------------------------------------------------- */

typedef struct {
    const Binding *binding;
    Watch *watches;
    const double *weights;
    const int64_t *picked; /* NULL for every row */
    int64_t count;
} Pass;

/* The row at a place in the pass, or -1 if it does not count. */
static inline int64_t row_at(const Pass *pass, int64_t at) {
    int64_t row = pass->picked ? pass->picked[at] : at;
    return !pass->weights || pass->weights[row] > 0 ? row : -1;
}

static void read_dense(void *context, int64_t task, int worker) {
    (void)worker;
    const Pass *pass = context;
    int64_t first = task * COLUMNS_PER_TASK, end = first + COLUMNS_PER_TASK;
    if (end > pass->binding->names.count) end = pass->binding->names.count;
    for (int64_t from = 0; from < pass->count; from += ROWS_PER_TURN) {
        int64_t to = from + ROWS_PER_TURN < pass->count ? from + ROWS_PER_TURN : pass->count;
        for (int64_t i = first; i < end; i++) {
            const Source *source = &pass->binding->sources[i];
            if (!pass->watches[i].reading || source_is_sparse(source)) continue;
            const Input *input = &pass->binding->model->encoding.inputs[i];
            RangeTest test = pass->watches[i].test;
            for (int64_t at = from; at < to; at++) {
                int64_t row = row_at(pass, at);
                double x = row >= 0 ? column_number(source->column, row) : (double)NAN;
                if (row >= 0 && !is_special(input, x)) range_test_add(&test, x, 1);
            }
            pass->watches[i].test = test;
        }
    }
}

static odds_status read_sparse(Job *job, const Pass *pass) {
    const Binding *binding = pass->binding;
    const SparseRows *sparse = &binding->table->sparse;
    Watch **by_index = NEW(&job->scratch, Watch *, sparse->column_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t i = 0; i < binding->names.count; i++) {
        const Source *source = &binding->sources[i];
        pass->watches[i].entries = 0;
        if (pass->watches[i].reading && source->column && source_is_sparse(source))
            by_index[source->index - sparse->first_column] = &pass->watches[i];
    }
    double rows = 0;
    for (int64_t at = 0; at < pass->count; at++) {
        int64_t row = row_at(pass, at);
        rows += row >= 0;
        if (row < 0 || !sparse->column_count) continue;
        for (int64_t k = sparse->starts[row]; k < sparse->starts[row + 1]; k++) {
            Watch *watch = by_index[sparse->indices[k]];
            if (!watch) continue;
            range_test_add(&watch->test, sparse->values[k], 1);
            watch->entries++;
        }
    }
    for (int64_t i = 0; i < binding->names.count; i++) {
        Watch *watch = &pass->watches[i];
        if (watch->reading && source_is_sparse(&binding->sources[i]) && watch->entries < rows)
            range_test_add(&watch->test, 0, rows - watch->entries);
    }
    return ODDS_OK;
}

static odds_status read_rows(Job *job, Pass pass) {
    int64_t inputs = pass.binding->names.count, dense = 0, sparse = 0;
    for (int64_t i = 0; i < inputs; i++)
        *(source_is_sparse(&pass.binding->sources[i]) ? &sparse : &dense) +=
            pass.watches[i].reading;
    int64_t tasks = dense ? (inputs - 1) / COLUMNS_PER_TASK + 1 : 0;
    if (dense * pass.count >= CELLS_WORTH_THREADS) TRY(parallel_for(job, tasks, read_dense, &pass));
    else
        for (int64_t task = 0; task < tasks; task++) read_dense(&pass, task, 0);
    return sparse ? read_sparse(job, &pass) : ODDS_OK;
}

/* Stops `reading` the columns in which a sample shows nothing. */
static odds_status screen_columns(Job *job, const Pass *whole, const int64_t extreme_rows[2]) {
    int64_t inputs = whole->binding->names.count;
    int64_t picked[SAMPLED_ROWS + 2] = {extreme_rows[0], extreme_rows[1]};
    for (int k = 0; k < SAMPLED_ROWS; k++) {
        double jitter = fmod(k * 0.618034, 1); /* lest the sample keep step with a cycle of rows */
        picked[2 + k] = (int64_t)((k + jitter) / SAMPLED_ROWS * (double)whole->count);
    }
    Pass sample = {whole->binding, COPY(&job->scratch, Watch, whole->watches, inputs),
                   whole->weights, picked, SAMPLED_ROWS + 2};
    CHECK_MEMORY(job, &job->scratch);
    TRY(read_rows(job, sample));
    for (int64_t i = 0; i < inputs; i++)
        if (whole->watches[i].reading)
            whole->watches[i].reading = range_test_is_suspect(&sample.watches[i].test);
    return ODDS_OK;
}

static double count_missing(const Pass *pass, const Source *source) {
    if (source_is_sparse(source) || source->column->missing <= 0) return 0;
    if (!pass->weights) return (double)source->column->missing;
    double missing = 0;
    for (int64_t row = 0; row < pass->count; row++)
        missing += pass->weights[row] > 0 && isnan(source_value(source, row).number);
    return missing;
}

odds_status drift_add(Job *job, Drift *drift, const Binding *binding, const double *weights,
                      const int64_t extreme_rows[2]) {
    if (!drift->watches) return ODDS_OK;
    Pass pass = {binding, drift->watches, weights, NULL, binding->table->rows};
    drift->rows += (double)pass.count;
    for (int64_t row = 0; weights && row < pass.count; row++) drift->rows -= !(weights[row] > 0);
    for (int64_t i = 0; i < binding->names.count; i++) {
        Watch *watch = &drift->watches[i];
        watch->reading = watch->matters && watch->ranged;
        watch->missing += count_missing(&pass, &binding->sources[i]);
    }
    Arena mark = job->scratch;
    bool in_memory = !binding->table->lines;
    if (in_memory && pass.count > MOST_ROWS_READ_WHOLE)
        TRY(screen_columns(job, &pass, extreme_rows));
    TRY(read_rows(job, pass));
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* ---- Notices --------------------------------------------------------------------------------- */

static double log_likelihood(double events, double trials) {
    double share = events / trials;
    return share > 0 && share < 1 ? events * log(share) + (trials - events) * log1p(-share) : 0;
}

/* A tenth more of the rows, at five times the odds, and past 1e-6 by the G-test of two shares. */
static bool has_new_gaps(const odds_model *model, const Input *input, double missing, double rows) {
    if (!input->has_missing_share || missing < FEWEST_GAPS) return false;
    double before = input->missing_share, now = missing / rows;
    if (now < before + 0.1 || now * (1 - before) < 5 * before * (1 - now)) return false;
    double trained = fmax(model->training.rows, 1);
    return 2 * (log_likelihood(missing, rows) + log_likelihood(before * trained, trained) -
                log_likelihood(missing + before * trained, rows + trained)) >
           24;
}

static odds_status notice_gaps(Job *job, const Input *input, double missing, double rows) {
    return job_notice(job, "new-gaps", input->name,
                      "%s is missing in %s%% of these rows, against %s%% in training; check that "
                      "the column still arrives",
                      EXCERPT(input->name), number_rounded(100 * missing / rows, 3).text,
                      number_rounded(100 * input->missing_share, 3).text);
}

static odds_status notice_range(Job *job, const Input *input, const RangeTest *test) {
    const char *trained = arena_format(&job->scratch, "the training range, %s to %s",
                                       number_rounded(input->range.low, 6).text,
                                       number_rounded(input->range.high, 6).text);
    CHECK_MEMORY(job, &job->scratch);
    NumberText low = number_rounded(test->low, 6), high = number_rounded(test->high, 6);
    if (!range_test_is_outside(test))
        return job_notice(job, "out-of-range", input->name,
                          "%s: all %.0f numbers lie from %s to %s, a sliver of %s; check the units",
                          EXCERPT(input->name), test->count, low.text, high.text, trained);
    if (test->count == 1)
        return job_notice(job, "out-of-range", input->name,
                          "%s: %s lies far outside %s; check the units", EXCERPT(input->name),
                          low.text, trained);
    return job_notice(job, "out-of-range", input->name,
                      "%s: %.0f of %.0f numbers lie%s far outside %s (here %s to %s); check the "
                      "units, and for codes that mean unknown",
                      EXCERPT(input->name), test->past[0], test->count,
                      test->past[0] == 1 ? "s" : "", trained, low.text, high.text);
}

static odds_status notice_others(Job *job, const char *code, int columns, const char *fault) {
    int others = columns - MOST_NOTICES;
    if (others <= 0) return ODDS_OK;
    return job_notice(job, code, NULL, "%d more column%s %s", others, others == 1 ? " is" : "s are",
                      fault);
}

odds_status drift_notices(Job *job, const Drift *drift, const odds_model *model) {
    int strayed = 0, emptied = 0;
    for (int32_t i = 0; drift->watches && i < model->encoding.input_count; i++) {
        const Input *input = &model->encoding.inputs[i];
        const Watch *watch = &drift->watches[i];
        if (!watch->matters) continue;
        bool strays = watch->ranged &&
                      (range_test_is_outside(&watch->test) || range_test_is_shrunk(&watch->test));
        if (strays && strayed++ < MOST_NOTICES) TRY(notice_range(job, input, &watch->test));
        if (has_new_gaps(model, input, watch->missing, drift->rows) && emptied++ < MOST_NOTICES)
            TRY(notice_gaps(job, input, watch->missing, drift->rows));
    }
    TRY(notice_others(job, "out-of-range", strayed, "far from the training range"));
    return notice_others(job, "new-gaps", emptied, "missing far more often than in training");
}

odds_status drift_review_case(Job *job, const odds_model *model, const Value *values) {
    Drift drift;
    TRY(drift_open(job, &job->scratch, model, &drift));
    for (int32_t i = 0; drift.watches && i < model->encoding.input_count; i++)
        if (drift.watches[i].ranged && !is_special(&model->encoding.inputs[i], values[i].number))
            range_test_add(&drift.watches[i].test, values[i].number, 1);
    return drift_notices(job, &drift, model);
}
