/* What some rows say of each term, and the standardisation that follows from it. Nothing is copied
 * to scale it: a solver's term j is (x - shift[j]) / unit[j], by a change of variables. */
#ifndef ODDS_DESIGN_STATISTICS_H
#define ODDS_DESIGN_STATISTICS_H

#include "base/rows.h"

typedef struct TermStatistics {
    int32_t count;
    bool has_intercept;
    int64_t rows;               /* of positive weight */
    double weight, outcome_sum; /* Σ sᵢ and Σ sᵢ·yᵢ, without class weights */

    /* By term, in the user's units. */
    double *unit, *shift, *mean, *deviation;
    double *outcome_sums; /* Σ sᵢ·yᵢ·xᵢⱼ, for indicators */
    double *low, *high;   /* NaN for a coded term, and for the sparse ones of a wide design */
    bool *indicator;

    Predictors scaled; /* in the solver's */
} TermStatistics;

/* With the intercept described, and room for the others. */
TermStatistics statistics_new(Arena *arena, int32_t count, bool has_intercept);

/* `extent` is at least max |x - mean|. A term that is `zero_or_one` keeps its unit. Whether it is
 * dense must be set by now. */
void statistics_describe(TermStatistics *terms, int32_t term, double mean, double deviation,
                         double extent, bool zero_or_one);

/* Between the θ of one score and its coefficients in the user's units. */
void statistics_to_user(const TermStatistics *terms, const double *theta, double *coefficients);
void statistics_from_user(const TermStatistics *terms, const double *coefficients, double *theta);

#endif
