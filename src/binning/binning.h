/* Bins of numbers, and groups of levels, that are learnt from the outcome. docs/scorecards.md has
 * the method. */
#ifndef ODDS_BINNING_BINNING_H
#define ODDS_BINNING_BINNING_H

#include "backend/backend.h"
#include "binning/partition.h"

typedef struct {
    Trend trend;       /* zeroed but for bins */
    double turn;       /* a number in the bin where the trend turns; infinite if it does not */
    bool lines_matter; /* its missing or special values tell the classes apart */
    bool redundant;    /* it had a signal alone, and none beside the others */
} Binned;

/* It lives in job->scratch. */
typedef struct {
    Backend *backend; /* like the one it was learnt from, but for its frame's specs and plan */
    Binned *columns;  /* by column */
} Binning;

/* From these rows alone. A column without signal gets a role, and so is no feature. */
odds_status binning_learn(Job *job, const Backend *backend, Subset rows, Binning *binning);

/* Where the coefficients of a fit to `from` go against a column's trend, joins those bins. If there
 * are any, `to` is the new binning; else its backend is NULL. `shares` are by term. */
odds_status binning_join(Job *job, const Binning *from, const Encoding *encoding,
                         const double *coefficients, const double *shares, Binning *to);

/* Raises `no-signal` for each column that was left out. */
odds_status binning_notices(Job *job, const Binning *binning);

#endif
