#include "model/revise.h"

#include <math.h>

/* What an effect's odds ratios compare with. For a product with levels that is not one term. */
static double baseline(const Encoding *encoding, const Effect *effect, const double *estimates) {
    if (effect->kind == EFFECT_PRODUCT) {
        bool levels = effect_has_levels(effect_factor(encoding, effect, 0)) ||
                      effect_has_levels(effect_factor(encoding, effect, 1));
        return levels ? NAN : 0;
    }
    bool compared = effect_has_levels(effect) && effect->reference != NONE;
    return compared ? estimates[effect->first + effect->reference] : 0;
}

odds_status model_revise(Job *job, const odds_model *model, const double *estimates,
                         odds_model **revised) {
    const Encoding *encoding = &model->encoding;
    for (int32_t term = 0; term < encoding->terms; term++)
        if (!isfinite(estimates[term]))
            return FAIL(job, ODDS_BAD_USAGE, "the estimate of term %d is NaN or infinite", term);
    TRY(model_copy(job, model, revised));
    odds_model *copy = *revised;
    Terms *terms = &copy->terms;
    for (int k = 0; k < TERM_FIGURE_COUNT; k++)
        if (TERM_FIGURES[k].inference) *term_figure_place(terms, k) = NULL;
    copy->training.intervals = NULL;
    copy->training.level = NAN;

    terms->log_ratio = COPY(&copy->arena, double, estimates, encoding->terms);
    CHECK_MEMORY(job, &copy->arena);
    for (int32_t term = 0; term < encoding->terms; term++) {
        terms->estimate[term] = estimates[term];
        terms->listed[term] |= estimates[term] != 0;
    }
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        double from = baseline(encoding, effect, estimates);
        for (int32_t k = 0; k < effect->width; k++) terms->log_ratio[effect->first + k] -= from;
    }
    return model_finish(job, copy);
}
