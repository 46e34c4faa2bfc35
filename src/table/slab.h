/* Arrays of one length in one block, which grows in place. */
#ifndef ODDS_TABLE_SLAB_H
#define ODDS_TABLE_SLAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed, but for the first two members. */
typedef struct {
    size_t item_size;
    int64_t arrays;
    int64_t capacity; /* of each array */
    char *bytes;
} Slab;

/* Makes room for `needed` items in each array and keeps the first `kept`. If it must grow, it takes
 * room for the `expected` final length. False when out of memory. */
bool slab_reserve(Slab *slab, int64_t kept, int64_t needed, int64_t expected);

static inline void *slab_array(const Slab *slab, int64_t index) {
    return slab->bytes + (size_t)(index * slab->capacity) * slab->item_size;
}

/* Brings in the page of an unused `item` in the arrays first, first + step, ... Threads that come
 * upon a new huge page together each clear one, so they share out the arrays and do it ahead. */
void slab_touch(const Slab *slab, int64_t item, int64_t first, int64_t step);

void slab_free(Slab *slab);

#endif
