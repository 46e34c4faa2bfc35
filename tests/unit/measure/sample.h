/* Scores for the tests of this folder. */
#ifndef ODDS_TESTS_MEASURE_SAMPLE_H
#define ODDS_TESTS_MEASURE_SAMPLE_H

#include "base/distribution.h"
#include "base/options.h"
#include "check.h"
#include "measure/measure.h"

#define LIST(...) ((const double[]){__VA_ARGS__})
#define LENGTH(array) ((int64_t)(sizeof(array) / sizeof *(array)))
#define SCORES(values, outcomes) (&(Scores){LENGTH(values), values, false, outcomes, NULL})
#define LOGITS(values, outcomes) (&(Scores){LENGTH(values), values, true, outcomes, NULL})
#define assert_undefined(figure) assert_true(isnan(figure))

/* A job whose options a test may change. */
typedef struct {
    Job job; /* first, so that it leads to the options */
    Options options;
} Fixture;

static inline Job *begin(Fixture *fixture) {
    fixture->options = *options_default();
    job_begin(&fixture->job, &fixture->options);
    return &fixture->job;
}

static inline void end(Job *job) {
    job_end(job, ODDS_OK, NULL);
}

static inline double *new_numbers(Job *job, int64_t count) {
    double *numbers = NEW(&job->kept, double, count);
    assert_non_null(numbers);
    return numbers;
}

static inline Evaluation measured(Job *job, const Scores *scores, double threshold) {
    Evaluation evaluation = {0};
    assert_ok(job, measure_scores(job, &((Fixture *)job)->options.measure, scores, threshold, NULL,
                                  &evaluation));
    return evaluation;
}

/* Calibrated logits around `mean`, rounded to multiples of `grain` unless that is 0. */
static inline Scores draw_logits(Job *job, Random *random, int64_t count, double mean,
                                 double grain) {
    double *values = new_numbers(job, count), *outcomes = new_numbers(job, count);
    for (int64_t i = 0; i < count; i++) {
        values[i] = mean + 1.5 * random_normal(random);
        if (grain > 0) values[i] = grain * round(values[i] / grain);
        outcomes[i] = random_uniform(random) < logistic(values[i]);
    }
    return (Scores){count, values, true, outcomes, NULL};
}

#endif
