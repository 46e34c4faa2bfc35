#include "table/features.h"

#include <stdlib.h>

#include "base/spool.h"

enum { ALWAYS_DIRECT = 1 << 16, RUN = 1 << 14 };

/* 8 MB, in which 20 million bits are set by as many consecutive indices, or 24 million random. */
enum { BOUND_BITS = 1 << 26 };

bool feature_bound_add(Arena *arena, FeatureBound *bound, const int32_t *indices, int64_t count) {
    if (!bound->bits) bound->bits = NEW(arena, uint64_t, BOUND_BITS / 64);
    if (!bound->bits) return false;
    for (int64_t k = 0; k < count; k++) {
        uint32_t index = (uint32_t)indices[k];
        uint32_t bit = (index + index / BOUND_BITS * 0x9E3779B1U) % BOUND_BITS;
        uint64_t *word = &bound->bits[bit / 64], mask = UINT64_C(1) << bit % 64;
        bound->count += !(*word & mask);
        *word |= mask;
    }
    return true;
}

/* A walk through the indices in runs, between which their pages can be dropped. */
typedef struct {
    Job *job;
    int32_t *next, *end;
    int32_t *items; /* the run */
    int count;
} Runs;

static bool next_run(Runs *runs) {
    spool_shed(runs->job);
    runs->items = runs->next;
    runs->count = runs->end - runs->next < RUN ? (int)(runs->end - runs->next) : RUN;
    runs->next += runs->count;
    return runs->count;
}

static void renumber(Runs runs, const int32_t *numbers) {
    while (next_run(&runs))
        for (int k = 0; k < runs.count; k++) runs.items[k] = numbers[runs.items[k]];
}

/* Through a table with a place for every index up to the largest. */
static void compact_directly(Arena *work, Arena *arena, Runs all, int32_t largest,
                             Features *features) {
    int32_t *numbers = NEW(work, int32_t, (int64_t)largest + 1);
    if (!numbers) return;
    int64_t count = 0;
    for (Runs runs = all; next_run(&runs);)
        for (int k = 0; k < runs.count; k++) numbers[runs.items[k]] = 1;
    for (int64_t index = 0; index <= largest; index++) count += numbers[index];
    features->indices = NEW(arena, int32_t, count);
    for (int64_t index = 0; features->indices && index <= largest; index++) {
        if (!numbers[index]) continue;
        numbers[index] = features->count;
        features->indices[features->count++] = (int32_t)index;
    }
    renumber(all, numbers);
}

static int compare(const void *left, const void *right) {
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

static void compact_by_hashing(Dictionary *seen, Arena *arena, Runs all, Features *features) {
    Arena *work = &seen->texts;
    int32_t *found = NULL;
    int32_t *indices = all.next;
    for (int64_t k = 0; k < all.end - indices && !work->failed; k++) {
        spool_shed_at(all.job, k);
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
    renumber(all, numbers);
}

odds_status features_compact(Job *job, Arena *arena, int32_t *indices, int64_t entries,
                             Features *features) {
    *features = (Features){0};
    int32_t largest = 0;
    int32_t *end = indices + entries;
    Runs all = {job, indices, end, NULL, 0};
    for (Runs runs = all; next_run(&runs);)
        for (int k = 0; k < runs.count; k++)
            largest = runs.items[k] > largest ? runs.items[k] : largest;
    Dictionary seen = {0};
    int64_t limit = job->budget.limit; /* a sixteenth of it may go to the table */
    if (largest < ALWAYS_DIRECT + (limit && limit / 64 < 2 * entries ? limit / 64 : 2 * entries))
        compact_directly(&seen.texts, arena, all, largest, features);
    else compact_by_hashing(&seen, arena, all, features);
    arena->failed |= seen.texts.failed;
    dictionary_free(&seen);
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}
