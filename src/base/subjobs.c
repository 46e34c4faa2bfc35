#include "base/subjobs.h"

#include "base/parallel.h"

/* What a subjob leaves for its parent. */
typedef struct {
    odds_status status;
    odds_error *error;
    Notice *notices;
    int64_t notice_count;
    Arena kept;
} Remains;

typedef struct {
    Job *parent;
    Subjob subjob;
    void *context;
    Remains *remains;
    int64_t count;
    atomic_llong finished;
    atomic_bool failed;
} Subjobs;

typedef struct {
    Job *parent;
    int worker;
} Watch;

static int is_cancelled(void *context, const char *stage, double done) {
    (void)stage, (void)done;
    const Watch *watch = context;
    return job_interrupted(watch->parent, watch->worker);
}

/* They start in order, so all before the first to fail do run. */
static void run_one(void *context, int64_t index, int worker) {
    Subjobs *all = context;
    if (all->failed) return;
    if (worker == 0) all->parent->done = (double)all->finished / (double)all->count;
    RunSpec run = *all->parent->run;
    run.progress = is_cancelled;
    run.progress_context = &(Watch){all->parent, worker};
    Job job = {.run = &run, .reading = all->parent->reading, .threads = 1};
    Remains *remains = &all->remains[index];
    remains->status = all->subjob(&job, all->context, index);
    if (remains->status) {
        remains->error = COPY(&job.kept, odds_error, &job.error, 1);
        all->failed = true;
    }
    if (remains->status || job.notice_count) {
        *remains =
            (Remains){remains->status, remains->error, job.notices, job.notice_count, job.kept};
        job.kept = (Arena){0};
    }
    job_end(&job, ODDS_OK, NULL);
    all->finished++;
}

static odds_status inherit(Job *job, const Remains *remains) {
    if (remains->status && !remains->error) return OUT_OF_MEMORY(job);
    if (remains->status) job->error = *remains->error;
    TRY(remains->status);
    for (int64_t k = 0; k < remains->notice_count; k++)
        TRY(job_copy_notice(job, &remains->notices[k]));
    return ODDS_OK;
}

static odds_status side_by_side(Subjobs *all) {
    Job *job = all->parent;
    all->remains = NEW(&job->scratch, Remains, all->count);
    CHECK_MEMORY(job, &job->scratch);
    odds_status status = parallel_for(job, all->count, run_one, all);
    for (int64_t k = 0; k < all->count; k++) {
        if (!status) status = inherit(job, &all->remains[k]);
        arena_free(&all->remains[k].kept);
    }
    return status;
}

static odds_status in_turn(const Subjobs *all) {
    Job *job = all->parent;
    for (int64_t k = 0; k < all->count; k++) {
        Arena mark = job->scratch;
        job->done = (double)k / (double)all->count;
        TRY(all->subjob(job, all->context, k));
        arena_release(&job->scratch, mark);
    }
    return ODDS_OK;
}

odds_status run_subjobs(Job *job, const char *stage, int64_t count, bool small, Subjob subjob,
                        void *context) {
    Subjobs all = {job, subjob, context, .count = count};
    job_stage(job, stage, 0);
    bool held = job->holds_stage;
    job->holds_stage = true;
    bool roomy = !job->spool.mappings && !job->run->memory;
    odds_status status = small && roomy && count > 1 ? side_by_side(&all) : in_turn(&all);
    job->holds_stage = held;
    return status;
}
