#include "model/ratio.h"

static bool is_mixed_product(const Effect *effect) {
    return effect_type(effect)->product && effect->factors[0] != effect->factors[1];
}

Ratio ratio_new(Arena *arena, const Encoding *encoding) {
    int64_t count = 0;
    for (int32_t e = 0; e < encoding->effect_count; e++)
        count += is_mixed_product(&encoding->effects[e]);
    Ratio ratio = {encoding, NEW(arena, int32_t, count),
                   .terms = NEW(arena, int32_t, 4 + 2 * count),
                   .signs = NEW(arena, double, 4 + 2 * count)};
    for (int32_t e = 0; e < encoding->effect_count && !arena->failed; e++)
        if (is_mixed_product(&encoding->effects[e])) ratio.products[ratio.product_count++] = e;
    return ratio;
}

static void add_term(Ratio *ratio, int32_t term, double sign) {
    ratio->terms[ratio->count] = term;
    ratio->signs[ratio->count++] = sign;
}

/* Nothing, for a reference that a factor lacks, or a pair that has no term. */
static void add_pair(Ratio *ratio, const Effect *product, int32_t a, int32_t b, double sign) {
    if (a == NONE || b == NONE) return;
    int32_t index = product_index(ratio->encoding, product, (TermPair){a, b});
    if (index != NONE) add_term(ratio, product->first + index, sign);
}

/* β(a,b) - β(a,r) - β(r,b) + β(r,r). */
static void compare_product(Ratio *ratio, const Effect *product, int32_t index) {
    const Effect *left = effect_factor(ratio->encoding, product, 0);
    const Effect *right = effect_factor(ratio->encoding, product, 1);
    TermPair pair = product_pair(ratio->encoding, product, index);
    if (pair.left == left->reference || pair.right == right->reference) return;
    add_term(ratio, product->first + index, 1);
    add_pair(ratio, product, pair.left, right->reference, -1);
    add_pair(ratio, product, left->reference, pair.right, -1);
    add_pair(ratio, product, left->reference, right->reference, 1);
}

/* β(a) - β(r), where every column that it interacts with is at its own reference level. */
static void compare_own(Ratio *ratio, const Effect *effect, int32_t index) {
    if (index == effect->reference) return;
    add_term(ratio, effect->first + index, 1);
    if (effect->reference != NONE) add_term(ratio, effect->first + effect->reference, -1);
    for (int32_t k = 0; k < ratio->product_count; k++) {
        const Effect *product = &ratio->encoding->effects[ratio->products[k]];
        const Effect *left = effect_factor(ratio->encoding, product, 0);
        const Effect *right = effect_factor(ratio->encoding, product, 1);
        if (left == effect) {
            add_pair(ratio, product, index, right->reference, 1);
            add_pair(ratio, product, effect->reference, right->reference, -1);
        }
        if (right == effect) {
            add_pair(ratio, product, left->reference, index, 1);
            add_pair(ratio, product, left->reference, effect->reference, -1);
        }
    }
}

void ratio_of_term(Ratio *ratio, const Effect *effect, int32_t index) {
    ratio->count = 0;
    if (effect_type(effect)->product) compare_product(ratio, effect, index);
    else compare_own(ratio, effect, index);
}

double *log_ratios(Arena *arena, const Encoding *encoding, const double *estimates) {
    Ratio ratio = ratio_new(arena, encoding);
    double *sums = NEW(arena, double, encoding->terms);
    if (arena->failed) return NULL;
    sums[0] = estimates[0];
    for (int32_t term = 1; term < encoding->terms; term++) {
        const Effect *effect = effect_of_term(encoding, term);
        ratio_of_term(&ratio, effect, term - effect->first);
        for (int32_t k = 0; k < ratio.count; k++)
            sums[term] += ratio.signs[k] * estimates[ratio.terms[k]];
    }
    return sums;
}
