#include "base/job.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/options.h"
#include "base/parallel.h"
#include "base/spool.h"
#include "base/text.h"

static const double SECONDS_BETWEEN_REPORTS = 0.05;

void job_begin(Job *job, const Options *options) {
    *job = (Job){.options = options ? options : options_default(), .stage = "starting", .done = -1};
    job->threads = job->options->threads ? (int)job->options->threads : usable_cores();
}

odds_status job_end(Job *job, odds_status status, odds_error *error) {
    if (status == ODDS_NO_MEMORY && job->spool.problem)
        status = spool_refuse(job, job->spool.problem);
    pool_stop(job->pool);
    dictionary_free(&job->noticed);
    arena_free(&job->scratch);
    arena_free(&job->kept);
    if (error) *error = status == ODDS_OK ? (odds_error){0} : job->error;
    return status;
}

void error_set(odds_error *error, odds_status status, const char *format, ...) {
    if (!error) return;
    char message[sizeof error->message]; /* an argument may be the message that is replaced */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->status = status;
    text_printable(message, strlen(message), error->message, sizeof error->message);
}

odds_status job_notice(Job *job, const char *code, const char *column, const char *format, ...) {
    const char *key = arena_format(&job->kept, "%s %s", code, column ? column : "");
    int32_t index = key ? dictionary_add(&job->noticed, key, strlen(key)) : -1;
    if (index < 0) return OUT_OF_MEMORY(job);
    if (index < job->notice_count) return ODDS_OK;

    va_list arguments;
    va_start(arguments, format);
    Notice notice = {code, arena_text(&job->kept, column),
                     arena_vformat(&job->kept, format, arguments)};
    va_end(arguments);
    job->notices = arena_grow(&job->kept, job->notices, job->notice_count, sizeof notice);
    CHECK_MEMORY(job, &job->kept);
    job->notices[job->notice_count++] = notice;
    return ODDS_OK;
}

void job_stage(Job *job, const char *stage, double done) {
    job->stage = stage;
    job->done = done;
}

odds_status job_poll(Job *job, bool now) {
    const Options *options = job->options;
    spool_shed(job);
    if (options->progress && !job->cancelled) {
        struct timespec time;
        clock_gettime(CLOCK_MONOTONIC, &time);
        double seconds = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
        if (now || seconds >= job->next_report) {
            job->next_report = seconds + SECONDS_BETWEEN_REPORTS;
            if (options->progress(options->progress_context, job->stage, job->done))
                job->cancelled = true;
        }
    }
    return job->cancelled ? FAIL(job, ODDS_CANCELLED, "cancelled") : ODDS_OK;
}
