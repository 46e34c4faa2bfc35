/* One imputation by chained equations (van Buuren and Groothuis-Oudshoorn 2011). */
#ifndef ODDS_IMPUTE_CHAINED_H
#define ODDS_IMPUTE_CHAINED_H

#include "frame/frame.h"

/* A copy of the frame's table, in job->scratch, in which no feature has a missing value. It is
 * learnt from the rows that have a weight, their outcomes too, and is of use for those alone. */
odds_status impute_table(Job *job, const ModelFrame *frame, const double *weights, uint64_t seed,
                         Table **completed);

#endif
