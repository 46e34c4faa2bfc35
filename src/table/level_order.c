#include "table/level_order.h"

#include <string.h>

typedef struct {
    int32_t from, to;
} Step;

void level_orders_add(LevelOrders *orders, Span level) {
    Arena work = {0};
    const char *clean = text_clean(&work, level);
    int32_t to = clean ? dictionary_add(&orders->levels, clean, strlen(clean)) : -1;
    arena_free(&work);
    Step step = {orders->last - 1, to};
    orders->failed |= to < 0;
    if (orders->last && to >= 0 && step.from != to)
        orders->failed |= dictionary_add(&orders->steps, (const char *)&step, sizeof step) < 0;
    orders->last = to + 1;
}

static Step step_at(const LevelOrders *orders, int32_t index) {
    Step step;
    memcpy(&step, orders->steps.words[index].text, sizeof step);
    return step;
}

/* A topological sort (Kahn, 1962). `sorted` is also the queue. */
static void sort_levels(Arena *work, const LevelOrders *orders, int32_t *sorted) {
    int32_t count = orders->levels.count, placed = 0, earliest = 0;
    int32_t *waiting = NEW(work, int32_t, count);    /* for so many levels; below 1 once placed */
    int32_t *first_step = NEW(work, int32_t, count); /* lists of the steps from a level, from 1 */
    int32_t *next_step = NEW(work, int32_t, orders->steps.count);
    if (work->failed) return;
    for (int32_t s = orders->steps.count - 1; s >= 0; s--) {
        Step step = step_at(orders, s);
        waiting[step.to]++;
        next_step[s] = first_step[step.from];
        first_step[step.from] = s + 1;
    }
    for (int32_t k = 0; k < count; k++)
        if (!waiting[k]) sorted[placed++] = k;
    for (int32_t done = 0; done < count; done++) {
        if (done == placed) { /* the lists contradict each other */
            while (waiting[earliest] < 1) earliest++;
            waiting[sorted[placed++] = earliest] = 0;
        }
        for (int32_t s = first_step[sorted[done]]; s; s = next_step[s - 1]) {
            int32_t to = step_at(orders, s - 1).to;
            if (!--waiting[to]) sorted[placed++] = to;
        }
    }
}

const TextList *level_orders_merge(Arena *arena, LevelOrders *orders) {
    Arena work = {0};
    TextList *merged = NULL;
    int32_t count = orders->levels.count;
    if (count) {
        int32_t *sorted = NEW(&work, int32_t, count);
        sort_levels(&work, orders, sorted);
        const char **levels = NEW(arena, const char *, count);
        arena->failed |= work.failed;
        for (int32_t k = 0; k < count && !arena->failed; k++)
            levels[k] = arena_text(arena, orders->levels.words[sorted[k]].text);
        merged = COPY(arena, TextList, &((TextList){levels, count}), 1);
    }
    arena->failed |= orders->failed;
    arena_free(&work);
    dictionary_free(&orders->levels);
    dictionary_free(&orders->steps);
    return arena->failed ? NULL : merged;
}
