#include "monitor/outcomes.h"

#include <math.h>
#include <stdlib.h>

#include "base/distribution.h"
#include "base/number.h"

enum { FIRST_ROOM = 1024, MOST_ROOM = 1 << 18 };
static const double FIRST_WIDTH = 0x1p-14;

static int in_order(const void *left, const void *right) {
    const Scored *a = left, *b = right;
    return a->period != b->period ? a->period - b->period : compare_numbers(&a->z, &b->z);
}

static bool belong_together(const Scored *a, const Scored *b, double width, double threshold) {
    if (a->period != b->period) return false;
    return a->z == b->z || (width > 0 && floor(a->z / width) == floor(b->z / width) &&
                            (logistic(a->z) >= threshold) == (logistic(b->z) >= threshold));
}

static void gather(ScoredRows *rows, double threshold) {
    int64_t count = 1;
    for (const Scored *next = rows->items + 1; next < rows->items + rows->count; next++) {
        Scored *last = &rows->items[count - 1];
        if (!belong_together(last, next, rows->width, threshold)) {
            rows->items[count++] = *next;
            continue;
        }
        last->positives += next->positives, last->negatives += next->negatives;
        last->z += (next->z - last->z) *
                   ((next->positives + next->negatives) / (last->positives + last->negatives));
    }
    rows->count = count;
}

odds_status scored_add(Job *job, ScoredRows *rows, double threshold, Scored row) {
    if (rows->count == MOST_ROOM) {
        qsort(rows->items, MOST_ROOM, sizeof row, in_order);
        for (gather(rows, threshold); rows->count > MOST_ROOM / 2; gather(rows, threshold))
            rows->width = fmax(2 * rows->width, FIRST_WIDTH);
    } else if (rows->count == rows->room) {
        int64_t room = rows->room ? 2 * rows->room : FIRST_ROOM;
        Scored *items = realloc(rows->items, (size_t)room * sizeof row);
        if (!items) return OUT_OF_MEMORY(job);
        rows->items = items, rows->room = room;
    }
    rows->items[rows->count++] = row;
    return ODDS_OK;
}

odds_status scored_measure(Job *job, const ScoredRows *rows, int32_t period,
                           const MeasureSpec *spec, double threshold, Evaluation *evaluation) {
    int64_t count = 0;
    for (int64_t k = 0; k < rows->count; k++)
        count += period < 0 || rows->items[k].period == period;
    if (!count) return ODDS_OK;
    Arena mark = job->scratch;
    double *z = NEW(&job->scratch, double, 3 * count);
    CHECK_MEMORY(job, &job->scratch);
    double *outcomes = z + count, *weights = outcomes + count;
    for (int64_t k = 0, place = 0; place < count; k++) {
        Scored row = rows->items[k];
        if (period >= 0 && row.period != period) continue;
        z[place] = row.z;
        weights[place] = row.positives + row.negatives;
        outcomes[place++] = row.positives / (row.positives + row.negatives);
    }
    TRY(measure_scores(job, spec, &(Scores){count, z, true, outcomes, weights}, threshold, NULL,
                       evaluation));
    evaluation->method = "a saved model on the given rows";
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
