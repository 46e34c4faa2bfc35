/* The parts of results that a study's analysis adds, and the results of effects and describe. */
#ifndef ODDS_RESULT_STUDIES_H
#define ODDS_RESULT_STUDIES_H

#include "model/coefficients.h"
#include "paper/paper.h"
#include "result/result.h"

/* With any crude ratios and fractions of missing information of `fit`, which may be NULL. */
void add_coefficient_list(Tree *parent, const char *key, const Shape *shape,
                          const Coefficient *rows, int64_t count, const Fit *fit);

/* The keys "survey", "matched", "imputations" and "degrees_of_freedom", where they apply. */
void add_design(Tree *root, const odds_model *model, const Fit *fit);

void add_anova(Tree *root, const Fit *fit);
void add_influential(Tree *parent, const Fit *fit);

odds_status result_of_effects(Job *job, const AverageEffects *effects, odds_result **result);
odds_status result_of_description(Job *job, const Description *description, odds_result **result);

#endif
