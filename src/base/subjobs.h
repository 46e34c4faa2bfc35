/* Whole pieces of work, such as a fit to a resample, side by side. */
#ifndef ODDS_BASE_SUBJOBS_H
#define ODDS_BASE_SUBJOBS_H

#include "base/job.h"

/* It writes its findings into `context`. Nothing in the job's arenas outlasts it. */
typedef odds_status (*Subjob)(Job *job, void *context, int64_t index);

/* Runs 0 to count - 1, and shows their progress as `stage`. Each has a thread and a job of its own
 * if they are `small`; else they take turns with all the threads. Their notices, and the first
 * error, become the job's in order. */
odds_status run_subjobs(Job *job, const char *stage, int64_t count, bool small, Subjob subjob,
                        void *context);

#endif
