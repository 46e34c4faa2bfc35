/* Covariances, intervals and tests for an optimum, in the units of θ. */
#ifndef ODDS_INFER_INFER_H
#define ODDS_INFER_INFER_H

#include "base/groups.h"
#include "solve/solve.h"

/* Zeroed, there is none, and the information is trusted. */
typedef struct {
    bool robust;     /* there is one; without clusters, of rows */
    Groups clusters; /* of a survey, if they have strata */
    int64_t length;  /* the rows of a survey, and their weights */
    const double *weights;
} Sandwich;

/* Entry (j, k) is priorⱼ·priorₖ·(δⱼₖ - factorⱼ·solvedₖ). */
typedef struct {
    int rows;
    int64_t stride;
    double *prior, *factor, *solved;
    double *work;
} RowCovariance;

typedef struct Covariance Covariance;
struct Covariance {
    Block block;
    Matrix matrix;           /* of the block's centred variables; both triangles */
    RowCovariance by_rows;   /* in its place, where the terms far outnumber the rows */
    int32_t *position;       /* by term; -1 for one that is held */
    double clusters, strata; /* that have rows */
    double degrees;          /* of freedom in its errors; infinite where those are taken as known */

    /* Under multiple imputation, the part of `matrix` that lies between imputations. */
    const Covariance *between;
    double imputations;
};

/* H⁻¹, or the sandwich H⁻¹·meat·H⁻¹, in job->scratch. Unless the problem wants its Hessian, there
 * must be no sandwich, every term must have a ridge, and only the variances of contrasts can be
 * read. */
odds_status covariance_make(Job *job, const Problem *problem, const Solution *solution,
                            Sandwich sandwich, Covariance *covariance);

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

typedef struct {
    double degrees;
    double missing_information; /* NaN unless imputations were pooled */
} Freedom;

Freedom contrast_freedom(const Covariance *covariance, Contrast contrast);

/* The lower triangle of the covariance of some contrasts, row by row. */
odds_status contrast_covariances(Job *job, const Covariance *covariance, const Contrast *contrasts,
                                 int32_t count, double *cells);

typedef struct {
    double statistic, df, p_value;
} Test;

/* That some parameters, none of them an intercept or held, are all 0. The statistic is on the scale
 * of chi-squared, and NaN if their covariance is singular. */
odds_status wald_test(Job *job, const Covariance *covariance, const double *theta,
                      const int32_t *parameters, int32_t count, Test *test);

/* That the free ones among `count` from `first` on are, by twice the rise of the objective; NaN if
 * that fit does not converge. */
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
