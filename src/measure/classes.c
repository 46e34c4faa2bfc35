/* The first sweep tallies, and keeps each row's probability of its own class. The second places
 * every other probability among those, which gives each class's ROC curve against the rest. */
#include "measure/classes.h"

#include <math.h>
#include <stdlib.h>

#include "measure/class_tally.h"

typedef struct {
    const ClassScores *scores;
    ClassTally sums;
    int64_t *starts, *filled; /* by class, into `members` */
    ClassMember *members;
    bool overflowed;
} Tally;

static void tally_row(void *context, int64_t row, const double *p) {
    Tally *tally = context;
    int own = (int)tally->scores->outcomes[row];
    double weight = tally->scores->weights ? tally->scores->weights[row] : 1;
    tally->overflowed |= isnan(p[own]) != 0;
    if (tally->overflowed) return;
    tally->members[tally->filled[own]++] = (ClassMember){p[own], .weight = weight};
    class_tally_add(&tally->sums, own, weight, p);
}

static int falling(const void *left, const void *right) {
    const ClassMember *a = left, *b = right;
    return a->probability != b->probability
               ? (a->probability < b->probability) - (a->probability > b->probability)
               : (a->weight < b->weight) - (a->weight > b->weight);
}

static void place_row(void *context, int64_t row, const double *p) {
    const Tally *tally = context;
    int own = (int)tally->scores->outcomes[row];
    double weight = tally->scores->weights ? tally->scores->weights[row] : 1;
    for (int k = 0; k < tally->scores->classes; k++) {
        int64_t low = tally->starts[k], high = tally->filled[k] - 1;
        if (k == own || high < low || p[k] < tally->members[high].probability) continue;
        while (low < high) {
            int64_t middle = low + (high - low) / 2;
            if (tally->members[middle].probability > p[k]) low = middle + 1;
            else high = middle;
        }
        ClassMember *next = &tally->members[low];
        *(next->probability == p[k] ? &next->tied : &next->above) += weight;
    }
}

odds_status measure_classes(Job *job, const MeasureSpec *spec, const ClassScores *scores,
                            Evaluation *evaluation) {
    Arena *arena = &job->scratch, mark = *arena;
    int classes = scores->classes;
    Tally tally = {scores,
                   {classes, spec->bins, NEW(arena, double, class_tally_size(classes, spec->bins))},
                   .starts = NEW(arena, int64_t, classes + 1),
                   .filled = NEW(arena, int64_t, classes)};
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0; row < scores->count; row++)
        tally.starts[(int)scores->outcomes[row] + 1] +=
            !scores->weights || scores->weights[row] > 0;
    for (int k = 0; k < classes; k++) tally.starts[k + 1] += tally.filled[k] = tally.starts[k];
    tally.members = NEW(arena, ClassMember, tally.starts[classes]);
    CHECK_MEMORY(job, arena);
    TRY(scores->sweep(job, scores->source, (RowVisitor){tally_row, &tally}));
    if (tally.overflowed)
        return FAIL(job, ODDS_BAD_DATA,
                    "a number is so far from the other rows' that its score overflows");
    for (int k = 0; k < classes; k++)
        qsort(tally.members + tally.starts[k], (size_t)(tally.filled[k] - tally.starts[k]),
              sizeof(ClassMember), falling);
    TRY(scores->sweep(job, scores->source, (RowVisitor){place_row, &tally}));
    TRY(class_tally_measure(job, spec, &tally.sums, scores->names, tally.members, tally.starts,
                            evaluation));
    arena_release(arena, mark);
    return ODDS_OK;
}
