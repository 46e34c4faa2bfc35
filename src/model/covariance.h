/* The covariance of a model's estimates, and the errors that follow from it. */
#ifndef ODDS_MODEL_COVARIANCE_H
#define ODDS_MODEL_COVARIANCE_H

#include "model/model.h"

/* The terms that a covariance is of: all but those of surfaces, which come last. */
int32_t covaried_terms(const odds_model *model);

/* Those terms, score by score, and then any cutpoints. */
int64_t covaried_parameters(const odds_model *model);

/* Fills size × size cells, with each intercept and cutpoint where every term is 0. */
void covariance_in_full(const odds_model *model, double *cells);

/* Adds `factor` times an effect's terms in one row to `x`, which is by covaried term. */
void add_terms(const odds_model *model, const Effect *effect, Value first, Value second,
               double factor, double *x);

/* For a model of one score: the standard error of Σ xⱼ·estimateⱼ, where x₀ is the intercept's. */
double error_of_sum(const odds_model *model, const double *x);

/* For a model of any family: the standard error of a figure with these slopes in the covaried
 * parameters, which it spoils. */
double error_of_parameters(const odds_model *model, double *slopes);

/* Of a model that has none, as words for ADVICE. */
const char *why_no_covariance(const odds_model *model);

/* Refuses a model that cannot give a probability its interval, for the option "interval". */
odds_status require_covariance(Job *job, const odds_model *model);

/* Raises `known-pairs` if the model has surfaces. */
odds_status notice_known_pairs(Job *job, const odds_model *model);

#endif
