/* One order of levels from the orders that batches or shards declare, each of some of them. */
#ifndef ODDS_TABLE_LEVEL_ORDER_H
#define ODDS_TABLE_LEVEL_ORDER_H

#include "base/dictionary.h"
#include "base/specs.h"
#include "base/text.h"

/* Starts zeroed, and ends with level_orders_merge. */
typedef struct {
    Dictionary levels;
    Dictionary steps; /* the pairs of levels that follow each other in some list */
    int32_t last;     /* of the list at hand: its last level plus 1, or 0 */
    bool failed;      /* out of memory */
} LevelOrders;

static inline void level_orders_begin_list(LevelOrders *orders) {
    orders->last = 0;
}

/* `level` is UTF-8, and is cleaned here. */
void level_orders_add(LevelOrders *orders, Span level);

/* Every level once, in an order that keeps each list's. Where the lists leave a choice or
 * contradict each other, the level that was added first comes first. NULL if none was. */
const TextList *level_orders_merge(Arena *arena, LevelOrders *orders);

#endif
