/* An effect lowered to a sum of a few primitives, which is all that an exporter needs to know. */
#ifndef ODDS_EFFECT_SUMMAND_H
#define ODDS_EFFECT_SUMMAND_H

#include "effect/effect.h"

/* A cubic term of a spline. With u = min(x, last) and c(k) = max((u - k) / range, 0)³ it is
 * (c(knot) - c(penultimate) · (last - knot) / (last - penultimate)) · range + slope · (x - u). */
typedef struct {
    double knot, penultimate, last, range, slope;
} Curve;

/* A number that is worked out from one input. All but the two flags start from the imputed cell.
 */
typedef struct {
    enum {
        FACTOR_NUMBER,
        FACTOR_MISSING,
        FACTOR_LOG,
        FACTOR_CURVE,
        FACTOR_TRANSFORM,
        FACTOR_SPECIAL
    } kind;
    int32_t input;
    Curve curve;
    const Transform *transform;
    double special;
} Factor;

static inline bool factor_is_flag(const Factor *factor) {
    return factor->kind == FACTOR_MISSING || factor->kind == FACTOR_SPECIAL;
}

/* A weight times the product of some factors. The row's levels or bins, its keys, pick the weight
 * from a table; a key that `interpolates` picks a point between two weights. There are at most two
 * keys and factors in all. */
struct Summand {
    const Effect *keys[2]; /* by text if the type `reads_text`, and else by cuts */
    Factor factors[2];
    int key_count, factor_count;
    const double *weights;
    int32_t strides[2];
    const Effect *paired; /* or NULL: a product that lists its pairs, and has a weight for each */
};

/* One for each term, but that all of an effect's levels or bins go in one table. */
int32_t effect_summand_count(const Encoding *encoding, const Effect *effect);

/* `estimates` are the model's, by term. */
Summand effect_summand(const Encoding *encoding, const Effect *effect, int32_t index,
                       const double *estimates);

#endif
