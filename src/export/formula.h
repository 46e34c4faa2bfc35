/* A model's score as a plain sum: the one description that every target but the scorecard is
 * written from. Its order is that of model/score.h. */
#ifndef ODDS_EXPORT_FORMULA_H
#define ODDS_EXPORT_FORMULA_H

#include "effect/summand.h"
#include "model/model.h"

/* A text that targets match byte for byte, and the level that `predict` takes it for. */
typedef struct {
    const char *text;
    int32_t level;
} Match;

/* A number that `predict` takes for a level, however it is spelt. */
typedef struct {
    double value; /* first, for compare_numbers */
    int32_t level;
} NumberMatch;

typedef struct {
    Match *items; /* sorted bytewise; the first is "", the missing value */
    int32_t count;
    NumberMatch *numbers; /* rising */
    int32_t number_count;
} Matches;

/* Its arrays are in job->scratch. */
typedef struct {
    const odds_model *model;
    double intercept, threshold;
    Summand *summands; /* without those that are 0 in every row */
    int64_t count;
    bool *used;       /* by input: some summand reads it */
    Matches *matches; /* by input, for text that is used */
} Formula;

odds_status formula_make(Job *job, const odds_model *model, const ThresholdRule *threshold,
                         Formula *formula);

static inline const Input *formula_input(const Formula *formula, int32_t input) {
    return &formula->model->encoding.inputs[input];
}

/* What a missing number becomes; NaN where the row then has no score. */
double formula_fill(const Formula *formula, int32_t input);

/* The length of a summand's table along key `which`: its bins; or its levels and one more for every
 * other text; or 1, past the summand's keys. */
int32_t summand_extent(const Summand *summand, int which);

double summand_weight(const Summand *summand, int32_t first, int32_t second);

#endif
