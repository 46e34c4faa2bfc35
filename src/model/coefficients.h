/* The table of a model's terms, as people read it. */
#ifndef ODDS_MODEL_COEFFICIENTS_H
#define ODDS_MODEL_COEFFICIENTS_H

#include "model/model.h"

/* Members are named as their JSON keys, and an undefined figure is NaN or NULL. */
typedef struct {
    const char *of_class, *term, *column, *reference, *holds_at;
    double estimate, standardized, std_error, p_value, ci_low, ci_high;
    double odds_ratio, odds_ratio_low, odds_ratio_high, odds_ratio_p_value;
    double mean, deviation, odds_ratio_per_deviation, strength, unit;
    bool spline, two_valued;
    int64_t place; /* no key: its score · the terms + its term */
} Coefficient;

/* One for each listed term but those of shapes and surfaces. They and their text are in `arena`,
 * which may fail. */
Coefficient *coefficients_list(Arena *arena, const odds_model *model, int64_t *count);

/* The changes in a term that its odds ratio is worth giving for. */
typedef struct {
    double typical; /* of a like size in any units: one deviation, or the gap between two values */
    double from;    /* the lower, for a number with only two values; else NaN */
    double unit;    /* 1, or a smaller power of ten if the training rows spanned less */
} TermSteps;

TermSteps term_steps(const odds_model *model, const Effect *effect, int32_t term);

/* What the effect adds to the average training row. */
double average_part(const Terms *terms, const Effect *effect);

/* A reference level, or a product with one. The others are compared with it. */
bool term_is_reference(const Encoding *encoding, const Effect *effect, int32_t index);

/* Where the odds ratios of an effect that interacts hold: "city=Athens, pay=0". Else NULL. */
const char *effect_holds_at(Arena *arena, const Encoding *encoding, const Effect *effect);

#endif
