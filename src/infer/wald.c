/* Wald tests, and the degrees of freedom that they and the intervals have. */
#include <math.h>

#include "base/distribution.h"
#include "infer/infer.h"
#include "linalg/cholesky.h"

static const double LEAST_PIVOT = 1e-11;

/* Those that the imputations leave, held to what the complete rows would have (Barnard and Rubin
 * 1999). `share` of the variance lies between imputations. */
static double pooled_degrees(double of_imputations, double complete, double share) {
    return 1 / (1 / of_imputations + (complete + 3) / ((complete + 1) * complete * (1 - share)));
}

Freedom contrast_freedom(const Covariance *covariance, Contrast contrast) {
    if (!covariance->between) return (Freedom){covariance->degrees, NAN};
    double share =
        contrast_variance(covariance->between, contrast) / contrast_variance(covariance, contrast);
    double degrees =
        pooled_degrees((covariance->imputations - 1) / (share * share), covariance->degrees, share);
    return (Freedom){degrees, share + (1 - share) * 2 / (degrees + 3)};
}

static double cell_of(const Covariance *covariance, int32_t a, int32_t b) {
    return covariance
               ? matrix_at(&covariance->matrix, covariance->position[a], covariance->position[b])
               : 0;
}

/* The statistic D1 of Li, Raghunathan and Rubin (1991): that of the variance within imputations,
 * over 1 + r for the mean relative rise r that lies between them. */
static Test pooled_test(const Covariance *covariance, const Matrix *within,
                        const int32_t *parameters, double *work, Test test) {
    double rise = 0, t = test.df * (covariance->imputations - 1);
    for (int j = 0; j < within->size; j++) {
        for (int k = 0; k < within->size; k++)
            work[k] = cell_of(covariance->between, parameters[j], parameters[k]);
        cholesky_solve(within, work);
        rise += work[j] / test.df;
    }
    double degrees = t > 4 && test.df > 1 ? 4 + (t - 4) * pow(1 + (1 - 2 / t) / rise, 2)
                                          : t * (1 + 1 / test.df) * pow(1 + 1 / rise, 2) / 2;
    test.statistic /= 1 + rise;
    test.p_value = fisher_tail(
        test.statistic, test.df,
        fmax(floor(pooled_degrees(degrees, covariance->degrees, rise / (1 + rise))), 1));
    return test;
}

odds_status wald_test(Job *job, const Covariance *covariance, const double *theta,
                      const int32_t *parameters, int32_t count, Test *test) {
    Arena *arena = &job->scratch, mark = *arena;
    Matrix part = matrix_new(arena, count);
    double *solved = NEW(arena, double, count), *pivots = NEW(arena, double, count);
    CHECK_MEMORY(job, arena);
    for (int j = 0; j < count; j++) {
        solved[j] = theta[parameters[j]];
        for (int k = 0; k <= j; k++)
            matrix_row(&part, j)[k] = cell_of(covariance, parameters[j], parameters[k]) -
                                      cell_of(covariance->between, parameters[j], parameters[k]);
    }
    TRY(cholesky_factor(job, &part, LEAST_PIVOT, pivots));
    cholesky_solve(&part, solved);
    *test = (Test){0, count, NAN};
    for (int j = 0; j < count; j++)
        test->statistic += pivots[j] > 0 ? solved[j] * theta[parameters[j]] : (double)NAN;
    if (count && covariance->between)
        *test = pooled_test(covariance, &part, parameters, solved, *test);
    else if (count) test->p_value = fisher_tail(test->statistic, count, covariance->degrees);
    arena_release(arena, mark);
    return ODDS_OK;
}
