/* The user's estimates as contrasts of θ. */
#ifndef ODDS_TRAIN_CONTRASTS_H
#define ODDS_TRAIN_CONTRASTS_H

#include "estimate/estimate.h"
#include "infer/infer.h"
#include "model/model.h"

/* The score where each term is at `place`, or at 0 if that is NULL; by term. */
Contrast intercept_contrast(Arena *arena, const Estimate *estimate, const double *place);

/* What a score is compared with, unless that is another score. */
enum { ZERO = -1, MEAN_SCORE = -2 };

/* A contrast of terms, in one score less another; by parameter. */
Contrast contrast_in_score(Arena *arena, const Estimate *estimate, Contrast of_terms, int score,
                           int less);

/* The classes' estimates are each taken from their mean. */
static inline bool centres_classes(const Estimate *estimate) {
    const Family *family = estimate->frame->family;
    return family->kind == FAMILY_MULTINOMIAL && !is_classical(estimate->penalty) &&
           family->classes > 2;
}

/* Gives the model its covariance, unless that would be too large. */
odds_status keep_covariance(Job *job, const Estimate *estimate, const Covariance *covariance,
                            odds_model *model);

#endif
