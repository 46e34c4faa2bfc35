#include <math.h>
#include <string.h>

#include "infer/infer.h"
#include "linalg/cholesky.h"
#include "linalg/product.h"

/* product += left·right */
static odds_status add_product(Job *job, const Matrix *left, const Matrix *right, bool lower,
                               const Matrix *product) {
    int size = left->size;
    return multiply_matrices(job,
                             &(Product){size, size, (int)round_up(size, PANEL_DOUBLES), left->cells,
                                        left->stride, 1, right->cells, right->stride,
                                        product->cells, .c_row = product->stride},
                             lower);
}

static void mirror(const Matrix *matrix, double factor) {
    for (int first = 0; first < matrix->size; first += PANEL_DOUBLES)
        for (int j = first; j < matrix->size; j++)
            for (int k = first; k < first + PANEL_DOUBLES && k <= j; k++)
                matrix_row(matrix, k)[j] = matrix_row(matrix, j)[k] *= factor;
}

/* Σ n/(n - 1)·Σ (g - ḡ)·(g - ḡ)ᵀ over the strata and their n units (Binder 1983), as the sum over
 * units less that over strata. With one stratum ḡ is the gradient at the optimum, and is left out.
 */
static odds_status survey_meat(Job *job, Rows *rows, const double *theta, Sandwich survey,
                               Matrix *meat, Covariance *covariance) {
    const Strata *strata = survey.clusters.strata;
    Arena mark = job->scratch;
    double *factors = NEW(&job->scratch, double, survey.length + strata->count);
    Matrix of_strata = matrix_new(&job->scratch, strata->count > 1 ? meat->size : 0);
    CHECK_MEMORY(job, &job->scratch);
    covariance->clusters = (double)rows->count;
    covariance->strata = 1;
    if (strata->units_are_rows) {
        for (int64_t row = 0; row < survey.length; row++)
            if (survey.weights[row] > 0)
                factors[row] = survey.weights[row] * stratum_factor(strata, strata->of_row[row]);
        TRY(rows->sum(job, rows,
                      &(Sums){theta, .hessian = meat, .block = covariance->block, .sandwich = true,
                              .row_factors = factors}));
    } else {
        for (int32_t g = 0; g < survey.clusters.count; g++)
            factors[g] = stratum_factor(strata, strata->of_unit[g]);
        TRY(rows->cluster_sandwich(
            job, rows, theta, covariance->block,
            (Clusters){survey.clusters.of_row, survey.clusters.count, factors}, meat,
            &covariance->clusters));
    }
    for (int32_t h = 0; h < strata->count; h++) factors[h] = 1 / fmax(strata->units[h] - 1, 1);
    if (of_strata.size)
        TRY(rows->cluster_sandwich(job, rows, theta, covariance->block,
                                   (Clusters){strata->of_row, strata->count, factors}, &of_strata,
                                   &covariance->strata));
    for (int j = 0; j < of_strata.size; j++)
        kernels()->add_scaled(j + 1, -1, matrix_row(&of_strata, j), matrix_row(meat, j));
    /* As R's svyglm; where that leaves none, the design's own. */
    double degrees = covariance->clusters - covariance->strata;
    covariance->degrees = degrees >= meat->size ? degrees + 1 - meat->size : fmax(degrees, 1);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

static odds_status make_sandwich(Job *job, Rows *rows, const double *theta, Sandwich sandwich,
                                 Covariance *covariance) {
    int size = covariance->block.count;
    Matrix bread = covariance->matrix, meat = matrix_new(&job->scratch, size);
    Matrix half = matrix_new(&job->scratch, size);
    CHECK_MEMORY(job, &job->scratch);
    double factor = 1;
    if (sandwich.clusters.strata) {
        TRY(survey_meat(job, rows, theta, sandwich, &meat, covariance));
    } else if (sandwich.clusters.count) {
        Clusters clusters = {sandwich.clusters.of_row, sandwich.clusters.count, NULL};
        TRY(rows->cluster_sandwich(job, rows, theta, covariance->block, clusters, &meat,
                                   &covariance->clusters));
        factor = covariance->clusters / (covariance->clusters - 1);
    } else {
        Sums sums = {
            .theta = theta, .hessian = &meat, .block = covariance->block, .sandwich = true};
        TRY(rows->sum(job, rows, &sums));
    }
    mirror(&meat, factor);
    TRY(add_product(job, &meat, &bread, false, &half)); /* levels leave the meat mostly zeros */
    memset(meat.cells, 0, (size_t)(size * meat.stride) * sizeof(double));
    TRY(add_product(job, &bread, &half, true, &meat));
    mirror(&meat, 1);
    covariance->matrix = meat;
    return ODDS_OK;
}

odds_status covariance_make(Job *job, const Problem *problem, const Solution *solution,
                            Sandwich sandwich, Covariance *covariance) {
    int32_t parameters = problem->rows->parameters, count = 0;
    int32_t *terms = NEW(&job->scratch, int32_t, parameters);
    *covariance =
        (Covariance){.position = NEW(&job->scratch, int32_t, parameters), NAN, NAN, INFINITY};
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 0; j < parameters; j++) {
        covariance->position[j] = problem->held[j] ? -1 : count;
        if (!problem->held[j]) terms[count++] = j;
    }
    covariance->block = (Block){terms, count, NULL};
    if (!problem->wants_hessian)
        return covariance_by_rows(job, problem, solution->theta, covariance);
    covariance->block.centre = solution->curvature->block.centre;
    covariance->matrix = matrix_new(&job->scratch, count);
    CHECK_MEMORY(job, &job->scratch);
    TRY(cholesky_invert(job, &solution->curvature->matrix, &covariance->matrix));
    if (!sandwich.robust) return ODDS_OK;
    return make_sandwich(job, problem->rows, solution->theta, sandwich, covariance);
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

static double variance_by_rows(const Covariance *covariance, Contrast contrast) {
    const RowCovariance *by_rows = &covariance->by_rows;
    double *left = by_rows->work, *right = left + by_rows->stride, variance = 0;
    memset(left, 0, 2 * (size_t)by_rows->stride * sizeof *left);
    for (int32_t a = 0; a < contrast.count; a++) {
        int j = covariance->position[contrast.terms[a]];
        if (j < 0) continue;
        double weight = centred_weight(covariance, contrast, a) * by_rows->prior[j];
        variance += weight * weight;
        kernels()->add_scaled(by_rows->rows, weight, by_rows->factor + j * by_rows->stride, left);
        kernels()->add_scaled(by_rows->rows, weight, by_rows->solved + j * by_rows->stride, right);
    }
    return fmax(variance - kernels()->dot(by_rows->rows, left, right), 0);
}

double contrast_variance(const Covariance *covariance, Contrast contrast) {
    if (covariance->by_rows.rows) return variance_by_rows(covariance, contrast);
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

/* product += weight · row j of the covariance */
static void add_row(const Covariance *covariance, int j, double weight, double *product) {
    const RowCovariance *by_rows = &covariance->by_rows;
    int size = covariance->block.count;
    if (!by_rows->rows)
        kernels()->add_scaled(size, weight, matrix_row(&covariance->matrix, j), product);
    for (int k = 0; by_rows->rows && k < size; k++)
        product[k] +=
            weight * by_rows->prior[j] * by_rows->prior[k] *
            ((j == k) - kernels()->dot(by_rows->rows, by_rows->factor + j * by_rows->stride,
                                       by_rows->solved + k * by_rows->stride));
}

odds_status contrast_covariances(Job *job, const Covariance *covariance, const Contrast *contrasts,
                                 int32_t count, double *cells) {
    double *product = NEW(&job->scratch, double, covariance->block.count);
    CHECK_MEMORY(job, &job->scratch);
    for (const Contrast *left = contrasts; left < contrasts + count; left++) {
        memset(product, 0, (size_t)covariance->block.count * sizeof *product);
        for (int32_t a = 0; a < left->count; a++) {
            int j = covariance->position[left->terms[a]];
            if (j >= 0) add_row(covariance, j, centred_weight(covariance, *left, a), product);
        }
        for (const Contrast *right = contrasts; right <= left; right++, cells++) {
            *cells = 0;
            for (int32_t b = 0; b < right->count; b++) {
                int k = covariance->position[right->terms[b]];
                if (k >= 0) *cells += product[k] * centred_weight(covariance, *right, b);
            }
        }
    }
    return ODDS_OK;
}
