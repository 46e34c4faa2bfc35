/* Whether some numbers of an input could be more of those that training saw. */
#ifndef ODDS_PREDICT_RANGE_TEST_H
#define ODDS_PREDICT_RANGE_TEST_H

#include "model/model.h"

/* Pairs of fences round the training range, each outside the last. The further out a fence, the
 * fewer numbers need to lie past it. */
enum { FENCES = 4 };

typedef struct {
    double below[FENCES], above[FENCES];
    double training_count;  /* of filled cells */
    double peak;            /* their largest magnitude */
    double mean, deviation; /* NaN where the model has no term that is the number itself */

    /* Of the new numbers. */
    double count, low, high;
    double past[FENCES];
} RangeTest;

/* `term` is the one that is the input's number, or NONE. Its range has two ends. */
RangeTest range_test_new(const odds_model *model, const Input *input, int32_t term);

/* Adds `times` cells of x. NaN is a missing value. */
static inline void range_test_add(RangeTest *test, double x, double times) {
    if (x != x) return;
    test->count += times;
    test->low = x < test->low ? x : test->low;
    test->high = x > test->high ? x : test->high;
    for (int k = 0; k < FENCES && (x < test->below[k] || x > test->above[k]); k++)
        test->past[k] += times;
}

/* Too many numbers lie past some fence. */
bool range_test_is_outside(const RangeTest *test);

/* All are far nearer to 0 than most of training's, as after a change to a larger unit. */
bool range_test_is_shrunk(const RangeTest *test);

/* Either might hold of all the rows, of which these are a sample. */
bool range_test_is_suspect(const RangeTest *test);

#endif
