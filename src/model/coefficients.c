#include "model/coefficients.h"

#include <math.h>

static double figure_at(const double *figures, int32_t term) {
    return figures ? figures[term] : NAN;
}

static Coefficient figures_of(const Terms *terms, int32_t term, bool indicator) {
    Coefficient row = {.estimate = terms->estimate[term],
                       .std_error = figure_at(terms->std_error, term),
                       .p_value = figure_at(terms->p_value, term),
                       .ci_low = figure_at(terms->ci_low, term),
                       .ci_high = figure_at(terms->ci_high, term)};
    bool own = !terms->log_ratio;
    double log_ratio = own ? row.estimate : terms->log_ratio[term];
    row.odds_ratio = exp(log_ratio);
    row.odds_ratio_low = exp(own ? row.ci_low : figure_at(terms->log_ratio_low, term));
    row.odds_ratio_p_value = own ? row.p_value : figure_at(terms->log_ratio_p_value, term);
    row.odds_ratio_high = exp(own ? row.ci_high : figure_at(terms->log_ratio_high, term));

    double deviation = term ? figure_at(terms->deviation, term) : NAN;
    row.strength = fabs(row.estimate) * deviation;
    row.standardized = indicator ? row.estimate : row.estimate * deviation;
    row.mean = indicator ? NAN : figure_at(terms->mean, term);
    row.deviation = indicator ? NAN : deviation;
    row.odds_ratio_per_deviation = indicator ? NAN : exp(log_ratio * deviation);
    return row;
}

/* Returns what the effect's terms add to the intercept when they are centred. */
static double list_effect(Arena *arena, const odds_model *model, const Terms *terms,
                          const Effect *effect, Coefficient *rows, int64_t *count) {
    const Encoding *encoding = &model->encoding;
    bool indicator = effect_is_indicator(encoding, effect);
    int32_t reference = effect->reference;
    const char *own_name = encoding->inputs[effect->input].name, *reference_name = NULL;
    const char *column = arena_text(arena, effect_column_name(arena, encoding, effect));
    if (reference != NONE)
        reference_name = arena_text(arena, effect_level_name(arena, encoding, effect, reference));

    double centring = 0;
    for (int32_t index = 0; index < effect->width; index++) {
        int32_t term = effect->first + index;
        if (!terms->listed[term]) continue;
        Coefficient row = figures_of(terms, term, indicator);
        row.term = effect_term_name(arena, encoding, effect, index);
        if (row.term == own_name) row.term = column; /* not the model's own copy */
        row.column = column;
        row.spline = effect_has_spline(encoding, effect);
        row.reference = reference_name;
        if (index == reference) row.odds_ratio = 1, row.odds_ratio_low = row.odds_ratio_high = NAN;
        if (!indicator) centring += row.estimate * row.mean;
        rows[(*count)++] = row;
    }
    return centring;
}

static void list_terms(Arena *arena, const odds_model *model, const Terms *terms, Coefficient *rows,
                       int64_t *count) {
    const Encoding *encoding = &model->encoding;
    Coefficient intercept = figures_of(terms, 0, true), *first = rows + *count;
    intercept.term = INTERCEPT_TERM;
    *count += terms->listed[0];
    for (int32_t e = 0; e < encoding->effect_count; e++)
        intercept.standardized +=
            list_effect(arena, model, terms, &encoding->effects[e], rows, count);
    if (terms->listed[0]) *first = intercept;
}

Coefficient *coefficients_list(Arena *arena, const odds_model *model, int64_t *count) {
    const Terms *sets = model->by_class ? model->by_class : &model->terms;
    int64_t set_count = model->by_class ? model->classes.count : 1, listed = 0;
    for (int64_t k = 0; k < set_count; k++)
        for (int32_t term = 0; term < model->encoding.terms; term++) listed += sets[k].listed[term];
    Coefficient *rows = NEW(arena, Coefficient, listed);
    *count = 0;
    for (int64_t k = 0; rows && k < set_count; k++) {
        int64_t first = *count;
        list_terms(arena, model, &sets[k], rows, count);
        const char *name = model->by_class ? arena_text(arena, model->classes.items[k]) : NULL;
        for (; name && first < *count; first++) rows[first].of_class = name;
    }
    return rows;
}
