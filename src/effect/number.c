/* A linear term: the number itself. */
#include "effect/kinds.h"

static void evaluate(const EffectCells *cells, Entries *entries) {
    set_one_entry(entries, cells->effect->first, cells->x);
}

static const char *term_name(Arena *arena, EffectTerm term) {
    (void)arena;
    return input_name(term);
}

static void lower(EffectTerm term, int32_t stride, Summand *summand) {
    add_factor(summand, term, stride, (Factor){.kind = FACTOR_NUMBER});
}

const EffectType NUMBER_EFFECT = {.name = "number",
                                  .saved_as = "number",
                                  .identity = true,
                                  .evaluate = evaluate,
                                  .term_name = term_name,
                                  .lower = lower};
