/* Each column's odds ratios when it is fitted alone, to the same rows and with the same errors. */
#include "impute/pool.h"
#include "model/coefficients.h"
#include "train/stages.h"

/* A term that only other columns determine is free again. */
static odds_status hold_others(Job *job, const Estimate *whole, int32_t input, Estimate *alone) {
    const Encoding *encoding = whole->encoding;
    bool *held = COPY(&job->scratch, bool, whole->held, encoding->terms);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 1; j < encoding->terms; j++) {
        const Effect *effect = effect_of_term(encoding, j);
        if (effect->input != input || effect_type(effect)->product) held[j] = true;
        else if (whole->aliased[j] && effect_has_levels(effect) && whole->terms->deviation[j] > 0)
            held[j] = whole->frame->units.matched;
    }
    return estimate_holding(job, whole, held, alone);
}

static odds_status read_ratios(Job *job, const Estimate *alone, int32_t input, odds_model **model,
                               Fit *fit) {
    if (alone->solution.ending != SOLVED) return ODDS_OK;
    TRY(publish_model(job, alone, fit->model->training.level, model));
    if (estimate_has_intervals(alone)) {
        Covariance covariance;
        TRY(estimate_covariance(job, alone, &covariance));
        TRY(infer_intervals(job, alone, &covariance, *model, NULL));
    }
    int64_t count = 0;
    const Coefficient *rows = coefficients_list(&job->scratch, *model, &count);
    CHECK_MEMORY(job, &job->scratch);
    for (const Coefficient *row = rows; row < rows + count; row++) {
        const Effect *effect =
            row->column
                ? effect_of_term(alone->encoding, (int32_t)(row->place % alone->encoding->terms))
                : NULL;
        if (effect && effect->input == input && !effect_type(effect)->product)
            fit->crude[row->place] = (CrudeRatio){row->odds_ratio, row->odds_ratio_low,
                                                  row->odds_ratio_high, row->odds_ratio_p_value};
    }
    return ODDS_OK;
}

odds_status fit_crude_ratios(Job *job, const Learner *learner, const Estimate *whole, Fit *fit) {
    const Encoding *encoding = whole->encoding;
    if (encoding->terms > MOST_COVARIED)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{crude} takes up to %d terms, and here are %d; use fewer {features}",
                    MOST_COVARIED, encoding->terms);
    if (!whole->frame->has_intercept && !whole->frame->units.matched)
        return FAIL(job, ODDS_BAD_USAGE, "{crude} cannot go with {no-fit-intercept}");
    Arena mark = job->scratch;
    int32_t columns = encoding->input_count - (encoding->offset != NONE);
    Estimate *alone = NEW(&job->scratch, Estimate, columns);
    fit->crude = NEW(&job->kept, CrudeRatio, whole->rows->parameters);
    CHECK_MEMORY(job, &job->scratch);
    CHECK_MEMORY(job, &job->kept);
    for (int32_t p = 0; p < whole->rows->parameters; p++)
        fit->crude[p] = (CrudeRatio){NAN, NAN, NAN, NAN};
    for (int32_t i = 0; i < columns; i++) TRY(hold_others(job, whole, i, &alone[i]));
    if (whole->frame->imputations)
        TRY(pool_imputations(job, learner->backend, alone, columns, whole->c, learner->inner.seed));
    for (int32_t i = 0; i < columns; i++) {
        Arena before = job->scratch;
        job_stage(job, "fitting", (double)i / columns);
        if (!whole->frame->imputations) TRY(estimate_solve(job, &alone[i], whole->c, (Start){0}));
        odds_model *model = NULL;
        odds_status status = read_ratios(job, &alone[i], i, &model, fit);
        odds_model_free(model);
        TRY(status);
        arena_release(&job->scratch, before);
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
