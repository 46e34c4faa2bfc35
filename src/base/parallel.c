#include "base/parallel.h"

#include <stdlib.h>

#include "base/spool.h"

struct Pool {
    Job *job;
    Team *helpers;
    int helper_count;
    atomic_llong loops_begun;   /* a helper joins each new loop */
    atomic_llong helpers_ended; /* over all loops */

    Task task; /* NULL tells the helpers to leave */
    void *context;
    int64_t count;
    atomic_llong next;
};

bool job_interrupted(Job *job, int worker) {
    if (worker == 0) return job_poll(job, false) != ODDS_OK;
    spool_shed(job);
    return job->cancelled;
}

static void take_tasks(Pool *pool, int worker) {
    while (worker < pool->job->threads && !job_interrupted(pool->job, worker)) {
        int64_t index = pool->next++;
        if (index >= pool->count) return;
        pool->task(pool->context, index, worker);
    }
}

static void help(Team *helpers, void *context, int number) {
    Pool *pool = context;
    for (int64_t loop = 1;; loop++) {
        team_await(helpers, &pool->loops_begun, loop);
        if (!pool->task) return;
        take_tasks(pool, number);
        team_advance(helpers, &pool->helpers_ended);
    }
}

static Pool *pool_start(Job *job) {
    Pool *pool = malloc(sizeof *pool);
    if (!pool) return NULL;
    *pool = (Pool){.job = job, .helper_count = job->threads - 1};
    pool->helpers = team_start(&pool->helper_count, help, pool);
    if (pool->helpers) return pool;
    free(pool);
    return NULL;
}

void pool_stop(Pool *pool) {
    if (!pool) return;
    pool->task = NULL;
    team_advance(pool->helpers, &pool->loops_begun);
    team_join(pool->helpers);
    free(pool);
}

odds_status parallel_for(Job *job, int64_t count, Task task, void *context) {
    if (count > 1 && job->threads > 1 && !job->pool) job->pool = pool_start(job);
    Pool *pool = job->pool;
    if (count > 1 && pool) {
        pool->task = task;
        pool->context = context;
        pool->count = count;
        pool->next = 0;
        team_advance(pool->helpers, &pool->loops_begun);
        take_tasks(pool, 0);
        team_await(pool->helpers, &pool->helpers_ended, pool->loops_begun * pool->helper_count);
    } else {
        for (int64_t i = 0; i < count && !job_interrupted(job, 0); i++) task(context, i, 0);
    }
    return job_poll(job, false);
}
