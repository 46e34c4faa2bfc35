/* Copies of a model with other estimates. */
#include <math.h>
#include <string.h>

#include "model/model.h"
#include "model/ratio.h"

static odds_status require_finite(Job *job, const double *estimates, int64_t count, int32_t terms) {
    for (int64_t k = 0; k < count; k++)
        if (!isfinite(estimates[k]))
            return FAIL(job, ODDS_BAD_USAGE, "the estimate of term %d is NaN or infinite",
                        (int)(k % terms));
    return ODDS_OK;
}

static void drop_inference(Terms *terms) {
    for (int k = 0; k < TERM_FIGURE_COUNT; k++)
        if (TERM_FIGURES[k].inference) *term_figure_address(terms, k) = NULL;
}

static void replace_estimates(odds_model *model, const double *estimates, Terms *terms) {
    for (int32_t e = 0; model->strengths && e < model->encoding.effect_count; e++) {
        const Effect *effect = &model->encoding.effects[e];
        if (memcmp(estimates + effect->first, terms->estimate + effect->first,
                   (size_t)effect->width * sizeof *estimates) != 0)
            model->strengths[e] = NAN;
    }
    drop_inference(terms);
    model->training.intervals = NULL;
    model->profile.score = (BinnedRows){0};
    model->training.level = NAN;
    terms->log_ratio = log_ratios(&model->arena, &model->encoding, estimates);
    for (int32_t term = 0; term < model->encoding.terms; term++) {
        terms->estimate[term] = estimates[term];
        terms->listed[term] |= estimates[term] != 0;
        model->terms.listed[term] |= estimates[term] != 0;
    }
}

odds_status model_revise(Job *job, const odds_model *model, const double *estimates,
                         odds_model **revised) {
    TRY(require_finite(job, estimates, model->encoding.terms, model->encoding.terms));
    TRY(model_copy(job, model, revised));
    replace_estimates(*revised, estimates, &(*revised)->terms);
    return model_finish(job, *revised);
}

static odds_status revise_ordinal(Job *job, const odds_model *model, const double *estimates,
                                  const double *cutpoints, odds_model **revised) {
    int count = model->family->classes - 1;
    if (!cutpoints) return FAIL(job, ODDS_BAD_USAGE, "an ordinal model needs its cutpoints");
    for (int k = 0; k < count; k++)
        if (!isfinite(cutpoints[k] - cutpoints[0]) || (k && cutpoints[k] < cutpoints[k - 1]))
            return FAIL(job, ODDS_BAD_USAGE, "the cutpoints must be finite, and must not fall");
    if (estimates[0] != 0)
        return FAIL(job, ODDS_BAD_USAGE,
                    "an ordinal model has no intercept, so the estimate of term 0 must be 0");
    TRY(model_revise(job, model, estimates, revised));
    drop_inference(&(*revised)->cutpoints);
    memcpy((*revised)->cutpoints.estimate, cutpoints, (size_t)count * sizeof *cutpoints);
    return ODDS_OK;
}

odds_status model_revise_classes(Job *job, const odds_model *model, const double *estimates,
                                 const double *cutpoints, odds_model **revised) {
    if (model->family->kind == FAMILY_ORDINAL)
        return revise_ordinal(job, model, estimates, cutpoints, revised);
    if (cutpoints) return FAIL(job, ODDS_BAD_USAGE, "only an ordinal model has cutpoints");
    if (!model->by_class) return model_revise(job, model, estimates, revised);
    int32_t terms = model->encoding.terms;
    int64_t classes = model->classes.count;
    TRY(require_finite(job, estimates, classes * terms, terms));
    TRY(model_copy(job, model, revised));
    odds_model *copy = *revised;
    for (int64_t k = 0; k < classes; k++)
        replace_estimates(copy, estimates + k * terms, &copy->by_class[k]);
    const double *reference = copy->by_class[copy->family->reference].log_ratio;
    reference = reference ? COPY(&copy->arena, double, reference, terms) : NULL;
    CHECK_MEMORY(job, &copy->arena);
    for (int64_t k = 0; reference && k < classes; k++)
        for (int32_t term = 0; term < terms; term++)
            copy->by_class[k].log_ratio[term] -= reference[term];
    return model_finish(job, copy);
}
