/* The command monitor: new rows against those of training, from the model alone. */
#ifndef ODDS_MONITOR_MONITOR_H
#define ODDS_MONITOR_MONITOR_H

#include "measure/measure.h"
#include "monitor/stability.h"
#include "table/table.h"

/* Of all the rows, or of one period. */
typedef struct {
    const char *group;
    double rows;
    Stability score; /* its index is NaN where the model has no one score */
    Stability *columns;
    int64_t column_count;
    Evaluation evaluation; /* its method is NULL without outcomes */
} Watched;

/* Text and lists are in job->kept. */
typedef struct {
    const odds_model *model;
    const char *by, *time;
    double max_psi; /* 0 when not given */
    Layout input;
    Watched all, *periods;
    int64_t period_count;
} Monitoring;

odds_status monitor(Job *job, const Options *options, const odds_model *model,
                    const odds_data *data, Monitoring *monitoring);

#endif
