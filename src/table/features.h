/* Numbers the sparse indices that occur 0, 1, 2, ... in rising order. */
#ifndef ODDS_TABLE_FEATURES_H
#define ODDS_TABLE_FEATURES_H

#include "base/job.h"

typedef struct {
    int32_t *indices; /* as they were written */
    int32_t count;
} Features;

/* Replaces each of `indices` by its number. Memory follows the entries, not the largest index. */
odds_status features_compact(Job *job, Arena *arena, int32_t *indices, int64_t entries,
                             Features *features);

#endif
