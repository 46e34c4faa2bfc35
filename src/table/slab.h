/* Arrays of one length in one block, which grows in place or, past the budget, in the spool. */
#ifndef ODDS_TABLE_SLAB_H
#define ODDS_TABLE_SLAB_H

#include "base/budget.h"
#include "base/spool.h"

/* Starts zeroed, but for the first two members. */
typedef struct {
    size_t item_size;
    int64_t arrays;
    int64_t first, capacity; /* `bytes` has room for these items of each array */
    char *bytes;

    /* While it is spooled and not yet sealed, `bytes` holds only the latest items. */
    bool spooling;
    File file;
    int64_t stride, saved; /* the items from one array to the next in the file; those sent there */
    void *booked;          /* addresses that are kept free for the mapping */
    size_t booked_size;
    Mapping mapping;
} Slab;

/* Makes room for the items from `kept` up to `needed` in each array. If it must grow in memory, it
 * takes room for the `expected` final length. */
typedef struct {
    int64_t kept, needed, expected;
} Growth;

odds_status slab_reserve(Job *job, Slab *slab, Growth growth, bool spooled);

/* Ends the growth at `count` items, of which all can then be reached. */
odds_status slab_seal(Job *job, Slab *slab, int64_t count);

static inline void *slab_item(const Slab *slab, int64_t array, int64_t item) {
    return slab->bytes + (size_t)(array * slab->capacity + item - slab->first) * slab->item_size;
}

static inline int64_t slab_size(const Slab *slab, int64_t count) {
    return count * slab->arrays * (int64_t)slab->item_size;
}

/* Brings in the page of an unused `item` in the arrays first, first + step, ... Threads that come
 * upon a new huge page together each clear one, so they share out the arrays and do it ahead. */
void slab_touch(const Slab *slab, int64_t item, int64_t first, int64_t step);

void slab_free(Slab *slab);

#endif
