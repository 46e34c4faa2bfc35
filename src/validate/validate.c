#include "validate/validate.h"

#include "base/distribution.h"
#include "impute/pool.h"

enum { USUAL_FOLDS = 5, MOST_INNER_FOLDS = 10 };

Resampling inner_resampling(const ValidationSpec *spec) {
    int64_t count = spec->cv ? spec->cv : USUAL_FOLDS;
    return (Resampling){count < MOST_INNER_FOLDS ? count : MOST_INNER_FOLDS, .seed = spec->seed,
                        .inner = true};
}

odds_status fit_once(Job *job, const Learner *learner, Subset rows, double c, Estimate *estimate) {
    Tuning tuning = {.c = c};
    if (isnan(c)) TRY(tune_c(job, learner, rows, &tuning));
    TRY(estimate_prepare(job, learner->backend, learner->spec, rows, estimate));
    if (estimate->frame->imputations)
        TRY(pool_imputations(job, learner->backend, estimate, 1, tuning.c, learner->inner.seed));
    else
        TRY(estimate_solve_fold(job, estimate, tuning.c, learner->start,
                                !estimate->binning.backend));
    if (estimate->binning.backend) {
        TRY(estimate_join_bins(job, estimate));
        TRY(estimate_bend(job, estimate));
    }
    return estimate_notice_unfinished(job, estimate);
}

odds_status score_fold(Job *job, const Learner *learner, Subset rows, double *c) {
    Arena mark = job->scratch;
    Estimate estimate;
    TRY(fit_once(job, learner, rows, *c, &estimate));
    TRY(estimate_score_fold(job, learner->backend, &estimate, NULL));
    *c = estimate.c;
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

odds_status scores_for_rule(Job *job, const Learner *learner, Subset rows, double c,
                            Scores *scores) {
    Folds *folds;
    TRY(learner->backend->split(job, learner->backend, rows, learner->inner, &folds));
    for (int32_t fold = 0; fold < folds->count || !fold; fold++)
        TRY(score_fold(job, learner, (Subset){folds, fold}, &c));
    *scores = folds->scores;
    if (folds->count) return ODDS_OK;
    return job_notice(job, "rule-on-same-rows", NULL,
                      "there are too few rows of one class to apply {threshold %s} by folds, so it "
                      "was applied to the rows that were fitted",
                      learner->rule->text);
}

odds_status cross_validate(Job *job, const Learner *learner, Folds *folds, FoldVerdicts *verdicts) {
    bool by_rule = learner->rule->kind != RULE_FIXED;
    double *thresholds = by_rule ? NEW(&job->scratch, double, folds->count) : NULL;
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t fold = 0; fold < folds->count; fold++) {
        job_stage(job, "measuring", (double)fold / folds->count);
        Subset rows = {folds, fold};
        double c = NAN;
        TRY(score_fold(job, learner, rows, &c));
        if (!thresholds) continue;
        Arena mark = job->scratch;
        Scores inner;
        bool met;
        TRY(scores_for_rule(job, learner, rows, c, &inner));
        TRY(measure_threshold(job, &inner, learner->rule, &thresholds[fold], &met));
        arena_release(&job->scratch, mark);
    }
    const Scores *scores = &folds->scores;
    bool *called = thresholds && folds->count ? NEW(&job->scratch, bool, scores->count) : NULL;
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; called && row < scores->count; row++)
        called[row] = weight_at(scores->weights, row) > 0 &&
                      logistic(scores->values[row]) >= thresholds[folds->of_score[row]];
    *verdicts = (FoldVerdicts){thresholds, called};
    return ODDS_OK;
}
