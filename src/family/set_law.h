/* Which rows of a matched set are its cases, given how many are: each choice has a chance in
 * proportion to e to the sum of its scores. */
#ifndef ODDS_FAMILY_SET_LAW_H
#define ODDS_FAMILY_SET_LAW_H

#include "base/groups.h"

/* It describes the rarer side of the set, which may be the controls. */
typedef struct {
    int64_t size, chosen;
    bool of_controls;
    double *z, *y; /* by row: the scores, and 1 for a chosen one */
    double *p;     /* the chance of being chosen */
    double *tilted;
    double *before,
        *after; /* the chances of each count, among the rows up to one and from one on */
    double total;
} SetLaw;

/* The sets to come, and NULL `outcomes` for one case in each. */
typedef struct {
    GroupedRows sets;
    const double *outcomes;
} CaseSets;

typedef struct {
    int64_t size, chosen;
} LargestSet;

/* With room for any of the sets, in job->scratch. It refuses one that is too large. */
odds_status set_law_open(Job *job, CaseSets all, SetLaw *law, LargestSet *largest);

/* Takes up a set that has rows, at scores that are by row of the table. Returns its loss. */
double set_law_solve(SetLaw *law, CaseSets all, int32_t set, const double *z);

/* The covariance of the sum of x over the chosen rows is Σ x·uᵀ + u·xᵀ. This centres the set's rows
 * of `x` and fills those of `u`, which are `stride` apart. `moments` has room for one more such row
 * than are chosen. */
void set_law_covariance(const SetLaw *law, int width, int64_t stride, double *x, double *u,
                        double *moments);

#endif
