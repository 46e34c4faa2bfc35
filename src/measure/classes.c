/* The first sweep tallies, and keeps each row's probability of its own class. The second places
 * every other probability among those, which gives each class's ROC curve against the rest. */
#include "measure/classes.h"

#include <math.h>
#include <stdlib.h>

#include "measure/class_tally.h"

/* Its lists are by subgroup and then by class. */
typedef struct {
    const ClassScores *scores;
    Groups by;
    ClassTally *sums;         /* by subgroup */
    int64_t *starts, *filled; /* into `members` */
    ClassMember *members;
    bool overflowed;
} Tally;

static int64_t subgroup_of(const Tally *tally, int64_t row) {
    return tally->by.of_row ? tally->by.of_row[row] : 0;
}

static int64_t list_of(const Tally *tally, int64_t row, int of_class) {
    return subgroup_of(tally, row) * tally->scores->classes + of_class;
}

static void tally_row(void *context, int64_t row, const double *p) {
    Tally *tally = context;
    int own = (int)tally->scores->outcomes[row];
    double weight = tally->scores->weights ? tally->scores->weights[row] : 1;
    tally->overflowed |= isnan(p[own]) != 0;
    if (tally->overflowed) return;
    tally->members[tally->filled[list_of(tally, row, own)]++] =
        (ClassMember){p[own], .weight = weight};
    class_tally_add(&tally->sums[subgroup_of(tally, row)], own, weight, p);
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
        int64_t list = list_of(tally, row, k), low = tally->starts[list],
                high = tally->filled[list] - 1;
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

odds_status measure_classes_by(Job *job, const MeasureSpec *spec, const ClassScores *scores,
                               Groups by, Evaluation *evaluations) {
    Arena *arena = &job->scratch, mark = *arena;
    int64_t classes = scores->classes, lists = by.count * classes;
    Tally tally = {scores, by, NEW(arena, ClassTally, by.count), NEW(arena, int64_t, lists + 1),
                   .filled = NEW(arena, int64_t, lists)};
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0; row < scores->count; row++)
        if (!scores->weights || scores->weights[row] > 0)
            tally.starts[list_of(&tally, row, (int)scores->outcomes[row]) + 1]++;
    for (int64_t k = 0; k < lists; k++) tally.starts[k + 1] += tally.filled[k] = tally.starts[k];
    for (int32_t g = 0; g < by.count; g++)
        if (by.count == 1 || tally.starts[g * classes] < tally.starts[(g + 1) * classes])
            tally.sums[g] =
                (ClassTally){scores->classes, spec->bins,
                             NEW(arena, double, class_tally_size(scores->classes, spec->bins))};
    tally.members = NEW(arena, ClassMember, tally.starts[lists]);
    CHECK_MEMORY(job, arena);
    TRY(scores->sweep(job, scores->source, (RowVisitor){tally_row, &tally}));
    if (tally.overflowed)
        return FAIL(job, ODDS_BAD_DATA,
                    "a number is so far from the other rows' that its score overflows");
    for (int64_t k = 0; k < lists; k++)
        qsort(tally.members + tally.starts[k], (size_t)(tally.filled[k] - tally.starts[k]),
              sizeof(ClassMember), falling);
    TRY(scores->sweep(job, scores->source, (RowVisitor){place_row, &tally}));
    for (int32_t g = 0; g < by.count; g++)
        if (tally.sums[g].sums)
            TRY(class_tally_measure(job, spec, &tally.sums[g], scores->names, tally.members,
                                    tally.starts + g * classes, &evaluations[g]));
    arena_release(arena, mark);
    return ODDS_OK;
}

odds_status measure_classes(Job *job, const MeasureSpec *spec, const ClassScores *scores,
                            Evaluation *evaluation) {
    return measure_classes_by(job, spec, scores, (Groups){.count = 1}, evaluation);
}
