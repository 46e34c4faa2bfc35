/* What some shards say to one request. Answers merge in the order of their rows, however they
 * arrive. */
#ifndef ODDS_SHARDS_ANSWER_H
#define ODDS_SHARDS_ANSWER_H

#include "shards/census.h"
#include "shards/request.h"

typedef struct {
    uint64_t request; /* its checksum */
    int64_t first_row, rows;

    double *sums, *maxima; /* which merge as they are named */
    int64_t sum_count, maximum_count;
    Census census;
} Answer;

extern const MessageKind ANSWER;

/* The answer of no rows to a request, in job->scratch. */
odds_status answer_open(Job *job, const ShardRequest *request, Answer *answer);

/* Merges all but the census. */
void answer_add(Answer *total, const Answer *part);

/* Merges one or more answers, joined end to end, into job->scratch. */
odds_status answers_merge(Job *job, Span joined, Answer *total);

/* Where the parts of TASK_SUM and TASK_LEVERAGES lie among the sums; one not asked for is empty. */
typedef struct {
    int64_t loss, curvature, gradient, first_moment, second_moment, hessian, gram, end;
} SumPlaces;

SumPlaces sum_places(const ShardRequest *request);

/* The maxima of TASK_MARGINS. A least value travels negated. */
enum { NEGATED_LOWEST, MOST_RAISED, NEGATED_LEAST_RAISED, MARGIN_COUNT };

#endif
