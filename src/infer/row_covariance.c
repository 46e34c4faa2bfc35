/* The covariance of a ridge on far more terms than there are rows, by Woodbury's identity.
 *
 * About their means under the curvatures h, the terms part from the intercept, whose variance is
 * 1 / Σh. With A = Λ^-½·Xᵀ·√h, theirs is Λ^-½·(I - A·(I + Aᵀ·A)⁻¹·Aᵀ)·Λ^-½. */
#include <math.h>

#include "infer/infer.h"
#include "linalg/cholesky.h"
#include "linalg/product.h"

/* Sets `factor` to A, and the block's centres. The intercept's row stays 0. */
static odds_status weigh_terms(Job *job, const Problem *problem, const double *theta,
                               Covariance *covariance) {
    Rows *rows = problem->rows;
    RowCovariance *by_rows = &covariance->by_rows;
    const Block *block = &covariance->block;
    const Columns *columns;
    TRY(rows->columns(job, rows, &columns));
    by_rows->rows = (int)columns->length;
    by_rows->stride = matrix_stride(by_rows->rows);
    double *h = NEW(&job->scratch, double, by_rows->rows);
    double *roots = NEW(&job->scratch, double, by_rows->rows);
    double *centre = NEW(&job->scratch, double, rows->parameters);
    by_rows->factor = NEW(&job->scratch, double, block->count * by_rows->stride);
    by_rows->prior = NEW(&job->scratch, double, block->count);
    CHECK_MEMORY(job, &job->scratch);
    Sums sums = {.theta = theta, .row_curvatures = h};
    TRY(rows->sum(job, rows, &sums));
    for (int i = 0; i < by_rows->rows; i++) roots[i] = sqrt(h[i]);
    int first = !problem->held[0];
    if (first) by_rows->prior[0] = 1 / sqrt(sums.curvature);
    columns->read(columns, block->terms + first, block->count - first, NULL,
                  (CellSteps){8, by_rows->stride}, by_rows->factor + first * by_rows->stride);
    for (int k = first; k < block->count; k++) {
        double *term = by_rows->factor + k * by_rows->stride;
        double mean = first ? kernels()->dot(by_rows->rows, term, h) / sums.curvature : 0;
        double prior = by_rows->prior[k] = 1 / sqrt(problem->ridge[block->terms[k]]);
        centre[block->terms[k]] = mean;
        for (int i = 0; i < by_rows->rows; i++) term[i] = (term[i] - mean) * roots[i] * prior;
    }
    covariance->block.centre = centre;
    return ODDS_OK;
}

odds_status covariance_by_rows(Job *job, const Problem *problem, const double *theta,
                               Covariance *covariance) {
    TRY(weigh_terms(job, problem, theta, covariance));
    RowCovariance *by_rows = &covariance->by_rows;
    int rows = by_rows->rows, terms = covariance->block.count;
    int width = (int)round_up(rows, PANEL_DOUBLES);
    int64_t stride = by_rows->stride;
    by_rows->solved = NEW(&job->scratch, double, terms *stride);
    by_rows->work = NEW(&job->scratch, double, 2 * stride);
    Matrix inner = matrix_new(&job->scratch, rows), inverse = matrix_new(&job->scratch, rows);
    CHECK_MEMORY(job, &job->scratch);
    const double *a = by_rows->factor;
    for (int i = 0; i < rows; i++) matrix_row(&inner, i)[i] = 1;
    TRY(multiply_matrices(
        job, &(Product){rows, terms, width, a, 1, stride, a, stride, inner.cells, .c_row = stride},
        true));
    TRY(cholesky_factor(job, &inner, 0, by_rows->work));
    TRY(cholesky_invert(job, &inner, &inverse));
    return multiply_matrices(job,
                             &(Product){terms, rows, width, a, stride, 1, inverse.cells, stride,
                                        by_rows->solved, .c_row = stride},
                             false);
}
