/* Cuts the rows into periods, so that each is scored by a fit to the time before it. A group is
 * scored whole, in the period in which it starts; a fit sees only its rows that are past. */
#include <stdlib.h>

#include "backend/local.h"
#include "base/number.h"
#include "base/search.h"

typedef struct {
    double time, weight;
} Moment;

typedef struct {
    const ModelFrame *frame;
    const double *weights;
    double *starts;  /* by group; NULL without groups */
    Moment *moments; /* distinct and rising */
    int64_t count;
    double weight;
} Timeline;

static double start_of(const Timeline *timeline, int64_t row) {
    const ModelFrame *frame = timeline->frame;
    return timeline->starts ? timeline->starts[frame->table->columns[frame->group].codes[row]]
                            : frame->times[row];
}

static odds_status find_starts(Job *job, Timeline *timeline) {
    const ModelFrame *frame = timeline->frame;
    const Column *group = &frame->table->columns[frame->group];
    double *starts = timeline->starts = NEW(&job->scratch, double, group->level_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t g = 0; g < group->level_count; g++) starts[g] = INFINITY;
    for (int64_t row = 0; row < frame->length; row++)
        if (weight_at(timeline->weights, row) > 0)
            starts[group->codes[row]] = fmin(starts[group->codes[row]], frame->times[row]);
    return ODDS_OK;
}

static int by_time(const void *left, const void *right) {
    const Moment *a = left, *b = right;
    return a->time != b->time ? compare_numbers(&a->time, &b->time)
                              : compare_numbers(&a->weight, &b->weight);
}

static odds_status lay_out(Job *job, Timeline *timeline) {
    const ModelFrame *frame = timeline->frame;
    if (frame->group != NONE) TRY(find_starts(job, timeline));
    Moment *moments = timeline->moments = NEW(&job->scratch, Moment, frame->length);
    CHECK_MEMORY(job, &job->scratch);
    int64_t rows = 0;
    for (int64_t row = 0; row < frame->length; row++)
        if (weight_at(timeline->weights, row) > 0)
            moments[rows++] = (Moment){start_of(timeline, row), weight_at(timeline->weights, row)};
    qsort(moments, (size_t)rows, sizeof *moments, by_time);
    for (int64_t k = 0; k < rows; k++) {
        timeline->weight += moments[k].weight;
        if (k && moments[k].time == moments[timeline->count - 1].time)
            moments[timeline->count - 1].weight += moments[k].weight;
        else moments[timeline->count++] = moments[k];
    }
    return ODDS_OK;
}

/* The time by which two classes have been seen. */
static double first_contrast(const Timeline *timeline) {
    const ModelFrame *frame = timeline->frame;
    const double *outcomes = frame->outcome.outcomes;
    int64_t first = NONE;
    for (int64_t row = 0; row < frame->length; row++)
        if (weight_at(timeline->weights, row) > 0 &&
            (first == NONE || frame->times[row] < frame->times[first]))
            first = row;
    double time = INFINITY;
    for (int64_t row = 0; row < frame->length; row++)
        if (weight_at(timeline->weights, row) > 0 &&
            (outcomes[row] != outcomes[first] || outcomes[row] != floor(outcomes[row])))
            time = fmin(time, frame->times[row]);
    return time;
}

/* Each cut is the time nearest to an equal share of what is left, and leaves one for each to come.
 */
static int32_t place_cuts(const Timeline *timeline, Resampling how, double *cuts) {
    const Moment *moments = timeline->moments;
    double contrast = first_contrast(timeline), passed = 0;
    int64_t next = 0, wanted = how.holdout > 0 ? 1 : how.count;
    while (next < timeline->count && (!next || moments[next].time <= contrast))
        passed += moments[next++].weight;
    if (wanted > timeline->count - next) wanted = timeline->count - next;
    double before = 0;
    for (int64_t k = 0; k < wanted; k++) {
        double goal = how.holdout > 0
                          ? (1 - how.holdout) * timeline->weight
                          : before + (timeline->weight - before) / (double)(wanted + 1 - k);
        while (next + wanted - k < timeline->count && passed + moments[next].weight / 2 < goal)
            passed += moments[next++].weight;
        cuts[k] = moments[next].time;
        before = passed;
        passed += moments[next++].weight;
    }
    return (int32_t)wanted;
}

static int32_t period_of(const LocalFolds *own, double time) {
    return (int32_t)cuts_reached(own->cuts, own->folds.count, time) - 1;
}

static const char *time_text(Arena *arena, const ModelFrame *frame, int64_t row) {
    const Column *column = &frame->table->columns[frame->time];
    return column->kind == COLUMN_TEXT ? column->levels[column->codes[row]]
                                       : arena_text(arena, number_exact(frame->times[row]).text);
}

static odds_status name_periods(Job *job, const ModelFrame *frame, LocalFolds *own) {
    Arena *arena = &job->scratch;
    int64_t(*ends)[2] = arena_alloc(arena, own->folds.count, sizeof *ends); /* rows, from 1 */
    const char **names = NEW(arena, const char *, own->folds.count);
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0; row < frame->length; row++) {
        if (own->of_row[row] == NONE) continue;
        int64_t *end = ends[own->of_row[row]];
        if (!end[0] || frame->times[row] < frame->times[end[0] - 1]) end[0] = row + 1;
        if (!end[1] || frame->times[row] > frame->times[end[1] - 1]) end[1] = row + 1;
    }
    for (int32_t k = 0; k < own->folds.count; k++) {
        names[k] = time_text(arena, frame, ends[k][0] - 1);
        const char *last = time_text(arena, frame, ends[k][1] - 1);
        CHECK_MEMORY(job, arena);
        if (ends[k][0] != ends[k][1]) names[k] = arena_format(arena, "%s to %s", names[k], last);
    }
    CHECK_MEMORY(job, arena);
    own->folds.periods = names;
    return ODDS_OK;
}

odds_status local_cut_periods(Job *job, const ModelFrame *frame, Resampling how, LocalFolds *own) {
    double *cuts = NEW(&job->scratch, double, how.holdout > 0 ? 1 : how.count);
    double *scored = NEW(&job->scratch, double, frame->length);
    CHECK_MEMORY(job, &job->scratch);
    Arena mark = job->scratch;
    Timeline timeline = {frame, .weights = own->weights};
    TRY(lay_out(job, &timeline));
    int32_t count = place_cuts(&timeline, how, cuts);
    own->folds.count = how.inner && count < 2 ? 0 : count;
    own->cuts = cuts;
    for (int64_t row = 0; row < frame->length; row++) {
        if (!(weight_at(own->weights, row) > 0)) continue;
        own->of_row[row] = own->folds.count ? period_of(own, start_of(&timeline, row)) : 0;
        if (own->of_row[row] != NONE) scored[row] = weight_at(own->weights, row);
    }
    own->folds.scores.weights = scored;
    arena_release(&job->scratch, mark);
    return own->folds.count && !how.inner ? name_periods(job, frame, own) : ODDS_OK;
}
