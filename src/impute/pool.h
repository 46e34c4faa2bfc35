/* Multiple imputation: fits to several completed tables, pooled by Rubin's (1987) rules. */
#ifndef ODDS_IMPUTE_POOL_H
#define ODDS_IMPUTE_POOL_H

#include "estimate/estimate.h"

/* In place of estimate_solve, for prepared estimates of the same rows, which may differ in the
 * terms that they hold. Each keeps its own encoding, in which a missing number is the mean and a
 * missing level the mean of the others, and so scores a row without its outcome. */
odds_status pool_imputations(Job *job, Backend *backend, Estimate *estimates, int32_t count,
                             double c, int64_t seed);

#endif
