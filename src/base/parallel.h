/* A parallel for-loop on threads that live for one job, so a later fork() finds none. */
#ifndef ODDS_BASE_PARALLEL_H
#define ODDS_BASE_PARALLEL_H

#include "base/job.h"

enum { MAX_THREADS = 256 };

/* `worker` is below job->threads and names the thread, for its private scratch. A task must not
 * touch the job, other than through job_interrupted. */
typedef void (*Task)(void *context, int64_t index, int worker);

/* Runs tasks 0 to count - 1, started in that order. Fails only when cancelled, with tasks left
 * undone. Where a thread cannot be started, the others do its share. */
odds_status parallel_for(Job *job, int64_t count, Task task, void *context);

/* The same for tasks that read so many cells in all: a few are not worth starting a thread for. */
static inline odds_status parallel_over_cells(Job *job, double cells, int64_t count, Task task,
                                              void *context) {
    if (cells >= 1 << 15) return parallel_for(job, count, task, context);
    for (int64_t index = 0; index < count; index++) task(context, index, 0);
    return ODDS_OK;
}

/* For a long task to call now and then: true when it should give up. */
bool job_interrupted(Job *job, int worker);

void pool_stop(Pool *pool);

#endif
