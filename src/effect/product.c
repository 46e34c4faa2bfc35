/* An interaction: term a of one effect times term b of another, at a · the other's width + b; or,
 * where it lists its pairs, at that number's place in the list. */
#include "effect/kinds.h"

TermPair product_pair(const Encoding *encoding, const Effect *product, int32_t index) {
    int64_t pair = product->pairs ? product->pairs[index] : index;
    int32_t columns = effect_factor(encoding, product, 1)->width;
    return (TermPair){(int32_t)(pair / columns), (int32_t)(pair % columns)};
}

/* The search has no branch to mispredict. */
int32_t product_index(const Encoding *encoding, const Effect *product, TermPair pair) {
    int64_t sought = (int64_t)pair.left * effect_factor(encoding, product, 1)->width + pair.right;
    if (!product->pairs) return (int32_t)sought;
    int32_t low = 0;
    for (int32_t count = product->width; count > 1; count -= count / 2)
        low += product->pairs[low + count / 2] <= sought ? count / 2 : 0;
    return product->pairs[low] == sought ? low : NONE;
}

bool effect_crosses_levels(const Encoding *encoding, const Effect *effect) {
    return effect_type(effect)->product && !effect->axes &&
           effect_has_levels(effect_factor(encoding, effect, 0)) &&
           effect_has_levels(effect_factor(encoding, effect, 1));
}

static int64_t width(const Encoding *encoding, const Effect *effect) {
    if (effect->pairs) return effect->width;
    return (int64_t)effect_factor(encoding, effect, 0)->width *
           effect_factor(encoding, effect, 1)->width;
}

static void evaluate(const EffectCells *cells, Entries *entries) {
    const Effect *left = effect_factor(cells->encoding, cells->effect, 0);
    const Effect *right = effect_factor(cells->encoding, cells->effect, 1);
    Entries lefts, rights;
    effect_entries(cells->encoding, left, cells->first, cells->first, &lefts);
    effect_entries(cells->encoding, right, cells->second, cells->second, &rights);
    entries->count = 0;
    for (int a = 0; a < lefts.count; a++) {
        for (int b = 0; b < rights.count; b++) {
            TermPair pair = {lefts.terms[a] - left->first, rights.terms[b] - right->first};
            int32_t index = product_index(cells->encoding, cells->effect, pair);
            if (index == NONE) continue;
            entries->terms[entries->count] = cells->effect->first + index;
            entries->values[entries->count++] = lefts.values[a] * rights.values[b];
        }
    }
}

static const char *term_name(Arena *arena, EffectTerm term) {
    const Effect *left = effect_factor(term.encoding, term.effect, 0);
    const Effect *right = effect_factor(term.encoding, term.effect, 1);
    TermPair pair = product_pair(term.encoding, term.effect, term.index);
    const char *a = effect_term_name(arena, term.encoding, left, pair.left);
    const char *b = effect_term_name(arena, term.encoding, right, pair.right);
    return a && b ? arena_format(arena, "%s:%s", a, b) : NULL;
}

static void lower(EffectTerm term, int32_t stride, Summand *summand) {
    const Effect *left = effect_factor(term.encoding, term.effect, 0);
    const Effect *right = effect_factor(term.encoding, term.effect, 1);
    int32_t count = effect_summand_count(term.encoding, right);
    if (term.effect->pairs) summand->paired = term.effect;
    effect_type(left)->lower((EffectTerm){term.encoding, left, term.index / count},
                             stride * right->width, summand);
    effect_type(right)->lower((EffectTerm){term.encoding, right, term.index % count}, stride,
                              summand);
}

const EffectType PRODUCT_EFFECT = {.name = "product",
                                   .saved_as = "product",
                                   .product = true,
                                   .width = width,
                                   .evaluate = evaluate,
                                   .term_name = term_name,
                                   .lower = lower};

/* A table over two axes of its own, each a shape or levels. */
const EffectType SURFACE_EFFECT = {.name = "surface",
                                   .saved_as = "surface",
                                   .product = true,
                                   .interpolates = true,
                                   .width = width,
                                   .evaluate = evaluate,
                                   .term_name = term_name,
                                   .lower = lower};
