/* Rows that belong together: a subject's, a sampling unit's, or a matched set's. */
#ifndef ODDS_BASE_GROUPS_H
#define ODDS_BASE_GROUPS_H

#include "base/job.h"

/* Those of a survey; a survey without any has one. */
typedef struct {
    const int32_t *of_row, *of_unit;
    const double *units; /* by stratum, with those none of whose rows count */
    int32_t count;
    bool units_are_rows;
} Strata;

/* Stands for them where they are set aside, which errs toward wider intervals. */
extern const Strata UNSTRATIFIED;

/* Zeroed, there are none. A row that does not count may have the group -1. */
typedef struct {
    const int32_t *of_row;
    int32_t count;
    bool matched;         /* they are matched sets */
    const Strata *strata; /* or NULL; they are sampling units, and weights are sampling weights */
} Groups;

/* n / (n - 1) for a stratum of n units, which are taken as drawn with replacement. */
static inline double stratum_factor(const Strata *strata, int32_t stratum) {
    double units = strata->units[stratum];
    return units > 1 ? units / (units - 1) : 1;
}

typedef struct {
    double variance, units, degrees;
} Variation;

/* Of a figure, from each group's influence on it: they add up to 0, and a group without rows has
 * NaN. `work` has room for two numbers a stratum. */
Variation groups_variation(Groups groups, const double *influence, double *work);

static inline int64_t strata_count(Groups groups) {
    return groups.strata ? groups.strata->count : 0;
}

/* Group g has the rows from starts[g] up to starts[g + 1], in the table's order. */
typedef struct {
    const int64_t *starts, *rows;
    int32_t count;
} GroupedRows;

/* Of the rows that have a weight, in job->scratch. Without groups, all are in one. */
odds_status group_rows(Job *job, Groups groups, int64_t length, const double *weights,
                       GroupedRows *grouped);

#endif
