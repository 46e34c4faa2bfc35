/* An interaction: term a of one effect times term b of another, at a · the other's width + b. */
#include "effect/kinds.h"

static int64_t width(const Encoding *encoding, const Effect *effect) {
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
        int32_t start = cells->effect->first + (lefts.terms[a] - left->first) * right->width;
        for (int b = 0; b < rights.count; b++) {
            entries->terms[entries->count] = start + (rights.terms[b] - right->first);
            entries->values[entries->count++] = lefts.values[a] * rights.values[b];
        }
    }
}

static const char *term_name(Arena *arena, EffectTerm term) {
    const Effect *left = effect_factor(term.encoding, term.effect, 0);
    const Effect *right = effect_factor(term.encoding, term.effect, 1);
    const char *a = effect_term_name(arena, term.encoding, left, term.index / right->width);
    const char *b = effect_term_name(arena, term.encoding, right, term.index % right->width);
    return a && b ? arena_format(arena, "%s:%s", a, b) : NULL;
}

static void lower(EffectTerm term, int32_t stride, Summand *summand) {
    const Effect *left = effect_factor(term.encoding, term.effect, 0);
    const Effect *right = effect_factor(term.encoding, term.effect, 1);
    int32_t count = effect_summand_count(term.encoding, right);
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
