/* log(1 + x), for amounts and counts that may be 0. */
#include "effect/kinds.h"

static void evaluate(const EffectCells *cells, Entries *entries) {
    set_one_entry(entries, cells->effect->first, log1p(cells->x));
}

static const char *term_name(Arena *arena, EffectTerm term) {
    return arena_format(arena, "log1p(%s)", input_name(term));
}

static void lower(EffectTerm term, int32_t stride, Summand *summand) {
    add_factor(summand, term, stride, (Factor){.kind = FACTOR_LOG});
}

const EffectType LOG_EFFECT = {.name = "log",
                               .saved_as = "log1p",
                               .option = "log",
                               .nonlinear = true,
                               .logarithmic = true,
                               .evaluate = evaluate,
                               .term_name = term_name,
                               .lower = lower};
