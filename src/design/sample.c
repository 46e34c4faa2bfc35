/* A small reweighted copy of a design, for a fit to start on. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "base/spool.h"
#include "design/parts.h"

enum { ROWS_PER_TASK = 256, FETCHED_AHEAD = 4 };

typedef struct {
    const Design *from;
    int64_t count;
    const int64_t *picked;
    double *weights, *outcomes, *offsets, *cells;
    float *outlyingness;
    int32_t **codes; /* by coded column */
    double **values;
    int64_t *starts;
    int32_t *indices;
    double *entries;
} Copy;

static void copy_cells(const Copy *copy, int64_t first, int64_t end) {
    const Design *from = copy->from;
    int width = from->dense_count;
    if (!from->by_row || from->dense->single) {
        for (int j = 0; j < width; j++)
            for (int64_t i = first; i < end; i++)
                copy->cells[i * width + j] = dense_cell(&from->dense[j], copy->picked[i]);
        return;
    }
    const double *matrix = from->dense->values;
    for (int64_t i = first; i < end; i++) {
        for (int j = 0; i + FETCHED_AHEAD < copy->count && j < width && j < 64; j += 8)
            __builtin_prefetch(matrix + copy->picked[i + FETCHED_AHEAD] * from->dense->stride + j);
        memcpy(copy->cells + i * width, matrix + copy->picked[i] * from->dense->stride,
               (size_t)width * sizeof *matrix);
    }
}

static void copy_rows(void *context, int64_t task, int worker) {
    (void)worker;
    const Copy *copy = context;
    const Design *from = copy->from;
    int64_t first = task * ROWS_PER_TASK;
    int64_t end = first + ROWS_PER_TASK < copy->count ? first + ROWS_PER_TASK : copy->count;
    copy_cells(copy, first, end);
    for (int64_t i = first; i < end; i++) {
        int64_t row = copy->picked[i];
        copy->weights[i] = weight_at(from->weights, row) / copy->weights[i];
        copy->outcomes[i] = from->outcomes[row];
        if (copy->offsets) copy->offsets[i] = from->offsets[row];
        if (copy->outlyingness) copy->outlyingness[i] = from->outlyingness[row];
        for (int k = 0; k < from->coded_count; k++) {
            copy->codes[k][i] = from->coded[k].codes[row];
            if (copy->values[k]) copy->values[k][i] = from->coded[k].values[row];
        }
        if (!copy->starts) continue;
        size_t entries = (size_t)(copy->starts[i + 1] - copy->starts[i]);
        int64_t source = from->sparse.starts[row];
        memcpy(copy->indices + copy->starts[i], from->sparse.indices + source,
               entries * sizeof *copy->indices);
        if (copy->entries)
            memcpy(copy->entries + copy->starts[i], from->sparse.values + source,
                   entries * sizeof *copy->entries);
    }
}

static void make_room_for_entries(Job *job, Copy *copy, Design *sample) {
    Arena *arena = &job->scratch;
    const Design *from = copy->from;
    copy->codes = NEW(arena, int32_t *, from->coded_count);
    copy->values = NEW(arena, double *, from->coded_count);
    sample->coded = NEW(arena, CodedColumn, from->coded_count);
    for (int k = 0; k < from->coded_count && !arena->failed; k++) {
        copy->codes[k] = NEW_ARRAYS(job, int32_t, 1, copy->count);
        if (from->coded[k].values) copy->values[k] = NEW_ARRAYS(job, double, 1, copy->count);
        sample->coded[k] = (CodedColumn){copy->codes[k], copy->values[k], from->coded[k].stored};
    }
    if (from->sparse.column_count) copy->starts = NEW(arena, int64_t, copy->count + 1);
    if (!copy->starts) return;
    for (int64_t i = 0; i < copy->count; i++) {
        const int64_t *start = from->sparse.starts + copy->picked[i];
        copy->starts[i + 1] = copy->starts[i] + start[1] - start[0];
    }
    sample->sparse.starts = copy->starts;
    sample->sparse.indices = copy->indices = NEW_ARRAYS(job, int32_t, 1, copy->starts[copy->count]);
    if (from->sparse.values)
        sample->sparse.values = copy->entries =
            NEW_ARRAYS(job, double, 1, copy->starts[copy->count]);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through `copy`
odds_status design_sample(Job *job, const Design *from, const int64_t *picked, double *chances,
                          int64_t count, Design *sample) {
    Arena *arena = &job->scratch;
    Copy copy = {from, count, picked, .weights = chances};
    int width = from->dense_count;
    sample->length = count;
    sample->weights = copy.weights;
    sample->outcomes = copy.outcomes = NEW(arena, double, copy.count);
    if (from->offsets) sample->offsets = copy.offsets = NEW(arena, double, copy.count);
    if (from->outlyingness)
        sample->outlyingness = copy.outlyingness = NEW(arena, float, copy.count);
    copy.cells = NEW_ARRAYS(job, double, 1, copy.count *width);
    sample->dense = NEW(arena, DenseColumn, width);
    make_room_for_entries(job, &copy, sample);
    CHECK_MEMORY(job, arena);
    for (int j = 0; j < width; j++)
        sample->dense[j] = (DenseColumn){.values = copy.cells + j, .stride = width};
    sample->by_row = width > 0;
    return parallel_for(job, (copy.count + ROWS_PER_TASK - 1) / ROWS_PER_TASK, copy_rows, &copy);
}
