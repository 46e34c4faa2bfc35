/* A model's score as a plain sum: the one description that every target but the scorecard is
 * written from. Its order is that of model/score.h. */
#ifndef ODDS_EXPORT_FORMULA_H
#define ODDS_EXPORT_FORMULA_H

#include "model/model.h"

/* A cubic term of a spline. With u = min(x, last) and c(k) = max((u - k) / range, 0)³ it is
 * (c(knot) - c(penultimate) · (last - knot) / (last - penultimate)) · range + slope · (x - u). */
typedef struct {
    double knot, penultimate, last, range, slope;
} Curve;

/* A number that is worked out from one input. All but FACTOR_MISSING start from the filled cell. */
typedef struct {
    enum { FACTOR_NUMBER, FACTOR_MISSING, FACTOR_LOG, FACTOR_CURVE } kind;
    int32_t input;
    Curve curve;
} Factor;

/* A weight times the product of some factors. The row's levels or bins, its keys, pick the weight
 * from a table. There are at most two keys and factors in all. */
typedef struct {
    const Effect *keys[2];
    Factor factors[2];
    int key_count, factor_count;
    const double *weights;
    int32_t strides[2];
} Summand;

/* A text that targets match byte for byte, and the level that `predict` takes it for. */
typedef struct {
    const char *text;
    int32_t level;
} Match;

/* Sorted bytewise. The first is "", the missing value. */
typedef struct {
    Match *items;
    int32_t count;
} Matches;

/* Its arrays are in job->scratch. */
typedef struct {
    const odds_model *model;
    double intercept, threshold;
    Summand *summands; /* without those that are 0 in every row */
    int64_t count;
    bool *used;       /* by input: some summand reads it */
    Matches *matches; /* by input, for text that is used */
    const MissingList *missing;
} Formula;

odds_status formula_make(Job *job, const odds_model *model, Formula *formula);

static inline const Input *formula_input(const Formula *formula, int32_t input) {
    return &formula->model->encoding.inputs[input];
}

/* What a missing number becomes; NaN where the row then has no score. */
double formula_fill(const Formula *formula, int32_t input);

/* The places along key `which` of a summand's table: one for each bin; or one for each level and a
 * last for every other text; or one, past the summand's keys. */
int32_t summand_places(const Summand *summand, int which);

double summand_weight(const Summand *summand, int32_t first_place, int32_t second_place);

#endif
