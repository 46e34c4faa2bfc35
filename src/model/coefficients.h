/* The table of a model's terms, as people read it. */
#ifndef ODDS_MODEL_COEFFICIENTS_H
#define ODDS_MODEL_COEFFICIENTS_H

#include "model/model.h"

/* Members are named as their JSON keys, and an undefined figure is NaN or NULL. */
typedef struct {
    const char *of_class, *term, *column, *reference;
    double estimate, standardized, std_error, p_value, ci_low, ci_high;
    double odds_ratio, odds_ratio_low, odds_ratio_high, odds_ratio_p_value;
    double mean, deviation, odds_ratio_per_deviation, strength;
    bool spline;
} Coefficient;

/* One for each listed term. They and their text are in `arena`, which may fail. */
Coefficient *coefficients_list(Arena *arena, const odds_model *model, int64_t *count);

#endif
