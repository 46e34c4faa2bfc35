#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

#include "platform/platform.h"

/* Loops follow each other closely, and waking a sleeping thread costs more than a short spin. */
enum { SPINS_BEFORE_SLEEP = 200 };

/* The usual stack takes 8 MB of addresses, of which a task uses some kilobytes. */
enum { SMALL_STACK = 1 << 20 };

struct Team {
    TeamWork work;
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_int numbered;
    cpu_set_t allowed;
    bool started_apart;
    int count;
    pthread_t threads[];
};

static void *run(void *argument) {
    Team *team = argument;
    if (team->started_apart) (void)sched_setaffinity(0, sizeof team->allowed, &team->allowed);
    team->work(team, team->context, ++team->numbered);
    return NULL;
}

/* A new thread may be left on its parent's core for some milliseconds, which is all of a small fit.
 */
static void start_apart(Team *team, pthread_attr_t *attributes) {
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof team->allowed, &team->allowed) ||
        sched_setaffinity(0, sizeof team->allowed, &team->allowed)) /* a sandbox may forbid it */
        return;
    cpu_set_t others = team->allowed;
    CPU_CLR((size_t)own, &others);
    team->started_apart =
        CPU_COUNT(&others) && !pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

Team *team_start(int *count, TeamWork work, void *context) {
    Team *team = calloc(1, sizeof *team + (size_t)*count * sizeof *team->threads);
    if (!team) return NULL;
    team->work = work;
    team->context = context;
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->changed, NULL);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (addresses_are_limited()) pthread_attr_setstacksize(&attributes, SMALL_STACK);
    start_apart(team, &attributes);

    /* The threads inherit a full signal mask, so the program's handlers run on its own threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (team->count < *count &&
           !pthread_create(&team->threads[team->count], &attributes, run, team))
        team->count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    *count = team->count;
    return team;
}

void team_join(Team *team) {
    for (int i = 0; i < team->count; i++) pthread_join(team->threads[i], NULL);
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->lock);
    free(team);
}

void team_advance(Team *team, atomic_llong *counter) {
    pthread_mutex_lock(&team->lock);
    ++*counter;
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

void team_await(Team *team, const atomic_llong *counter, int64_t value) {
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (*counter >= value) return;
        sched_yield();
    }
    pthread_mutex_lock(&team->lock);
    while (*counter < value) pthread_cond_wait(&team->changed, &team->lock);
    pthread_mutex_unlock(&team->lock);
}
