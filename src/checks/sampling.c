#include "checks/sampling.h"

#include <stdlib.h>

#include "base/random.h"
#include "base/spool.h"

enum { BLOCK_ROWS = 512, SLOTS_PER_ITEM = 4 };

odds_status sample_evenly(Job *job, const ModelFrame *frame, int32_t most, RowSample *sample) {
    int64_t rows = frame->table->rows, stretches = rows < most ? rows : most;
    *sample = (RowSample){NEW(&job->scratch, int64_t, stretches), 0};
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t k = 0; k < stretches; k++) {
        int64_t first = k * rows / stretches, length = (k + 1) * rows / stretches - first;
        int64_t row = first + (int64_t)(random_at(0, k) * (double)length);
        if (weight_at(frame->outcome.weights, row) > 0) sample->rows[sample->count++] = row;
    }
    return ODDS_OK;
}

static void keep_under(uint64_t bound, uint64_t *hashes, RowSample *sample) {
    int32_t kept = 0;
    for (int32_t k = 0; k < sample->count; k++) {
        hashes[kept] = hashes[k];
        sample->rows[kept] = sample->rows[k];
        kept += hashes[k] < bound;
    }
    sample->count = kept;
}

odds_status sample_by_key(Job *job, const ModelFrame *frame, int32_t most, HashKeys hash_keys,
                          const void *context, RowSample *sample) {
    int64_t rows = frame->table->rows, room = (rows < most ? rows : most) + 1;
    uint64_t *hashes = NEW(&job->scratch, uint64_t, room), bound = UINT64_MAX;
    *sample = (RowSample){NEW(&job->scratch, int64_t, room), 0};
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t first = 0; first < rows; first += BLOCK_ROWS) {
        int count = rows - first < BLOCK_ROWS ? (int)(rows - first) : BLOCK_ROWS;
        uint64_t block[BLOCK_ROWS] = {0};
        hash_keys(context, first, count, block);
        for (int k = 0; k < count; k++) {
            if (block[k] >= bound || !(weight_at(frame->outcome.weights, first + k) > 0)) continue;
            hashes[sample->count] = block[k];
            sample->rows[sample->count++] = first + k;
            while (sample->count > most) keep_under(bound /= 2, hashes, sample);
        }
        spool_shed(job);
    }
    return job_poll(job, false);
}

Tally tally_new(Arena *arena, int32_t most) {
    return (Tally){NEW(arena, int32_t, (int64_t)SLOTS_PER_ITEM * most + 1),
                   NEW(arena, int32_t, most), NEW(arena, int32_t, most)};
}

int32_t tally_count(const Tally *tally, const uint64_t *hashes, int32_t count) {
    uint64_t slots = 1;
    while (2 * slots <= (uint64_t)count * SLOTS_PER_ITEM) slots *= 2;
    memset(tally->slots, 0, slots * sizeof *tally->slots);
    int32_t distinct = 0;
    for (int32_t i = 0; i < count; i++) {
        uint64_t at = random_mix(hashes[i]) & (slots - 1);
        while (tally->slots[at] && hashes[tally->slots[at] - 1] != hashes[i])
            at = (at + 1) & (slots - 1);
        if (!tally->slots[at]) {
            tally->slots[at] = i + 1;
            tally->sizes[i] = 0;
            distinct++;
        }
        tally->first[i] = tally->slots[at] - 1;
        tally->sizes[tally->first[i]]++;
    }
    for (int32_t i = 0; i < count; i++) tally->sizes[i] = tally->sizes[tally->first[i]];
    return distinct;
}

static int by_index(const void *a, const void *b) {
    return (*(const int32_t *)a > *(const int32_t *)b) -
           (*(const int32_t *)a < *(const int32_t *)b);
}

odds_status spread_sparse_column(Job *job, const Table *table, int32_t index, Column *column) {
    const SparseRows *sparse = &table->sparse;
    double *values = NEW(&job->scratch, double, table->rows);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < table->rows; row++) {
        spool_shed_at(job, row);
        const int32_t *found = bsearch(&index, sparse->indices + sparse->starts[row],
                                       (size_t)(sparse->starts[row + 1] - sparse->starts[row]),
                                       sizeof index, by_index);
        if (found) values[row] = sparse->values[found - sparse->indices];
    }
    *column = (Column){.name = table->columns[sparse->first_column + index].name,
                       .kind = COLUMN_NUMBERS,
                       .values = values,
                       .stride = 1};
    return ODDS_OK;
}
