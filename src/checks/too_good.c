/* An unseen AUC near 1 that rests on one or two columns, as when the outcome was copied into a
 * column with a few errors. One pass finds the suspects, and only then is anything refitted. */
#include "base/number.h"
#include "checks/traps.h"

enum { FEWEST_EVENTS = 15, FOLDS = 3, MOST_ROWS_FOR_FOLDS = 20000, SUSPECTS = 2 };
static const double NEAR_ONE = 0.97, TIMES_MORE_ERRORS = 5;

/* For one column, and for two: the share of the score that makes them suspects, and the AUC without
 * them that is a collapse. */
static const double LEADING_SHARE[SUSPECTS] = {0.6, 0.75}, COLLAPSED[SUSPECTS] = {0.9, 0.8};

typedef struct {
    int32_t inputs[SUSPECTS];
    double shares[SUSPECTS]; /* of the first, and of both */
} Suspects;

/* The gap between the classes' mean scores is Σ θⱼ·gⱼ, for the null model's gradient g, and so
 * splits among the columns (Pratt 1987). A product's part is halved between its two. */
static odds_status split_gap(Job *job, const Estimate *estimate, double *parts) {
    const Encoding *encoding = estimate->encoding;
    Rows *rows = estimate->rows;
    double *null = NEW(&job->scratch, double, rows->parameters);
    Sums sums = {.theta = null, .gradient = NEW(&job->scratch, double, rows->parameters)};
    CHECK_MEMORY(job, &job->scratch);
    rows->fit_null(rows, null);
    TRY(rows->sum(job, rows, &sums));
    for (int32_t j = 1; j < rows->parameters; j++) {
        const Effect *effect = effect_of_term(encoding, term_of_parameter(estimate, j));
        double centred = sums.gradient[j] - rows->x.mean[j] * sums.gradient[0];
        double part = -estimate->solution.theta[j] * centred;
        parts[effect->input] += part / 2;
        parts[effect_second_input(encoding, effect)] += part / 2;
    }
    return ODDS_OK;
}

/* Curves and surfaces go by the variance of what they add. */
static void split_variance(const Estimate *estimate, double *parts) {
    const Encoding *encoding = estimate->encoding;
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        double part = fmax(pow(estimate->additive->strengths[e], 2), 0);
        for (int32_t j = effect->first;
             j < effect->first + effect->width && !effect_type(effect)->interpolates; j++)
            part += pow(estimate->coefficients[j] * estimate->terms->deviation[j], 2);
        parts[effect->input] += part / 2;
        parts[effect_second_input(encoding, effect)] += part / 2;
    }
}

static odds_status find_suspects(Job *job, const Estimate *estimate, Suspects *suspects) {
    const Encoding *encoding = estimate->encoding;
    double *parts = NEW(&job->scratch, double, encoding->input_count), total = 0;
    CHECK_MEMORY(job, &job->scratch);
    if (estimate->additive) split_variance(estimate, parts);
    else TRY(split_gap(job, estimate, parts));
    for (int32_t input = 0; input < encoding->input_count; input++) total += parts[input];
    for (int k = 0; k < SUSPECTS; k++) {
        int32_t best = 0;
        for (int32_t input = 1; input < encoding->input_count; input++)
            if (parts[input] > parts[best]) best = input;
        suspects->inputs[k] = best;
        suspects->shares[k] = (k ? suspects->shares[k - 1] : 0) + parts[best] / total;
        parts[best] = -INFINITY;
    }
    return ODDS_OK;
}

static void hold_column(Estimate *estimate, int32_t column) {
    const int32_t *columns = estimate->frame->input_columns;
    const Encoding *encoding = estimate->encoding;
    for (int32_t j = 1; j < estimate->rows->parameters; j++) {
        const Effect *effect = effect_of_term(encoding, term_of_parameter(estimate, j));
        estimate->held[j] |= columns[effect->input] == column ||
                             columns[effect_second_input(encoding, effect)] == column;
    }
    estimate->problem.held = estimate->held; /* with two classes, a parameter is a term */
}

/* A ridge fit, which is quick and exists. *auc is left alone if unpenalised terms separate.
 */
static odds_status auc_without(Job *job, const Learner *learner, Folds *folds,
                               const int32_t *columns, int count, double *auc) {
    Backend *backend = learner->backend;
    const Options *usual = options_default();
    for (int32_t fold = 0; fold < folds->count; fold++) {
        Arena mark = job->scratch;
        Estimate estimate;
        TRY(estimate_prepare(job, backend, &usual->estimation, (Subset){folds, fold}, &estimate));
        for (int k = 0; k < count; k++) hold_column(&estimate, columns[k]);
        TRY(estimate_solve(job, &estimate, usual->estimation.strength.c, (Start){0}));
        TRY(estimate_bend(job, &estimate));
        if (has_no_optimum(&estimate)) return ODDS_OK;
        TRY(estimate_score_fold(job, backend, &estimate, NULL));
        arena_release(&job->scratch, mark);
    }
    Evaluation evaluation;
    TRY(backend->measure(job, backend, folds, &usual->measure, 0.5, NULL, &evaluation));
    *auc = evaluation.auc;
    return ODDS_OK;
}

static odds_status raise_too_good(Job *job, const Encoding *encoding, const int32_t *inputs,
                                  int count, double with, double without) {
    const char *first = encoding->inputs[inputs[0]].name;
    return job_notice(job, "too-good", first,
                      "the AUC of %s falls to %s without %s%s%s. If %s known only after the "
                      "outcome, or made from it, leave %s out with {ignore}",
                      number_rounded(with, 3).text, number_rounded(without, 2).text, EXCERPT(first),
                      count > 1 ? " and " : "",
                      count > 1 ? EXCERPT(encoding->inputs[inputs[1]].name) : "",
                      count > 1 ? "they are" : "that is", count > 1 ? "them" : "it");
}

odds_status notice_too_good(Job *job, const Learner *learner, const Estimate *estimate,
                            const Evaluation *unseen) {
    const ModelFrame *frame = estimate->frame;
    const Encoding *encoding = estimate->encoding;
    int32_t columns = encoding->input_count - (encoding->offset != NONE);
    if (!(unseen->auc >= NEAR_ONE) || columns < 3 ||
        fmin(unseen->positives, unseen->rows - unseen->positives) < FEWEST_EVENTS)
        return ODDS_OK;
    Suspects suspects;
    TRY(find_suspects(job, estimate, &suspects));
    Resampling how = {.count = FOLDS, .seed = learner->inner.seed};
    if (frame->length > MOST_ROWS_FOR_FOLDS && frame->group == NONE) how.holdout = 1.0 / FOLDS;
    Folds *folds = NULL;
    for (int count = 1; count <= SUSPECTS && 2 * count < columns; count++) {
        if (!(suspects.shares[count - 1] >= LEADING_SHARE[count - 1])) continue;
        job_stage(job, "measuring", -1);
        if (!folds) TRY(learner->backend->split(job, learner->backend, (Subset){0}, how, &folds));
        double without = NAN;
        const int32_t held[SUSPECTS] = {frame->input_columns[suspects.inputs[0]],
                                        frame->input_columns[suspects.inputs[1]]};
        if (folds->count) TRY(auc_without(job, learner, folds, held, count, &without));
        if (without < COLLAPSED[count - 1] && 1 - without >= TIMES_MORE_ERRORS * (1 - unseen->auc))
            return raise_too_good(job, encoding, suspects.inputs, count, unseen->auc, without);
    }
    return ODDS_OK;
}
