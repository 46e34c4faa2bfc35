/* What lets a check read few rows: samples, hashes of cells, and counts of equal hashes. */
#ifndef ODDS_CHECKS_SAMPLING_H
#define ODDS_CHECKS_SAMPLING_H

#include <string.h>

#include "frame/frame.h"

/* Rows that count, rising, in job->scratch. */
typedef struct {
    int64_t *rows;
    int32_t count;
} RowSample;

/* One row at random from each of `most` equal stretches of the table; of a small table, all. */
odds_status sample_evenly(Job *job, const ModelFrame *frame, int32_t most, RowSample *sample);

/* Adds the hashes of the keys of `count` rows, from row `first` on, to `hashes`. */
typedef void (*HashKeys)(const void *context, int64_t first, int count, uint64_t *hashes);

/* The rows whose key hashes under a bound, which halves until they are no more than `most`. Rows
 * of one key are taken or left together (distinct sampling: Gibbons 2001). */
odds_status sample_by_key(Job *job, const ModelFrame *frame, int32_t most, HashKeys hash_keys,
                          const void *context, RowSample *sample);

/* Equal for equal cells of a dense column, and for all its missing ones. */
static inline uint64_t cell_bits(const Column *column, int64_t row) {
    if (column->kind == COLUMN_TEXT) return (uint32_t)column->codes[row];
    double x = column_number(column, row) + 0.0;
    uint64_t bits = UINT64_MAX;
    if (!isnan(x)) memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* A hash table, for up to the number of hashes that it was made for. */
typedef struct {
    int32_t *slots; /* the first item with the hash, from 1 */
    int32_t *first, *sizes;
} Tally;

Tally tally_new(Arena *arena, int32_t most);

/* The number of distinct hashes. sizes[i] becomes the number of items that share item i's. */
int32_t tally_count(const Tally *tally, const uint64_t *hashes, int32_t count);

/* A dense copy of column `index` of the sparse part, in job->scratch. */
odds_status spread_sparse_column(Job *job, const Table *table, int32_t index, Column *column);

#endif
