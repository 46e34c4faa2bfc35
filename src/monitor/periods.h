/* Numbers the values of the option "by", or the periods of "time", as batches bring them. */
#ifndef ODDS_MONITOR_PERIODS_H
#define ODDS_MONITOR_PERIODS_H

#include "base/dictionary.h"
#include "table/categories.h"

/* It starts zeroed but for the first three members. dictionary_free ends `names`. */
typedef struct {
    const char *option;
    Period length;
    bool asked; /* the option "period" was given */
    bool has_dates, has_day_counts;
    Dictionary names;
} Periods;

/* For a column that was read as text. The array is in job->scratch. */
odds_status periods_of_rows(Job *job, Periods *periods, const Table *table, int32_t index,
                            const int32_t **of_row);

/* Their numbers, in the order of their names; in job->scratch. */
odds_status periods_in_order(Job *job, const Periods *periods, int32_t **order);

#endif
