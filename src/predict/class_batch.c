#include "predict/class_batch.h"

#include <string.h>

#include "base/parallel.h"
#include "base/spool.h"
#include "kernel/kernel.h"
#include "model/score.h"

/* A tile's cells and the estimates that they meet stay in the second-level cache. */
enum { TILE_ROWS = 48, MOST_DEPTH = 256, ROUND_NUMBERS = 1 << 18 };

/* Plain numbers whose terms follow each other. */
typedef struct {
    const Effect *first;
    int count;
    bool adjacent; /* their cells do too, within each row */
} DenseColumns;

typedef struct {
    double *z, *slopes, *cells;
    int64_t first_failure;
    bool met_missing;
    double spreads[2]; /* the least and the greatest range of a row's scores */
    int64_t extreme_rows[2];
} Worker;

struct ClassBatch {
    const Binding *binding;
    const double *weights;
    const double *z; /* ordinal: each row's one score, and nothing below is used */

    DenseColumns *runs;
    int32_t run_count;
    const Effect **others;
    int32_t other_count;
    int32_t *term_of; /* by sparse index; 0 for a column that is no sparse input */
    Worker *workers;
};

typedef struct {
    const ClassBatch *plan;
    int64_t first, count;
    double *scores, *probabilities;
} Request;

static const Column *column_of(const ClassBatch *plan, const Effect *effect) {
    return plan->binding->sources[effect->input].column;
}

static void plan_dense(ClassBatch *plan, const Effect *effect) {
    DenseColumns *last = plan->run_count ? &plan->runs[plan->run_count - 1] : NULL;
    if (!last || last->first + last->count != effect || last->count == MOST_DEPTH) {
        plan->runs[plan->run_count++] = (DenseColumns){effect, 1, true};
        return;
    }
    const Column *before = column_of(plan, effect - 1), *column = column_of(plan, effect);
    size_t size = column->single ? sizeof(float) : sizeof(double);
    last->adjacent &= column->single == before->single && column->stride == before->stride &&
                      column->values == (const char *)before->values + size;
    last->count++;
}

static void plan_effects(Arena *arena, int threads, ClassBatch *plan) {
    const Binding *binding = plan->binding;
    const Encoding *encoding = &binding->model->encoding;
    const SparseRows *sparse = &binding->table->sparse;
    plan->runs = NEW(arena, DenseColumns, encoding->effect_count);
    plan->others = NEW(arena, const Effect *, encoding->effect_count);
    plan->term_of = NEW(arena, int32_t, sparse->column_count);
    plan->workers = NEW(arena, Worker, threads);
    for (int32_t e = 0; e < encoding->effect_count && !arena->failed; e++) {
        const Effect *effect = &encoding->effects[e];
        const Source *source = &binding->sources[effect->input];
        if (!source->column) continue;
        if (source_is_sparse(source))
            plan->term_of[source->index - sparse->first_column] = effect->first;
        else if (effect_reads_in_place(encoding, effect)) plan_dense(plan, effect);
        else plan->others[plan->other_count++] = effect;
    }
    int64_t width = class_width(binding->model), rows = binding->table->rows;
    if (rows > TILE_ROWS) rows = TILE_ROWS;
    for (int k = 0; k < threads && !arena->failed; k++)
        plan->workers[k] =
            (Worker){NEW(arena, double, rows *width), NEW(arena, double, rows *width),
                     NEW(arena, double, plan->run_count ? rows *MOST_DEPTH : 0), INT64_MAX,
                     .spreads = {INFINITY, -INFINITY}};
}

static void add_dense(const ClassBatch *plan, const DenseColumns *run, int64_t first, int rows,
                      Worker *worker) {
    const odds_model *model = plan->binding->model;
    const Column *column = column_of(plan, run->first);
    int width = class_width(model);
    Product product = {.rows = rows,
                       .depth = run->count,
                       .width = width,
                       .a = worker->cells,
                       .a_row = run->count,
                       .a_depth = 1,
                       .b = model->by_term + (int64_t)run->first->first * width,
                       .b_row = width,
                       .c = worker->z,
                       .c_row = width};
    if (run->adjacent && !column->single) {
        product.a = (const double *)column->values + first * column->stride;
        product.a_row = column->stride;
    } else if (run->adjacent) {
        kernels()->widen((const float *)column->values + first * column->stride, column->stride,
                         rows, run->count, worker->cells);
    } else {
        product.a_row = 1;
        product.a_depth = rows;
        for (int j = 0; j < run->count; j++) {
            column = column_of(plan, run->first + j);
            for (int i = 0; i < rows; i++)
                worker->cells[j * rows + i] = column_number(column, first + i);
        }
    }
    kernels()->multiply(&product);
}

static void add_slowly(const Binding *binding, const Effect *effect, int64_t row, double *z,
                       Worker *worker) {
    const Source *source = &binding->sources[effect->input];
    int32_t other = effect_second_input(&binding->model->encoding, effect);
    Value first = source_value(source, row), second = source_value(&binding->sources[other], row);
    if (!isfinite(first.number) && !source->levels) worker->met_missing = true;
    if (!add_class_effect(binding->model, effect, first, second, z)) z[0] = NAN;
}

/* A missing value turns its row's sums into NaN, so missing values are sought only in such rows. */
static void finish_row(const ClassBatch *plan, int64_t row, double *z, Worker *worker) {
    const Binding *binding = plan->binding;
    const odds_model *model = binding->model;
    int64_t width = class_width(model);
    if (!isfinite(z[0])) {
        memcpy(z, model->by_term, (size_t)width * sizeof *z);
        for (const DenseColumns *run = plan->runs; run < plan->runs + plan->run_count; run++)
            for (int j = 0; j < run->count; j++)
                add_slowly(binding, run->first + j, row, z, worker);
    }
    for (int32_t k = 0; k < plan->other_count; k++)
        add_slowly(binding, plan->others[k], row, z, worker);
    const SparseRows *sparse = &binding->table->sparse;
    if (!sparse->column_count) return;
    const Kernels *kernel = kernels();
    for (int64_t k = sparse->starts[row]; k < sparse->starts[row + 1]; k++) {
        int32_t term = plan->term_of[sparse->indices[k]];
        if (term) kernel->add_scaled(width, sparse->values[k], model->by_term + term * width, z);
    }
}

/* A worker's rows rise, so of equals it keeps the first. */
static void review_row(int64_t row, const double *z, int classes, Worker *worker) {
    double low = z[0], high = z[0];
    bool finite = true;
    for (int k = 0; k < classes; k++) {
        finite &= isfinite(z[k]) != 0;
        low = z[k] < low ? z[k] : low;
        high = z[k] > high ? z[k] : high;
    }
    if (!finite && row < worker->first_failure) worker->first_failure = row;
    double spread = high - low;
    if (spread < worker->spreads[0]) worker->spreads[0] = spread, worker->extreme_rows[0] = row;
    if (spread > worker->spreads[1]) worker->spreads[1] = spread, worker->extreme_rows[1] = row;
}

static void score_tile(const ClassBatch *plan, int64_t first, int rows, Worker *worker) {
    const odds_model *model = plan->binding->model;
    int64_t width = class_width(model);
    for (int i = 0; i < rows; i++)
        memcpy(worker->z + i * width, model->by_term, (size_t)width * sizeof(double));
    for (int32_t k = 0; k < plan->run_count; k++)
        add_dense(plan, &plan->runs[k], first, rows, worker);
    for (int i = 0; i < rows; i++) {
        finish_row(plan, first + i, worker->z + i * width, worker);
        if (!plan->weights || plan->weights[first + i] > 0)
            review_row(first + i, worker->z + i * width, model->family->classes, worker);
    }
}

static void copy_rows(const double *from, int64_t width, int rows, int64_t count, double *to) {
    for (int i = 0; i < rows; i++)
        memcpy(to + i * count, from + i * width, (size_t)count * sizeof *to);
}

/* In place. The kernel also works out a loss and its slopes, which are not wanted here. */
static void softmax_tile(const odds_model *model, int rows, Worker *worker) {
    static const int32_t ANY_CLASS[TILE_ROWS] = {0};
    int width = class_width(model);
    for (int64_t i = 0; i < rows; i++)
        for (int k = model->family->classes; k < width; k++) worker->z[i * width + k] = -INFINITY;
    kernels()->softmax(rows, width, ANY_CLASS, NULL, worker->z, worker->slopes);
}

static void answer_tile(void *context, int64_t tile, int thread) {
    const Request *request = context;
    const ClassBatch *plan = request->plan;
    const odds_model *model = plan->binding->model;
    int64_t start = tile * TILE_ROWS, left = request->count - start, first = request->first + start;
    int64_t classes = model->family->classes, width = class_width(model);
    int rows = left < TILE_ROWS ? (int)left : TILE_ROWS;
    double *probabilities =
        request->probabilities ? request->probabilities + start * classes : NULL;
    if (plan->z) {
        if (request->scores) copy_rows(plan->z + first, 1, rows, 1, request->scores + start);
        for (int i = 0; probabilities && i < rows; i++)
            class_probabilities(model, plan->z + first + i, probabilities + i * classes);
        return;
    }
    Worker *worker = &plan->workers[thread];
    score_tile(plan, first, rows, worker);
    if (request->scores)
        copy_rows(worker->z, width, rows, classes, request->scores + start * classes);
    if (!probabilities) return;
    softmax_tile(model, rows, worker);
    copy_rows(worker->z, width, rows, classes, probabilities);
}

odds_status class_batch_run(Job *job, const ClassBatch *classes, int64_t first, int64_t count,
                            double *scores, double *probabilities) {
    Request request = {classes, first, count, NULL, NULL};
    request.scores = scores;
    request.probabilities = probabilities;
    return parallel_for(job, (count + TILE_ROWS - 1) / TILE_ROWS, answer_tile, &request);
}

int64_t class_batch_round(const odds_model *model) {
    return ROUND_NUMBERS / model->family->classes;
}

odds_status class_batch_visit(Job *job, const ClassBatch *classes, bool probabilities,
                              RowVisitor visitor) {
    const odds_model *model = classes->binding->model;
    int64_t rows = classes->binding->table->rows, round = class_batch_round(model);
    int64_t width = probabilities ? model->family->classes : shown_scores(model);
    Arena arena = {0};
    double *numbers = NEW(&arena, double, (rows < round ? rows : round) * width);
    odds_status status = arena.failed ? OUT_OF_MEMORY(job) : ODDS_OK;
    for (int64_t first = 0; first < rows && !status; first += round) {
        int64_t count = rows - first < round ? rows - first : round;
        status = class_batch_run(job, classes, first, count, probabilities ? NULL : numbers,
                                 probabilities ? numbers : NULL);
        for (int64_t i = 0; i < count && !status; i++)
            if (!classes->weights || classes->weights[first + i] > 0)
                visitor.visit(visitor.context, first + i, numbers + i * width);
        spool_shed(job);
    }
    arena_free(&arena);
    return status;
}

static void gather_findings(const Worker *workers, int count, Batch *batch) {
    Worker all = workers[0];
    for (const Worker *worker = workers + 1; worker < workers + count; worker++) {
        all.met_missing |= worker->met_missing;
        if (worker->first_failure < all.first_failure) all.first_failure = worker->first_failure;
        for (int end = 0; end < 2; end++) {
            double own = worker->spreads[end], known = all.spreads[end];
            bool further = own == known ? worker->extreme_rows[end] < all.extreme_rows[end]
                                        : (own > known) == end;
            if (further) all.spreads[end] = own, all.extreme_rows[end] = worker->extreme_rows[end];
        }
    }
    batch->first_failure = all.first_failure;
    batch->met_missing = all.met_missing;
    memcpy(batch->extreme_rows, all.extreme_rows, sizeof all.extreme_rows);
}

/* Its one score is summed as a binomial model's is. */
static odds_status score_ordinal(Job *job, Binding *binding, ClassBatch *plan, Batch *batch) {
    int64_t rows = binding->table->rows;
    Batch single = {batch->weights, NAN, batch->finds_extremes,
                    .logits =
                        batch->logits ? batch->logits : NEW(&binding->batch, double, rows + 1)};
    CHECK_MEMORY(job, &binding->batch);
    TRY(batch_score(job, binding, &single));
    plan->z = single.logits;
    batch->first_failure = single.first_failure;
    batch->met_missing = single.met_missing;
    memcpy(batch->extreme_rows, single.extreme_rows, sizeof single.extreme_rows);
    return batch->probabilities ? class_batch_run(job, plan, 0, rows, NULL, batch->probabilities)
                                : ODDS_OK;
}

odds_status class_batch_score(Job *job, Binding *binding, Batch *batch) {
    ClassBatch *plan = NEW(&binding->batch, ClassBatch, 1);
    CHECK_MEMORY(job, &binding->batch);
    *plan = (ClassBatch){binding, .weights = batch->weights};
    batch->classes = plan;
    if (!binding->model->by_class) return score_ordinal(job, binding, plan, batch);
    plan_effects(&binding->batch, job->threads, plan);
    CHECK_MEMORY(job, &binding->batch);
    TRY(class_batch_run(job, plan, 0, binding->table->rows, batch->logits, batch->probabilities));
    gather_findings(plan->workers, job->threads, batch);
    return ODDS_OK;
}
