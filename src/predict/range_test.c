#include "predict/range_test.h"

#include <math.h>

/* How far each fence stands from the range, in lengths of the range. */
static const double MARGINS[FENCES] = {0.5, 2, 15, 300};
enum { NEAR_FENCES = 2 };

/* A tail that ends this many deviations from the mean is light. The far fences of a heavier one
 * stand as many times further out. */
static const double LIGHT_TAIL = 3, UNKNOWN_HEAVINESS = 10;

/* Any of these is too many: a `share` of the numbers past a fence, if so many would leave the range
 * with no more than this `chance`. */
static const struct {
    int fence;
    double share, chance;
} ALARMS[] = {{0, 0.05, 1e-6}, {1, 0.005, 1e-6}, {1, 0.25, 0.01}, {2, 0, 0.5}, {3, 0, 1}};

static const double CHANCE_OF_SHRINKING = 1e-6;

enum { FEWEST_TRAINING_ROWS = 10 }; /* weights may sum to less than the rows that they stand for */

RangeTest range_test_new(const odds_model *model, const Input *input, int32_t term) {
    const Terms *terms = &model->terms;
    double low = input->range.low, high = input->range.high, length = high - low;
    bool has_moments = term != NONE && terms->mean && terms->deviation;
    RangeTest test = {.training_count = fmax(model->training.rows * (1 - input->missing_share),
                                             FEWEST_TRAINING_ROWS),
                      .peak = fmax(-low, high),
                      .mean = has_moments ? terms->mean[term] : NAN,
                      .deviation = has_moments ? terms->deviation[term] : NAN,
                      .low = INFINITY,
                      .high = -INFINITY};
    double tail = fmax(high - test.mean, test.mean - low) / test.deviation;
    double heaviness = isfinite(tail) ? fmax(tail / LIGHT_TAIL, 1) : UNKNOWN_HEAVINESS;
    for (int k = 0; k < FENCES; k++) {
        double margin = MARGINS[k] * (k < NEAR_FENCES ? 1 : heaviness);
        if (k < NEAR_FENCES && input->range.zero_or_one) margin = MARGINS[0];
        test.below[k] = low - margin * length;
        test.above[k] = high + margin * length;
    }

    /* A range that keeps clear of 0 can be left by a ratio too, which is no great distance. */
    for (int k = 0; k < NEAR_FENCES; k++) {
        double ratio = 1 + 2 * MARGINS[k], clearance = k * length / 50;
        if (low > clearance) test.below[k] = fmax(test.below[k], low / ratio);
        if (high < -clearance) test.above[k] = fmin(test.above[k], high / ratio);
    }
    return test;
}

/* If `own` numbers and `others` come from one distribution, the k largest are all among the first
 * with the chance Π (own - i) / (own + others - i), whatever that distribution is. */
static bool leads_by_more_than_chance(double k, double own, double others, double level) {
    double chance = 1;
    for (int64_t i = 0; (double)i + 1 <= fmin(k, own) && chance > level; i++)
        chance *= (own - (double)i) / (own + others - (double)i);
    return k >= 1 && chance <= level;
}

bool range_test_is_outside(const RangeTest *test) {
    for (size_t k = 0; k < sizeof ALARMS / sizeof *ALARMS; k++) {
        double past = test->past[ALARMS[k].fence];
        if (past >= ALARMS[k].share * test->count &&
            leads_by_more_than_chance(past, test->count, test->training_count, ALARMS[k].chance))
            return true;
    }
    return false;
}

/* The least share of training's numbers that are larger than all the new ones, by Cantelli's
 * inequality or by the mean square; 0 unless those are much smaller. Numbers that are all alike
 * are rather a group that was picked by this column. */
static double share_left_behind(const RangeTest *test) {
    double t = fmax(-test->low, test->high) / test->peak, mean = fabs(test->mean) / test->peak;
    double variance = pow(test->deviation / test->peak, 2), square = mean * mean + variance;
    if (!(t <= 0.1 && t * t <= square / 25)) return 0;
    double gap = fmax(mean - t, 0);
    return fmax(gap * gap / (gap * gap + variance), (square - t * t) / (1 - t * t));
}

bool range_test_is_shrunk(const RangeTest *test) {
    return test->low < test->high &&
           leads_by_more_than_chance(share_left_behind(test) * test->training_count,
                                     test->training_count, test->count, CHANCE_OF_SHRINKING);
}

bool range_test_is_suspect(const RangeTest *test) {
    return test->past[0] > 0 || (test->low < test->high && share_left_behind(test) > 0);
}
