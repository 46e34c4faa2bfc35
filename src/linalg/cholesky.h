/* Cholesky factors of symmetric matrices, and what they solve. */
#ifndef ODDS_LINALG_CHOLESKY_H
#define ODDS_LINALG_CHOLESKY_H

#include "base/job.h"
#include "base/matrix.h"

/* Replaces the matrix by L, with L·Lᵀ = matrix. pivots[j] becomes Lⱼⱼ² over the old diagonal: the
 * share of column j that earlier columns leave unexplained. A column whose share is at most `floor`
 * is dependent: its pivot is 0, and it is factored as though it were orthogonal to the rest. */
odds_status cholesky_factor(Job *job, Matrix *matrix, double floor, double *pivots);

/* Replaces b by (L·Lᵀ)⁻¹·b. */
void cholesky_solve(const Matrix *factor, double *b);

/* The same for each column of b, whose rows are `stride` apart and `width`, whole panels, long. */
void cholesky_solve_many(const Matrix *factor, double *b, int width, int64_t stride);

double cholesky_log_determinant(const Matrix *factor);

/* Fills both triangles of `inverse`. */
odds_status cholesky_invert(Job *job, const Matrix *factor, Matrix *inverse);

#endif
