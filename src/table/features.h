/* Numbers the sparse indices that occur 0, 1, 2, ... in rising order. */
#ifndef ODDS_TABLE_FEATURES_H
#define ODDS_TABLE_FEATURES_H

#include "base/job.h"

typedef struct {
    int32_t *indices; /* as they were written */
    int32_t count;
} Features;

/* A lower bound on the number of distinct indices, in fixed memory: the bits that they set in a
 * bitmap, as in linear counting (Whang, Vander-Zanden and Taylor, 1990). Starts zeroed. */
typedef struct {
    uint64_t *bits;
    int64_t count;
} FeatureBound;

/* False when out of memory. */
bool feature_bound_add(Arena *arena, FeatureBound *bound, const int32_t *indices, int64_t count);

/* Replaces each of `indices` by its number. Memory follows the entries, not the largest index. */
odds_status features_compact(Job *job, Arena *arena, int32_t *indices, int64_t entries,
                             Features *features);

#endif
