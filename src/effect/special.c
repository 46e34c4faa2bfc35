/* The indicator of a number that is a code, such as 999, beside the effect of the other numbers. */
#include "base/number.h"
#include "effect/kinds.h"

static void evaluate(const EffectCells *cells, Entries *entries) {
    set_one_entry(entries, cells->effect->first, cells->first.number == *cells->effect->points);
}

static const char *term_name(Arena *arena, EffectTerm term) {
    return arena_format(arena, "%s=%s", input_name(term), number_exact(*term.effect->points).text);
}

static void lower(EffectTerm term, int32_t stride, Summand *summand) {
    add_factor(summand, term, stride,
               (Factor){.kind = FACTOR_SPECIAL, .special = *term.effect->points});
}

const EffectType SPECIAL_EFFECT = {.name = "special",
                                   .saved_as = "special",
                                   .flags_special = true,
                                   .points_name = "values",
                                   .fewest_points = 1,
                                   .most_points = 1,
                                   .evaluate = evaluate,
                                   .term_name = term_name,
                                   .lower = lower};
