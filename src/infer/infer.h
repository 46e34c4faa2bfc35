/* Covariances, intervals and tests for an optimum, in the units of θ. */
#ifndef ODDS_INFER_INFER_H
#define ODDS_INFER_INFER_H

#include "solve/solve.h"

typedef enum { COVARIANCE_PLAIN, COVARIANCE_ROBUST, COVARIANCE_CLUSTERED } CovarianceKind;

/* Entry (j, k) is priorⱼ·priorₖ·(δⱼₖ - factorⱼ·solvedₖ). */
typedef struct {
    int rows;
    int64_t stride;
    double *prior, *factor, *solved;
    double *work;
} RowCovariance;

typedef struct {
    Block block;
    Matrix matrix;         /* of the block's centred variables; both triangles */
    RowCovariance by_rows; /* in its place, where the terms far outnumber the rows */
    int32_t *position;     /* by term; -1 for one that is held */
    double clusters;
} Covariance;

/* H⁻¹, or the sandwich H⁻¹·meat·H⁻¹, in job->scratch. Unless the problem wants its Hessian, the
 * kind must be plain, every term must have a ridge, and only the variances of contrasts can be
 * read. */
odds_status covariance_make(Job *job, const Problem *problem, const Solution *solution,
                            CovarianceKind kind, Covariance *covariance);

/* That case, once the block has its terms. */
odds_status covariance_by_rows(Job *job, const Problem *problem, const double *theta,
                               Covariance *covariance);

/* Σ weights[k]·θ[terms[k]]. If the intercept is among the terms, it is first and they are all. */
typedef struct {
    const int32_t *terms;
    const double *weights;
    int32_t count;
} Contrast;

double contrast_value(Contrast contrast, const double *theta);
double contrast_variance(const Covariance *covariance, Contrast contrast);

/* The lower triangle of the covariance of some contrasts, row by row. */
odds_status contrast_covariances(Job *job, const Covariance *covariance, const Contrast *contrasts,
                                 int32_t count, double *cells);

typedef struct {
    double statistic, df;
} Test;

/* That the free ones among `count` terms from `first` on are all 0. The statistic is NaN if their
 * covariance is singular. */
odds_status wald_test(Job *job, const Covariance *covariance, const double *theta, int32_t first,
                      int32_t count, Test *test);

/* The same, by twice the rise of the objective; NaN if that fit does not converge. */
odds_status likelihood_ratio_test(Job *job, const Problem *problem, const Solution *solution,
                                  int32_t first, int32_t count, Test *test);

typedef struct {
    double low, high, p_value; /* NaN where a fit does not converge */
} Profile;

/* The values of a contrast at which twice the rise of the objective is `critical` squared, and the
 * likelihood-ratio p-value of its being 0. `covariance` is the plain one. */
odds_status profile_contrast(Job *job, const Problem *problem, const Solution *solution,
                             const Covariance *covariance, Contrast contrast, double critical,
                             Profile *profile);

#endif
