/* One-hot (dummy) coding of a categorical column. */
#include "effect/kinds.h"

static int64_t width(const Encoding *encoding, const Effect *effect) {
    return encoding->inputs[effect->input].level_count;
}

static void evaluate(const EffectCells *cells, Entries *entries) {
    set_one_entry(entries, cells->effect->first + cells->first.level, 1);
    entries->count = cells->first.level != NONE;
}

const char *level_term_name(Arena *arena, EffectTerm term) {
    const char *level = effect_level_name(arena, term.encoding, term.effect, term.index);
    return level ? arena_format(arena, "%s=%s", input_name(term), level) : NULL;
}

void add_key(EffectTerm term, int32_t stride, Summand *summand) {
    summand->strides[summand->key_count] = stride;
    summand->keys[summand->key_count++] = term.effect;
}

const EffectType LEVELS_EFFECT = {.name = "levels",
                                  .saved_as = "levels",
                                  .reads_text = true,
                                  .has_levels = true,
                                  .width = width,
                                  .evaluate = evaluate,
                                  .term_name = level_term_name,
                                  .lower = add_key};
