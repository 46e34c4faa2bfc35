/* A change's effect, averaged over some rows (marginal standardisation), with errors by the delta
 * method. The rows are taken as given. */
#ifndef ODDS_ANALYSE_AVERAGES_H
#define ODDS_ANALYSE_AVERAGES_H

#include "analyse/changes.h"

/* Members are named as their JSON keys, and an undefined figure is NaN or NULL. */
typedef struct {
    Change change;
    const char *column, *group, *of_class;
    double rows, risk_from, risk_to;
    double odds_ratio, odds_ratio_low, odds_ratio_high, odds_ratio_p_value;
    double risk_difference, risk_difference_ci_low, risk_difference_ci_high;
    double risk_ratio, risk_ratio_ci_low, risk_ratio_ci_high;
} AverageEffect;

typedef struct {
    const Binding *binding; /* in which no input that a change or the covariance needs is sparse */
    const double *scores;   /* the shown ones, row by row */
    const double *weights;
    const int64_t *rows;
    int64_t count;
    bool sampled; /* the weights are no counts */
} Population;

/* The positive class alone, or else every class. */
static inline int effect_classes(const odds_model *model) {
    return is_binomial(model->family) ? 1 : model->family->classes;
}

/* Fills the figures of change c and class k at effects[c·stride + k]. */
odds_status average_changes(Job *job, const Population *population, Changes changes, double level,
                            AverageEffect *effects, int64_t stride);

#endif
