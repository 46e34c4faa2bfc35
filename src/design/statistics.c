#include "design/statistics.h"

#include <math.h>

/* A mean this many deviations from 0 would cost the scores as many digits, and is subtracted. */
static const double FAR_MEAN = 1e3;

TermStatistics statistics_new(Arena *arena, int32_t count, bool has_intercept) {
    TermStatistics terms = {count, has_intercept, .indicator = NEW(arena, bool, count),
                            .scaled.dense = NEW(arena, bool, count)};
    double **arrays[] = {&terms.unit,         &terms.shift,        &terms.mean,
                         &terms.deviation,    &terms.outcome_sums, &terms.low,
                         &terms.high,         &terms.scaled.mean,  &terms.scaled.variance,
                         &terms.scaled.extent};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        *arrays[k] = NEW(arena, double, count);
    if (arena->failed) return terms;
    for (int32_t j = 0; j < count; j++) {
        terms.unit[j] = 1;
        terms.low[j] = terms.high[j] = NAN;
    }
    terms.mean[0] = terms.scaled.mean[0] = 1;
    return terms;
}

void statistics_describe(TermStatistics *terms, int32_t term, double mean, double deviation,
                         double extent, bool zero_or_one) {
    double unit = zero_or_one || deviation < 1e-300 ? 1 : deviation;
    bool far = terms->scaled.dense[term] && terms->has_intercept && deviation > 0 &&
               fabs(mean) > FAR_MEAN * deviation;
    terms->mean[term] = mean;
    terms->deviation[term] = deviation;
    terms->unit[term] = unit;
    terms->shift[term] = far ? mean : 0;
    terms->scaled.mean[term] = (mean - terms->shift[term]) / unit;
    terms->scaled.variance[term] = deviation / unit * (deviation / unit);
    terms->scaled.extent[term] = extent / unit;
}

void statistics_to_user(const TermStatistics *terms, const double *theta, double *coefficients) {
    coefficients[0] = theta[0];
    for (int32_t j = 1; j < terms->count; j++) {
        coefficients[j] = theta[j] / terms->unit[j];
        coefficients[0] -= coefficients[j] * terms->shift[j];
    }
}

void statistics_from_user(const TermStatistics *terms, const double *coefficients, double *theta) {
    theta[0] = coefficients[0];
    for (int32_t j = 1; j < terms->count; j++) {
        theta[j] = coefficients[j] * terms->unit[j];
        theta[0] += coefficients[j] * terms->shift[j];
    }
}
