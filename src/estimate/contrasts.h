/* Contrasts of an estimate's θ, and its covariance. */
#ifndef ODDS_ESTIMATE_CONTRASTS_H
#define ODDS_ESTIMATE_CONTRASTS_H

#include "estimate/estimate.h"
#include "infer/infer.h"

/* By term, where θ's intercepts are taken: the families of several classes centre every term. */
static inline const double *estimate_origin(const Estimate *estimate) {
    const TermStatistics *terms = estimate->terms;
    return is_binomial(estimate->frame->family) || !terms->has_intercept ? terms->shift
                                                                         : terms->mean;
}

/* The score where each term is at `place`, or at 0 if that is NULL; by term. */
Contrast intercept_contrast(Arena *arena, const Estimate *estimate, const double *place);

/* What a score is compared with, unless that is another score. */
enum { ZERO = -1, MEAN_SCORE = -2 };

/* A contrast of terms, in one score less another; by parameter. */
Contrast contrast_in_score(Arena *arena, const Estimate *estimate, Contrast of_terms, int score,
                           int less);

Sandwich estimate_sandwich(const Estimate *estimate);

/* Of a fit to all the rows, that wanted intervals and reached them. It is in job->scratch. */
odds_status estimate_covariance(Job *job, const Estimate *estimate, Covariance *covariance);

#endif
