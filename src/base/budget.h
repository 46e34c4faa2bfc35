/* The memory that a fit may use, and whether a table that it reads has room in it. */
#ifndef ODDS_BASE_BUDGET_H
#define ODDS_BASE_BUDGET_H

#include "base/job.h"

/* Holds the tables that the job reads from files to the option "memory". Beside each of their rows
 * the job will keep `row_bytes`, which cannot be spooled. */
void budget_begin(Job *job, int64_t row_bytes);

/* A table that is being read. */
typedef struct {
    const char *name;
    int64_t rows, bytes; /* so far */
    int64_t arrays;      /* that a pass reads side by side */
    int64_t copied;      /* more bytes for each row, which stay in memory */
    int64_t texts;       /* distinct ones, which stay in memory */
    double progress;     /* the share of the file that they came from; negative if unknown */
    bool spooled;
} Footprint;

/* Sets `spooled` once the table belongs in the spool. Fails if it has no room even there. */
odds_status budget_place(Job *job, Footprint *table);

/* No table with more rows passes budget_place. */
int64_t budget_most_rows(const Job *job);

/* Counts a table that is complete. If it is spooled, the job may go on with fewer threads. */
void budget_commit(Job *job, const Footprint *table);

/* The notice "over-budget", if what grows with the terms took the process well past the budget. */
odds_status budget_notice_excess(Job *job);

#endif
