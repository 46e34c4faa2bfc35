#include "measure/subgroups.h"

#include "base/weights.h"

odds_status measure_whole(Job *job, const MeasureSpec *spec, const Measured *measured,
                          Evaluation *evaluation) {
    const Scores *scores = &measured->scores;
    bool several = measured->of_classes.classes > 0;
    if (several) TRY(measure_classes(job, spec, &measured->of_classes, evaluation));
    else TRY(measure_scores(job, spec, scores, measured->threshold, measured->called, evaluation));
    evaluation->method = measured->method;
    if (several || !measured->alike.count) return ODDS_OK;
    return measure_allow_for_groups(job, scores, measured->alike, measured->called, spec->level,
                                    evaluation);
}

/* The rows that count, subgroup after subgroup. */
typedef struct {
    int64_t *starts;
    double *values, *outcomes, *weights;
    bool *called;
    int32_t *alike;
} Gathered;

static odds_status gather(Job *job, const Measured *measured, Categories by, Gathered *gathered) {
    Arena *arena = &job->scratch;
    const Scores *scores = &measured->scores;
    int64_t *starts = NEW(arena, int64_t, by.count + 2);
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0; row < scores->count; row++)
        if (weight_at(scores->weights, row) > 0) starts[by.of_row[row] + 2]++;
    for (int32_t k = 0; k < by.count; k++) starts[k + 2] += starts[k + 1];
    int64_t count = starts[by.count + 1];
    *gathered = (Gathered){starts,
                           NEW(arena, double, count),
                           NEW(arena, double, count),
                           scores->weights ? NEW(arena, double, count) : NULL,
                           measured->called ? NEW(arena, bool, count) : NULL,
                           measured->alike.count ? NEW(arena, int32_t, count) : NULL};
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0; row < scores->count; row++) {
        if (!(weight_at(scores->weights, row) > 0)) continue;
        int64_t place = starts[by.of_row[row] + 1]++;
        gathered->values[place] = scores->values[row];
        gathered->outcomes[place] = scores->outcomes[row];
        if (gathered->weights) gathered->weights[place] = scores->weights[row];
        if (gathered->called) gathered->called[place] = measured->called[row];
        if (gathered->alike) gathered->alike[place] = measured->alike.of_row[row];
    }
    return ODDS_OK;
}

/* Numbers the groups of these rows from 0. `numbers` holds those of all subgroups so far, from 1
 * and running on, so it never needs clearing. */
static Groups renumber(int32_t *of_row, int64_t count, int64_t *numbers, int64_t *last) {
    int64_t before = *last;
    for (int64_t row = 0; row < count; row++) {
        int64_t *number = &numbers[of_row[row]];
        if (*number <= before) *number = ++*last;
        of_row[row] = (int32_t)(*number - before - 1);
    }
    return (Groups){of_row, .count = (int32_t)(*last - before)};
}

static odds_status measure_two_classes(Job *job, const MeasureSpec *spec, const Measured *measured,
                                       Categories by, Evaluation *evaluations) {
    Gathered all;
    int64_t *numbers = NEW(&job->scratch, int64_t, measured->alike.count), last = 0;
    TRY(gather(job, measured, by, &all));
    for (int32_t k = 0; k < by.count; k++) {
        int64_t first = all.starts[k], count = all.starts[k + 1] - first;
        if (!count) continue;
        Measured own = *measured;
        own.scores.count = count;
        own.scores.values = all.values + first;
        own.scores.outcomes = all.outcomes + first;
        if (all.weights) own.scores.weights = all.weights + first;
        if (all.called) own.called = all.called + first;
        if (all.alike) own.alike = renumber(all.alike + first, count, numbers, &last);
        if (measured->alike.strata) own.alike.strata = &UNSTRATIFIED;
        TRY(measure_whole(job, spec, &own, &evaluations[k]));
    }
    return ODDS_OK;
}

odds_status measure_subgroups(Job *job, const MeasureSpec *spec, const Measured *measured,
                              Categories by, Subgroups *subgroups) {
    if (!by.count) return ODDS_OK;
    Arena mark = job->scratch;
    Evaluation *evaluations = NEW(&job->scratch, Evaluation, by.count);
    *subgroups =
        (Subgroups){arena_text(&job->kept, by.column), NEW(&job->kept, Subgroup, by.count), 0};
    CHECK_MEMORY(job, &job->scratch);
    CHECK_MEMORY(job, &job->kept);
    if (measured->of_classes.classes > 0)
        TRY(measure_classes_by(job, spec, &measured->of_classes,
                               (Groups){by.of_row, .count = by.count}, evaluations));
    else TRY(measure_two_classes(job, spec, measured, by, evaluations));
    for (int32_t k = 0; k < by.count; k++) {
        if (!(evaluations[k].rows > 0)) continue;
        evaluations[k].method = measured->method;
        subgroups->items[subgroups->count++] =
            (Subgroup){arena_text(&job->kept, by.names[k]), evaluations[k]};
    }
    CHECK_MEMORY(job, &job->kept);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
