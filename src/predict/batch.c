#include "predict/batch.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/distribution.h"
#include "base/parallel.h"
#include "model/score.h"
#include "predict/dense.h"
#include "predict/sweep.h"

/* No power of two, lest the streams of dense_add compete for the same cache sets. */
enum { BLOCK_ROWS = 2056 };

/* The effects are taken in order, in steps that each cover one effect or a run of like ones. */
typedef struct {
    enum { STEP_DENSE, STEP_SPARSE, STEP_LEVELS, STEP_OTHER } kind;
    const Effect *effect; /* the first */
    int32_t count;
    DenseRun dense;
    const double *parts; /* STEP_LEVELS: what each code adds, from -1 up */
} Step;

typedef struct {
    double low, high;
    int64_t low_row, high_row;
} Extremes;

typedef struct {
    const Binding *binding;
    Batch *batch;
    Step *steps;
    int32_t step_count;

    SparseRows sparse;      /* within a row, the terms rise */
    const int32_t *term_of; /* by sparse index; 0 for a column that is no sparse input */

    Extremes *extremes; /* of each block's scores; NULL when they are not wanted */
    atomic_llong positives, first_failure;
    atomic_bool met_missing;
} Work;

typedef struct {
    int64_t first;
    int count;
    double z[BLOCK_ROWS];
    int32_t entries_passed[BLOCK_ROWS]; /* of each sparse row */
} RowBlock;

/* ---- Planning -------------------------------------------------------------------------------- */

static Step step_for(Arena *arena, const Binding *binding, const Effect *effect) {
    const Source *source = &binding->sources[effect->input];
    const Column *column = source->column;
    const double *estimates = binding->model->terms.estimate + effect->first;
    Step step = {.kind = STEP_OTHER, .effect = effect, .count = 1};
    if (source_is_sparse(source)) {
        step.kind = STEP_SPARSE;
    } else if (effect_reads_in_place(&binding->model->encoding, effect)) {
        step.kind = STEP_DENSE;
        step.dense = (DenseRun){NULL, estimates, 1, column->stride, column->single};
    } else if (effect_type(effect)->reads_text) {
        double *parts = NEW(arena, double, column->level_count + 1);
        for (int32_t code = -1; parts && code < column->level_count; code++)
            if (source->levels[code] != NONE) parts[code + 1] = estimates[source->levels[code]];
        step.kind = STEP_LEVELS;
        step.parts = parts;
    }
    return step;
}

static bool continues(const Step *last, const Step *next) {
    if (last->kind != next->kind) return false;
    return next->kind == STEP_SPARSE ||
           (next->kind == STEP_DENSE && last->dense.stride == next->dense.stride &&
            last->dense.single == next->dense.single);
}

static void plan_steps(Arena *arena, Work *work) {
    const Encoding *encoding = &work->binding->model->encoding;
    const void **columns = NEW(arena, const void *, encoding->effect_count);
    for (int32_t e = 0; e < encoding->effect_count && !arena->failed; e++) {
        const Effect *effect = &encoding->effects[e];
        Step step = step_for(arena, work->binding, effect);
        if (step.kind == STEP_DENSE) {
            columns[e] = work->binding->sources[effect->input].column->values;
            step.dense.columns = &columns[e];
        }
        Step *last = work->step_count ? &work->steps[work->step_count - 1] : NULL;
        if (last && continues(last, &step)) {
            last->dense.width = ++last->count;
            continue;
        }
        work->steps = arena_grow(arena, work->steps, work->step_count, sizeof step);
        if (work->steps) work->steps[work->step_count++] = step;
    }
}

typedef struct {
    int32_t term, index;
    double value;
} SparseEntry;

static int compare_terms(const void *left, const void *right) {
    const SparseEntry *a = left, *b = right;
    return (a->term > b->term) - (a->term < b->term);
}

/* For sparse columns that stand in another order than the model's. */
static void sort_by_term(Arena *arena, Work *work) {
    SparseRows *sparse = &work->sparse;
    int64_t rows = work->binding->table->rows;
    int32_t *indices = NEW(arena, int32_t, sparse->starts[rows]);
    double *values = NEW(arena, double, sparse->starts[rows]);
    SparseEntry *entries = NEW(arena, SparseEntry, sparse->column_count);
    for (int64_t row = 0; row < rows && !arena->failed; row++) {
        int64_t start = sparse->starts[row], count = sparse->starts[row + 1] - start;
        for (int64_t k = 0; k < count; k++) {
            int32_t index = sparse->indices[start + k];
            entries[k] = (SparseEntry){work->term_of[index], index, sparse->values[start + k]};
        }
        qsort(entries, (size_t)count, sizeof *entries, compare_terms);
        for (int64_t k = 0; k < count; k++) {
            indices[start + k] = entries[k].index;
            values[start + k] = entries[k].value;
        }
    }
    sparse->indices = indices;
    sparse->values = values;
}

static void plan_sparse(Arena *arena, Work *work) {
    const Binding *binding = work->binding;
    const Encoding *encoding = &binding->model->encoding;
    work->sparse = binding->table->sparse;
    if (!work->sparse.column_count) return;
    int32_t *term_of = NEW(arena, int32_t, work->sparse.column_count), previous = -1;
    bool rising = true;
    for (int32_t e = 0; term_of && e < encoding->effect_count; e++) {
        const Source *source = &binding->sources[encoding->effects[e].input];
        if (!source->column || !source_is_sparse(source)) continue;
        term_of[source->index - work->sparse.first_column] = encoding->effects[e].first;
        rising &= source->index > previous;
        previous = source->index;
    }
    work->term_of = term_of;
    if (!rising) sort_by_term(arena, work);
}

/* ---- Scoring --------------------------------------------------------------------------------- */

static double add_slowly(Work *work, const Step *step, int64_t row, double z) {
    const Binding *binding = work->binding;
    const Encoding *encoding = &binding->model->encoding;
    for (const Effect *effect = step->effect; effect < step->effect + step->count; effect++) {
        const Source *source = &binding->sources[effect->input];
        Value first = source_value(source, row);
        Value second = source_value(&binding->sources[effect_second_input(encoding, effect)], row);
        if (!isfinite(first.number) && !source->levels && !work->met_missing)
            work->met_missing = true;
        z = add_effect(binding->model, effect, first, second, z);
    }
    return z;
}

/* A missing value turns its row's sum into NaN, so missing values are sought only in such rows. */
static void add_dense(Work *work, const Step *step, RowBlock *block) {
    double before[BLOCK_ROWS];
    memcpy(before, block->z, (size_t)block->count * sizeof *before);
    dense_add(&step->dense, block->first, block->count, block->z);
    const int count = block->count;
    for (int i = 0; (i = next_outside(block->z, i, count, -INFINITY, INFINITY)) < count; i++)
        block->z[i] = add_slowly(work, step, block->first + i, before[i]);
}

static void add_sparse(const Work *work, const Step *step, RowBlock *block) {
    if (!work->term_of) return;
    const SparseRows *sparse = &work->sparse;
    const double *estimate = work->binding->model->terms.estimate;
    const int64_t *starts = sparse->starts + block->first;
    int32_t end_term = step->effect->first + step->count;
    for (int i = 0; i < block->count; i++) {
        double z = block->z[i];
        int64_t k = starts[i] + block->entries_passed[i];
        for (; k < starts[i + 1]; k++) {
            int32_t term = work->term_of[sparse->indices[k]];
            if (term >= end_term) break;
            if (term) z += estimate[term] * sparse->values[k];
        }
        block->z[i] = z;
        block->entries_passed[i] = (int32_t)(k - starts[i]);
    }
}

static void add_step(Work *work, const Step *step, RowBlock *block) {
    if (step->kind == STEP_DENSE) {
        add_dense(work, step, block);
    } else if (step->kind == STEP_SPARSE) {
        add_sparse(work, step, block);
    } else if (step->kind == STEP_LEVELS) {
        const int32_t *codes = work->binding->sources[step->effect->input].column->codes;
        for (int i = 0; i < block->count; i++)
            block->z[i] += step->parts[codes[block->first + i] + 1];
    } else {
        for (int i = 0; i < block->count; i++)
            block->z[i] = add_slowly(work, step, block->first + i, block->z[i]);
    }
}

static void note_failure(Work *work, long long row) {
    long long known = work->first_failure;
    while (row < known && !atomic_compare_exchange_weak(&work->first_failure, &known, row)) {
    }
}

/* Only a score close to the threshold's own needs its probability worked out. */
static int64_t count_positives(const RowBlock *block, double threshold) {
    double low = logit(threshold * (1 - 1e-9)), high = logit(fmin(threshold * (1 + 1e-9), 1));
    int clear = count_clearly_above(block->z, block->count, low, high);
    if (clear >= 0 && threshold >= 1e-300) return clear;
    int64_t positives = 0;
    for (int i = 0; i < block->count; i++) {
        double z = block->z[i];
        bool close = (z >= low) & (z <= high);
        positives += close || threshold < 1e-300 ? logistic(z) >= threshold : z > high;
    }
    return positives;
}

static Extremes extremes_of(const RowBlock *block, const double *weights) {
    Extremes found = {INFINITY, -INFINITY, block->first, block->first};
    const int count = block->count;
    for (int i = 0; (i = next_outside(block->z, i, count, found.low, found.high)) < count; i++) {
        double z = block->z[i];
        int64_t row = block->first + i;
        if (weights && weights[row] == 0) continue;
        if (z < found.low) found.low = z, found.low_row = row;
        if (z > found.high) found.high = z, found.high_row = row;
    }
    return found;
}

static void find_extreme_rows(const Extremes *blocks, int64_t count, int64_t rows[2]) {
    const Extremes *lowest = blocks, *highest = blocks;
    for (const Extremes *block = blocks; block < blocks + count; block++) {
        if (block->low < lowest->low) lowest = block;
        if (block->high > highest->high) highest = block;
    }
    rows[0] = lowest->low_row;
    rows[1] = highest->high_row;
}

static void finish_block(Work *work, RowBlock *block) {
    const Batch *batch = work->batch;
    const odds_model *model = work->binding->model;
    int32_t input = model->encoding.offset;
    const Column *offsets = input == NONE ? NULL : work->binding->sources[input].column;
    const int64_t first = block->first;
    const int count = block->count;
    for (int i = 0; i < count; i++)
        block->z[i] = add_offset(block->z[i], offsets ? column_number(offsets, first + i) : 0);
    for (int i = 0; (i = next_outside(block->z, i, count, -DBL_MAX, DBL_MAX)) < count; i++)
        if (!batch->weights || batch->weights[first + i] > 0) note_failure(work, first + i);
    if (batch->logits)
        memcpy(batch->logits + block->first, block->z, (size_t)block->count * sizeof *block->z);
    for (int i = 0; batch->probabilities && i < block->count; i++)
        batch->probabilities[block->first + i] = logistic(block->z[i]);
    if (!isnan(batch->threshold)) work->positives += count_positives(block, batch->threshold);
}

static void score_block(void *context, int64_t index, int worker) {
    (void)worker;
    Work *work = context;
    RowBlock block;
    block.first = index * BLOCK_ROWS;
    int64_t left = work->binding->table->rows - block.first;
    block.count = left < BLOCK_ROWS ? (int)left : BLOCK_ROWS;
    for (int i = 0; i < block.count; i++) {
        block.z[i] = work->binding->model->terms.estimate[0];
        block.entries_passed[i] = 0;
    }
    for (int32_t s = 0; s < work->step_count; s++) add_step(work, &work->steps[s], &block);
    finish_block(work, &block);
    if (work->extremes) work->extremes[index] = extremes_of(&block, work->batch->weights);
}

odds_status batch_score(Job *job, Binding *binding, Batch *batch) {
    Work work = {.binding = binding, .batch = batch, .first_failure = INT64_MAX};
    plan_steps(&binding->batch, &work);
    plan_sparse(&binding->batch, &work);
    int64_t blocks = (binding->table->rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
    if (batch->finds_extremes && blocks) work.extremes = NEW(&binding->batch, Extremes, blocks);
    CHECK_MEMORY(job, &binding->batch);
    TRY(parallel_for(job, blocks, score_block, &work));
    if (work.extremes) find_extreme_rows(work.extremes, blocks, batch->extreme_rows);
    batch->positives = work.positives;
    batch->first_failure = work.first_failure;
    batch->met_missing = work.met_missing;
    return ODDS_OK;
}
