/* Each new knot halves the stretch that holds the most rows between two knots. So they lie near
 * quantiles, and a value that many rows share takes one knot and then counts no more. */
#include "additive/knots.h"

#include <math.h>

#include "base/parallel.h"
#include "base/spool.h"
#include "measure/sort.h"

enum { MOST_SORTED = 1 << 16, ENDS = 2 };

typedef struct {
    Job *job;
    const KnotRequest *requests;
    const double *weights;
    int64_t *rows, row_count; /* an even sample of those that count */
    int most;
    Keyed *room; /* two for each worker */
} Placing;

/* The distinct values, rising. Each weight becomes that of the values before it. */
static int64_t tabulate(const Placing *placing, const KnotRequest *request, Keyed *room) {
    Keyed sorted = room[0];
    int64_t count = 0, distinct = 0;
    for (; count < ENDS; count++) {
        sorted.keys[count] = key_of(count ? -request->high : -request->low);
        sorted.weights[count] = 0;
    }
    for (int64_t k = 0; k < placing->row_count; k++) {
        spool_shed_at(placing->job, 16 * k);
        double x = column_number(request->column, placing->rows[k]);
        sorted.keys[count] = key_of(-x);
        sorted.weights[count] = placing->weights ? placing->weights[placing->rows[k]] : 1;
        count += !isnan(x);
    }
    sort_entries(sorted, count, room[1]);
    double before = 0;
    for (int64_t k = 0; k < count; k++) {
        double weight = sorted.weights[k];
        if (!distinct || sorted.keys[k] != sorted.keys[distinct - 1]) {
            sorted.keys[distinct] = sorted.keys[k];
            sorted.weights[distinct++] = before;
        }
        before += weight;
    }
    sorted.weights[distinct] = before;
    return distinct;
}

/* Rare events lie in the tails, so half the measure is the arcsine's, which widens them. */
static void stretch_tails(double *before, int64_t distinct) {
    double total = before[distinct] > 0 ? before[distinct] : 1;
    for (int64_t k = 0; k <= distinct; k++) {
        double share = before[k] / total;
        before[k] = (share + asin(sqrt(share)) / M_PI_2) / 2;
    }
}

/* The value between two others that holds the middle of the rows there. */
static int64_t middle_between(const double *before, int64_t low, int64_t high) {
    double middle = (before[low + 1] + before[high]) / 2 + 1e-12;
    for (low++; high - low > 1;) {
        int64_t half = (low + high) / 2;
        *(before[half] <= middle ? &low : &high) = half;
    }
    return low;
}

static void place(void *context, int64_t index, int worker) {
    const Placing *placing = context;
    Keyed *room = placing->room + 2 * (int64_t)worker;
    int64_t distinct = tabulate(placing, &placing->requests[index], room);
    const double *before = room->weights;
    stretch_tails(room->weights, distinct);

    Knots *knots = placing->requests[index].knots;
    int64_t picks[MOST_KNOTS] = {0, distinct - 1};
    knots->turns[1] = 1;
    for (knots->count = 2; knots->count < placing->most && knots->count < distinct;) {
        int fullest = 0;
        double most = -1;
        for (int k = 1; k < knots->count; k++) {
            double between = before[picks[k]] - before[picks[k - 1] + 1];
            if (picks[k] - picks[k - 1] > 1 && between > most + 1e-12) most = between, fullest = k;
        }
        int64_t pick = middle_between(before, picks[fullest - 1], picks[fullest]);
        for (int k = knots->count; k > fullest; k--)
            picks[k] = picks[k - 1], knots->turns[k] = knots->turns[k - 1];
        picks[fullest] = pick;
        knots->turns[fullest] = knots->count++;
    }
    for (int k = 0; k < knots->count; k++) {
        knots->values[k] = 0 - key_value(room->keys[picks[k]]);
        knots->quantiles[k] = (before[picks[k]] + before[picks[k] + 1]) / 2;
    }
}

odds_status knots_place(Job *job, const KnotRequest *requests, int32_t count, const double *weights,
                        int64_t length, int most) {
    Arena *arena = &job->scratch, mark = *arena;
    int64_t counted = 0;
    for (int64_t row = 0; row < length; row++) counted += !weights || weights[row] > 0;
    int64_t wanted = counted < MOST_SORTED ? counted : MOST_SORTED;
    Placing placing = {job,
                       requests,
                       weights,
                       NEW(arena, int64_t, wanted),
                       0,
                       most,
                       NEW(arena, Keyed, 2 * (int64_t)job->threads)};
    for (int k = 0; placing.room && k < 2 * job->threads; k++)
        placing.room[k] =
            (Keyed){NEW(arena, Key, wanted + ENDS + 1), NEW(arena, double, wanted + ENDS + 1)};
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0, owed = 0; row < length; row++) {
        if (weights && !(weights[row] > 0)) continue;
        if ((owed += wanted) < counted) continue;
        owed -= counted;
        placing.rows[placing.row_count++] = row;
    }
    TRY(parallel_for(job, count, place, &placing));
    arena_release(arena, mark);
    return ODDS_OK;
}
