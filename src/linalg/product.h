/* Large matrix products, in blocks that stay in the cache, on the job's threads. */
#ifndef ODDS_LINALG_PRODUCT_H
#define ODDS_LINALG_PRODUCT_H

#include "base/job.h"
#include "kernel/kernel.h"

/* As the kernel's `multiply`, for doubles and without `start`. Blocks of `a` that are all zeros
 * cost next to nothing. If `lower`, only the lower triangle of `c` is sure to be complete. */
odds_status multiply_matrices(Job *job, const Product *product, bool lower);

#endif
