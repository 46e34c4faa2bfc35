#include <math.h>

#include "base/parallel.h"
#include "infer/infer.h"
#include "kernel/kernel.h"
#include "linalg/cholesky.h"

typedef struct {
    const Matrix *left, *right;
    Matrix *product;
} Factors;

/* One row of left·rightᵀ. */
static void multiply_row(void *context, int64_t j, int worker) {
    (void)worker;
    const Factors *p = context;
    for (int k = 0; k < p->left->size; k++)
        matrix_row(p->product, (int)j)[k] =
            kernels()->dot(p->left->size, matrix_row(p->left, (int)j), matrix_row(p->right, k));
}

static odds_status make_sandwich(Job *job, Rows *rows, const double *theta, CovarianceKind kind,
                                 Covariance *covariance) {
    int size = covariance->block.count;
    Matrix bread = covariance->matrix, meat = matrix_new(&job->scratch, size);
    Matrix half = matrix_new(&job->scratch, size);
    CHECK_MEMORY(job, &job->scratch);
    double factor = 1;
    if (kind == COVARIANCE_CLUSTERED) {
        TRY(rows->cluster_sandwich(job, rows, theta, covariance->block, &meat,
                                   &covariance->clusters));
        factor = covariance->clusters / (covariance->clusters - 1);
    } else {
        Sums sums = {
            .theta = theta, .hessian = &meat, .block = covariance->block, .sandwich = true};
        TRY(rows->sum(job, rows, &sums));
    }
    for (int j = 0; j < size; j++)
        for (int k = 0; k <= j; k++)
            matrix_row(&meat, k)[j] = matrix_row(&meat, j)[k] = factor * matrix_row(&meat, j)[k];
    TRY(parallel_for(job, size, multiply_row, &(Factors){&bread, &meat, &half}));
    covariance->matrix = meat;
    return parallel_for(job, size, multiply_row, &(Factors){&half, &bread, &meat});
}

odds_status covariance_make(Job *job, const Problem *problem, const Solution *solution,
                            CovarianceKind kind, Covariance *covariance) {
    Block block = solution->curvature->block;
    *covariance = (Covariance){block, matrix_new(&job->scratch, block.count),
                               NEW(&job->scratch, int32_t, problem->rows->parameters), NAN};
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 0; j < problem->rows->parameters; j++) covariance->position[j] = -1;
    for (int k = 0; k < block.count; k++) covariance->position[block.terms[k]] = k;
    TRY(cholesky_invert(job, &solution->curvature->matrix, &covariance->matrix));
    if (kind == COVARIANCE_PLAIN) return ODDS_OK;
    return make_sandwich(job, problem->rows, solution->theta, kind, covariance);
}

double contrast_value(Contrast contrast, const double *theta) {
    double value = 0;
    for (int32_t k = 0; k < contrast.count; k++)
        value += contrast.weights[k] * theta[contrast.terms[k]];
    return value;
}

/* The block's intercept is θ₀ + Σ centreⱼ·θⱼ. */
static double centred_weight(const Covariance *covariance, Contrast contrast, int32_t k) {
    double of_intercept = contrast.terms[0] == 0 ? contrast.weights[0] : 0;
    return contrast.weights[k] - of_intercept * covariance->block.centre[contrast.terms[k]];
}

double contrast_variance(const Covariance *covariance, Contrast contrast) {
    double variance = 0;
    for (int32_t a = 0; a < contrast.count; a++) {
        int j = covariance->position[contrast.terms[a]];
        double across = 0;
        for (int32_t b = 0; j >= 0 && b < contrast.count; b++) {
            int k = covariance->position[contrast.terms[b]];
            if (k >= 0)
                across +=
                    matrix_row(&covariance->matrix, j)[k] * centred_weight(covariance, contrast, b);
        }
        variance += across * centred_weight(covariance, contrast, a);
    }
    return variance < 0 ? 0 : variance;
}

odds_status wald_test(Job *job, const Covariance *covariance, const double *theta, int32_t first,
                      int32_t count, Test *test) {
    Arena *arena = &job->scratch, mark = *arena;
    int size = 0, start = 0;
    for (int32_t j = first + count - 1; j >= first; j--) {
        if (covariance->position[j] < 0) continue;
        start = covariance->position[j];
        size++;
    }
    Matrix part = matrix_new(arena, size);
    double *solved = NEW(arena, double, size), *pivots = NEW(arena, double, size);
    CHECK_MEMORY(job, arena);
    const int32_t *terms = covariance->block.terms + start;
    for (int j = 0; j < size; j++) {
        solved[j] = theta[terms[j]];
        for (int k = 0; k <= j; k++)
            matrix_row(&part, j)[k] = matrix_at(&covariance->matrix, start + j, start + k);
    }
    TRY(cholesky_factor(job, &part, 1e-11, pivots));
    cholesky_solve(&part, solved);
    *test = (Test){0, size};
    for (int j = 0; j < size; j++)
        test->statistic += pivots[j] > 0 ? solved[j] * theta[terms[j]] : (double)NAN;
    arena_release(arena, mark);
    return ODDS_OK;
}
