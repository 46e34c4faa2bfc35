#include "shards/answer.h"

#include <math.h>
#include <stdlib.h>

#include "shards/class_histogram.h"
#include "shards/histogram.h"

static void wire_answer(Wire *wire, void *item) {
    Answer *answer = item;
    WIRE(wire, answer->request);
    WIRE(wire, answer->first_row);
    WIRE(wire, answer->rows);
    WIRE(wire, answer->sum_count);
    WIRE_ARRAY(wire, answer->sums, answer->sum_count);
    WIRE(wire, answer->maximum_count);
    WIRE_ARRAY(wire, answer->maxima, answer->maximum_count);
    wire_census(wire, &answer->census);
}

const MessageKind ANSWER = {"answer", wire_answer};

SumPlaces sum_places(const ShardRequest *request) {
    int64_t parameters = request->parameters;
    SumPlaces at = {.loss = 0, .curvature = 1, .gradient = 2};
    at.first_moment = at.gradient + parameters;
    at.second_moment = at.first_moment + request->first_moment * parameters;
    at.hessian = at.second_moment + request->second_moment * parameters;
    at.gram = at.hessian + (request->task == TASK_SUM ? packed_size(request->block.count) : 0);
    at.end = at.gram + packed_size(request->gram.count);
    return at;
}

odds_status answer_open(Job *job, const ShardRequest *request, Answer *answer) {
    *answer = (Answer){0};
    switch (request->task) {
    case TASK_CENSUS: answer->census.column_count = request->column_count; break;
    case TASK_MARGINS: answer->maximum_count = MARGIN_COUNT; break;
    case TASK_SCORES:
        if (request->classes.count)
            class_histogram_size(request, &answer->sum_count, &answer->maximum_count);
        else histogram_size(request, &answer->sum_count, &answer->maximum_count);
        break;
    default: answer->sum_count = sum_places(request).end;
    }
    answer->sums = NEW(&job->scratch, double, answer->sum_count);
    answer->maxima = NEW(&job->scratch, double, answer->maximum_count);
    answer->census.columns = NEW(&job->scratch, ColumnCensus, answer->census.column_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t k = 0; k < answer->maximum_count; k++) answer->maxima[k] = -INFINITY;
    return ODDS_OK;
}

void answer_add(Answer *total, const Answer *part) {
    if (!total->rows) total->first_row = part->first_row;
    total->rows += part->rows;
    for (int64_t k = 0; k < total->sum_count; k++) total->sums[k] += part->sums[k];
    for (int64_t k = 0; k < total->maximum_count; k++)
        total->maxima[k] = fmax(total->maxima[k], part->maxima[k]);
}

/* A shard without rows may share its number with the next, and comes before it. */
static int by_first_row(const void *left, const void *right) {
    const Answer *a = left, *b = right;
    if (a->first_row != b->first_row) return a->first_row > b->first_row ? 1 : -1;
    return (a->rows > b->rows) - (a->rows < b->rows);
}

static odds_status check_neighbours(Job *job, const Answer *before, const Answer *after) {
    if (before->request != after->request)
        return FAIL(job, ODDS_BAD_USAGE, "the answers are to different requests");
    if (before->first_row != after->first_row || !before->rows) return ODDS_OK;
    return FAIL(job, ODDS_BAD_USAGE,
                "two answers are from the rows that start at %lld; give each shard rows of its "
                "own, and count it once",
                (long long)after->first_row);
}

odds_status answers_merge(Job *job, Span joined, Answer *total) {
    Answer *parts = NULL;
    int64_t count = 0;
    do {
        parts = arena_grow(&job->scratch, parts, count, sizeof *parts);
        CHECK_MEMORY(job, &job->scratch);
        parts[count] = (Answer){0};
        TRY(message_unpack(job, &ANSWER, &joined, &parts[count++]));
    } while (joined.length);
    qsort(parts, (size_t)count, sizeof *parts, by_first_row);

    Census *censuses = NEW(&job->scratch, Census, count);
    CHECK_MEMORY(job, &job->scratch);
    *total = parts[0];
    censuses[0] = parts[0].census;
    for (const Answer *part = parts + 1; part < parts + count; part++) {
        TRY(check_neighbours(job, part - 1, part));
        answer_add(total, part);
        censuses[part - parts] = part->census;
    }
    return census_merge(job, censuses, count, &total->census);
}
