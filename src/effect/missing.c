/* A missing-value indicator, which stands beside the effect of the imputed number. */
#include "effect/kinds.h"

static void evaluate(const EffectCells *cells, Entries *entries) {
    set_one_entry(entries, cells->effect->first, isnan(cells->first.number) != 0);
}

static const char *term_name(Arena *arena, EffectTerm term) {
    return arena_format(arena, "%s=" MISSING_LEVEL, input_name(term));
}

static void lower(EffectTerm term, int32_t stride, Summand *summand) {
    add_factor(summand, term, stride, (Factor){.kind = FACTOR_MISSING});
}

const EffectType MISSING_EFFECT = {.name = "missing",
                                   .saved_as = "gap",
                                   .flags_missing = true,
                                   .evaluate = evaluate,
                                   .term_name = term_name,
                                   .lower = lower};
