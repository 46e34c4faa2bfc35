/* The user's estimates as contrasts of θ. */
#ifndef ODDS_TRAIN_CONTRASTS_H
#define ODDS_TRAIN_CONTRASTS_H

#include "estimate/contrasts.h"
#include "estimate/estimate.h"
#include "infer/infer.h"
#include "model/model.h"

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
