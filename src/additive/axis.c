#include "additive/axis.h"

#include <math.h>

#include "base/parallel.h"
#include "base/spool.h"
#include "effect/between.h"

enum { ROWS_PER_TASK = 16 * SPOTS_AT_ONCE };
static const double WHOLE = 1 << SHARE_BITS;

/* A length is the root of the share of rows between two knots. So a tie's own knot is freer than
 * others, but not by all its rows. */
Axis axis_of_knots(Arena *arena, int32_t input, const Knots *knots, int count) {
    double *values = NEW(arena, double, count), *lengths = NEW(arena, double, count);
    for (int k = 0, kept = 0, last = 0; k < knots->count && !arena->failed; k++) {
        if (knots->turns[k] >= count) continue;
        if (kept) lengths[kept - 1] = sqrt(knots->quantiles[k] - knots->quantiles[last] + 1e-6);
        values[kept++] = knots->values[last = k];
    }
    return (Axis){input, count, values, .lengths = lengths};
}

void axis_follow(Arena *arena, Axis *axis, const Axis *finer) {
    double *starts = NEW(arena, double, finer->count), *rises = NEW(arena, double, finer->count);
    for (int k = 0; k < finer->count && !arena->failed; k++) {
        Between at = between_knots(axis->knots, axis->count, finer->knots[k]);
        starts[k] = (at.knot + at.share) * WHOLE;
        if (k) rises[k - 1] = starts[k] - starts[k - 1];
    }
    axis->finer = finer;
    axis->starts = starts;
    axis->rises = rises;
}

const Spot *axis_spots(const Axis *axis, int64_t first, int rows, Spot *room) {
    if (axis->spots) return axis->spots + first;
    if (axis->finer) {
        const Spot *fine = axis->finer->spots + first;
        for (int i = 0; i < rows; i++) {
            int k = spot_knot(fine[i]);
            room[i] = (Spot)(int64_t)(axis->starts[k] + axis->rises[k] * spot_share(fine[i]));
        }
    } else if (axis->knots) {
        for (int i = 0; i < rows; i++) {
            double x = column_number(axis->column, first + i);
            Between at = between_knots(axis->knots, axis->count, isnan(x) ? axis->fill : x);
            room[i] = (Spot)(int64_t)((at.knot + at.share) * WHOLE);
        }
    } else {
        const int32_t *codes = axis->column->codes + first;
        for (int i = 0; i < rows; i++)
            room[i] = (Spot)(codes[i] < 0 ? axis->missing_level : codes[i]) << SHARE_BITS;
    }
    return room;
}

typedef struct {
    Job *job;
    const Axis *axis;
    Spot *spots;
    int64_t length;
} Keeping;

static void keep_rows(void *context, int64_t task, int worker) {
    (void)worker;
    const Keeping *keeping = context;
    for (int64_t first = task * ROWS_PER_TASK;
         first < (task + 1) * ROWS_PER_TASK && first < keeping->length; first += SPOTS_AT_ONCE) {
        axis_spots(keeping->axis, first, spots_from(first, keeping->length),
                   keeping->spots + first);
    }
    spool_shed(keeping->job);
}

odds_status axis_keep(Job *job, Arena *arena, Axis *axis, int64_t length) {
    if (axis->spots) return ODDS_OK;
    Keeping keeping = {job, axis, spool_alloc(job, arena, 1, length, sizeof(Spot)), length};
    CHECK_MEMORY(job, arena);
    TRY(parallel_for(job, (length - 1) / ROWS_PER_TASK + 1, keep_rows, &keeping));
    axis->spots = keeping.spots;
    return ODDS_OK;
}
