/* What a term's odds ratio compares. Under a penalty the reference levels have estimates too, so
 * its log is a contrast: what the term would be if those were held at 0. */
#ifndef ODDS_MODEL_RATIO_H
#define ODDS_MODEL_RATIO_H

#include "effect/effect.h"

typedef struct {
    const Encoding *encoding;
    int32_t *products; /* the effects that are products of two different ones */
    int32_t product_count;

    /* The log ratio last asked for is Σ signs[k]·β[terms[k]]; no terms at a reference level. */
    int32_t *terms;
    double *signs;
    int32_t count;
} Ratio;

/* Of no use if the arena has failed. */
Ratio ratio_new(Arena *arena, const Encoding *encoding);
void ratio_of_term(Ratio *ratio, const Effect *effect, int32_t index);

/* One for each term, the intercept's being its estimate. NULL when out of memory. */
double *log_ratios(Arena *arena, const Encoding *encoding, const double *estimates);

#endif
