/* How the columns of a raw row become the terms of a model. Term 0 is the intercept. */
#ifndef ODDS_DESIGN_ENCODING_H
#define ODDS_DESIGN_ENCODING_H

#include "base/arena.h"

#define INTERCEPT_TERM "(intercept)"

enum { MAX_KNOTS = 12, MAX_TERMS = 100000000, NONE = -1 };

/* A column that the model reads. */
typedef struct {
    const char *name;
    bool text;
    bool had_missing;          /* in the training rows; text then has MISSING_LEVEL last */
    double fill;               /* what a missing number becomes; NaN where that is an error */
    const char *const *levels; /* in sort order */
    int32_t level_count;
} Input;

/* One cell of an input. */
typedef struct {
    double number; /* NaN is a missing value */
    int32_t level; /* NONE for one that training never saw */
} Value;

typedef enum {
    EFFECT_NUMBER,
    EFFECT_LOG,     /* log1p of the number, which must be over -1 */
    EFFECT_SPLINE,  /* the number, then a restricted cubic term for each knot but the last two */
    EFFECT_MISSING, /* 1 where the number is missing */
    EFFECT_LEVELS,
    EFFECT_BINS,   /* an indicator for each [low, high) */
    EFFECT_PRODUCT /* term a of one effect times term b of another, at a * its width + b */
} EffectKind;

/* The terms `first` up to `first + width`. Every level and bin has one, the reference too. */
typedef struct {
    EffectKind kind;
    int32_t input;        /* of a product, that of its first factor */
    int32_t factors[2];   /* a product's two effects: earlier ones, and no products */
    const double *points; /* knots or cuts, rising */
    int32_t point_count;
    int32_t reference; /* the level or bin that others are compared with, or NONE */
    int32_t first, width;
} Effect;

typedef struct {
    Input *inputs;
    int32_t input_count;
    Effect *effects; /* in the order of their inputs, and then the products */
    int32_t effect_count;
    int32_t offset; /* the input that is added to z as it is, and has no effect; or NONE */
    int32_t terms;
} Encoding;

/* Sets `terms` and each effect's `first` and `width`. False if they come to more than MAX_TERMS. */
bool encoding_lay_out(Encoding *encoding);

/* A deep copy. */
Encoding encoding_copy(Arena *arena, const Encoding *encoding);

/* The effect that a term other than the intercept belongs to. */
const Effect *effect_of_term(const Encoding *encoding, int32_t term);

/* Factor 0 or 1 of a product. */
static inline const Effect *effect_factor(const Encoding *encoding, const Effect *product,
                                          int which) {
    return &encoding->effects[product->factors[which]];
}

/* The second input of a product; the only one of any other effect. */
static inline int32_t effect_second_input(const Encoding *encoding, const Effect *effect) {
    return (effect->kind == EFFECT_PRODUCT ? effect_factor(encoding, effect, 1) : effect)->input;
}

static inline bool effect_has_levels(const Effect *effect) {
    return effect->kind == EFFECT_LEVELS || effect->kind == EFFECT_BINS;
}

/* Its terms act only together, so none has an odds ratio of its own. */
static inline bool effect_has_spline(const Encoding *encoding, const Effect *effect) {
    if (effect->kind != EFFECT_PRODUCT) return effect->kind == EFFECT_SPLINE;
    return effect_factor(encoding, effect, 0)->kind == EFFECT_SPLINE ||
           effect_factor(encoding, effect, 1)->kind == EFFECT_SPLINE;
}

/* Its terms are 0 or 1, and so are never scaled. */
bool effect_is_indicator(const Encoding *encoding, const Effect *effect);

/* Those of an effect's terms that may be other than 0 in one row, rising. */
typedef struct {
    int count;
    int32_t terms[(MAX_KNOTS - 1) * (MAX_KNOTS - 1)];
    double values[(MAX_KNOTS - 1) * (MAX_KNOTS - 1)];
} Entries;

/* The one definition of what terms mean. `first` is the cell of the effect's input and `second`
 * that of effect_second_input. A missing number is filled; an unseen level gives no entries. */
void effect_entries(const Encoding *encoding, const Effect *effect, Value first, Value second,
                    Entries *entries);

/* "age", or "age:city". */
const char *effect_column_name(Arena *arena, const Encoding *encoding, const Effect *effect);

/* A level's or a bin's own name: "Rome", "[30,40)". */
const char *effect_level_name(Arena *arena, const Encoding *encoding, const Effect *effect,
                              int32_t level);

/* The name of term `first + index`: "age'", "log1p(pay)", "age=(missing)", "age:city=Rome". */
const char *effect_term_name(Arena *arena, const Encoding *encoding, const Effect *effect,
                             int32_t index);

#endif
