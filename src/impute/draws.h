/* Draws of one column's missing values, given all the other columns. */
#ifndef ODDS_IMPUTE_DRAWS_H
#define ODDS_IMPUTE_DRAWS_H

#include "base/random.h"
#include "design/design.h"

typedef struct {
    Observations rows;    /* a row has the weight 1 if it counts and has the value, else 0 */
    const Encoding *plan; /* every column, with an effect each */
    int32_t input;
    const int32_t *wanted; /* by row: 1 if it counts and lacks the value, else 0 */
    Random *random;
} Draw;

/* Predictive mean matching: each gets the value of one of the five rows nearest in prediction. */
odds_status draw_numbers(Job *job, const Draw *draw, double *values);

/* From a multinomial fit. `start` has a place for each of its parameters, and is zeros at first. */
odds_status draw_levels(Job *job, const Draw *draw, double *start, int32_t *codes);

#endif
