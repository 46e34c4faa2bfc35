#include "table/features.h"

#include <stdlib.h>

enum { ALWAYS_DIRECT = 1 << 16 };

/* Through a table with a place for every index up to the largest. */
static void compact_directly(Arena *work, Arena *arena, int32_t *indices, int64_t entries,
                             int32_t largest, Features *features) {
    int32_t *numbers = NEW(work, int32_t, (int64_t)largest + 1);
    if (!numbers) return;
    int64_t count = 0;
    for (int64_t k = 0; k < entries; k++) numbers[indices[k]] = 1;
    for (int64_t index = 0; index <= largest; index++) count += numbers[index];
    features->indices = NEW(arena, int32_t, count);
    for (int64_t index = 0; features->indices && index <= largest; index++) {
        if (!numbers[index]) continue;
        numbers[index] = features->count;
        features->indices[features->count++] = (int32_t)index;
    }
    for (int64_t k = 0; k < entries; k++) indices[k] = numbers[indices[k]];
}

static int compare(const void *left, const void *right) {
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

static void compact_by_hashing(Dictionary *seen, Arena *arena, int32_t *indices, int64_t entries,
                               Features *features) {
    Arena *work = &seen->texts;
    int32_t *found = NULL;
    for (int64_t k = 0; k < entries && !work->failed; k++) {
        int32_t known = seen->count, index = indices[k];
        indices[k] = dictionary_add(seen, (const char *)&index, sizeof index);
        work->failed |= indices[k] < 0;
        if (indices[k] != known) continue;
        found = arena_grow(work, found, known, sizeof *found);
        if (found) found[known] = index;
    }
    int32_t *numbers = NEW(work, int32_t, seen->count);
    if (work->failed) return;
    *features = (Features){COPY(arena, int32_t, found, seen->count), seen->count};
    if (!features->indices) return;
    qsort(features->indices, (size_t)features->count, sizeof(int32_t), compare);
    for (int32_t j = 0; j < features->count; j++)
        numbers[dictionary_find(seen, (const char *)&features->indices[j], sizeof(int32_t))] = j;
    for (int64_t k = 0; k < entries; k++) indices[k] = numbers[indices[k]];
}

odds_status features_compact(Job *job, Arena *arena, int32_t *indices, int64_t entries,
                             Features *features) {
    *features = (Features){0};
    int32_t largest = 0;
    for (int64_t k = 0; k < entries; k++) largest = indices[k] > largest ? indices[k] : largest;
    Dictionary seen = {0};
    if (largest < 2 * entries + ALWAYS_DIRECT)
        compact_directly(&seen.texts, arena, indices, entries, largest, features);
    else compact_by_hashing(&seen, arena, indices, entries, features);
    arena->failed |= seen.texts.failed;
    dictionary_free(&seen);
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}
