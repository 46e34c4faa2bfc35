#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/spool.h"

/* Loops follow each other closely, and waking a sleeping thread costs more than a short spin. */
enum { SPINS_BEFORE_SLEEP = 200 };

typedef struct {
    Pool *pool;
    pthread_t thread;
    int number;
} Helper;

struct Pool {
    Job *job;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_llong loops_begun;   /* a helper joins each new loop */
    atomic_llong helpers_ended; /* over all loops */

    Task task; /* NULL tells the helpers to leave */
    void *context;
    int64_t count;
    atomic_llong next;

    int helper_count;
    Helper helpers[];
};

int usable_cores(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    return cores < 1 ? 1 : cores > MAX_THREADS ? MAX_THREADS : (int)cores;
}

bool job_interrupted(Job *job, int worker) {
    if (worker == 0) return job_poll(job, false) != ODDS_OK;
    spool_shed(job);
    return job->cancelled;
}

static void wait_until(Pool *pool, const atomic_llong *counter, int64_t value) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (*counter >= value) return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    while (*counter < value) pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void advance(Pool *pool, atomic_llong *counter) {
    pthread_mutex_lock(&pool->lock);
    ++*counter;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void take_tasks(Pool *pool, int worker) {
    while (worker < pool->job->threads && !job_interrupted(pool->job, worker)) {
        int64_t index = pool->next++;
        if (index >= pool->count) return;
        pool->task(pool->context, index, worker);
    }
}

static void *help(void *argument) {
    const Helper *helper = argument;
    Pool *pool = helper->pool;
    for (int64_t loop = 1;; loop++) {
        wait_until(pool, &pool->loops_begun, loop);
        if (!pool->task) return NULL;
        take_tasks(pool, helper->number);
        advance(pool, &pool->helpers_ended);
    }
}

static Pool *pool_start(Job *job) {
    Pool *pool = calloc(1, sizeof *pool + (size_t)job->threads * sizeof(Helper));
    if (!pool) return NULL;
    pool->job = job;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);

    /* Helpers inherit a full signal mask, so the program's handlers run on its own threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool->helper_count < job->threads - 1) {
        Helper *helper = &pool->helpers[pool->helper_count];
        *helper = (Helper){.pool = pool, .number = pool->helper_count + 1};
        if (pthread_create(&helper->thread, NULL, help, helper) != 0) break;
        pool->helper_count++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pool;
}

void pool_stop(Pool *pool) {
    if (!pool) return;
    pool->task = NULL;
    advance(pool, &pool->loops_begun);
    for (int i = 0; i < pool->helper_count; i++) pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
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
        advance(pool, &pool->loops_begun);
        take_tasks(pool, 0);
        wait_until(pool, &pool->helpers_ended, pool->loops_begun * pool->helper_count);
    } else {
        for (int64_t i = 0; i < count && !job_interrupted(job, 0); i++) task(context, i, 0);
    }
    return job_poll(job, false);
}
