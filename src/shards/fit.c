/* The fit to all the shards, and then one for each fold of unseen rows. */
#include <math.h>

#include "base/distribution.h"
#include "base/number.h"
#include "shards/driver.h"
#include "shards/histogram.h"
#include "shards/shards.h"
#include "train/stages.h"
#include "train/verdict.h"

/* Every fold costs a fit's rounds, and one fold of many rows measures closely enough. */
static const double USUAL_HOLDOUT = 0.2;

typedef struct {
    int64_t count;
    double share;              /* of the rows in each, when they are drawn */
    const char *const *levels; /* or the levels of the column of folds */
    const char *method;
} Folds;

static odds_status choose_folds(Job *job, const ModelFrame *frame, Folds *folds) {
    const Options *options = job->options;
    if (frame->fold_column != NONE) {
        const Column *column = &frame->table->columns[frame->fold_column];
        if (column->level_count < 2)
            return FAIL(job, ODDS_BAD_DATA,
                        "{fold-column} needs two folds or more, and %s has one value",
                        EXCERPT(column->name));
        *folds = (Folds){column->level_count, 0, column->levels,
                         arena_format(&job->kept, "%d-fold cross-validation on %s",
                                      column->level_count, column->name)};
    } else if (options_given(options, "cv")) {
        *folds = (Folds){options->validation.cv,
                         options->validation.cv ? 1 / (double)options->validation.cv : 0, NULL,
                         arena_format(&job->kept, "%lld-fold cross-validation",
                                      (long long)options->validation.cv)};
    } else {
        double share =
            options_given(options, "holdout") ? options->validation.holdout : USUAL_HOLDOUT;
        *folds = (Folds){
            1, share, NULL,
            arena_format(&job->kept, "a hold-out of %s%%", number_rounded(100 * share, 6).text)};
    }
    CHECK_MEMORY(job, &job->kept);
    return ODDS_OK;
}

static HeldOut fold_at(const Folds *folds, int64_t fold) {
    if (folds->levels) return (HeldOut){.level = folds->levels[fold]};
    return (HeldOut){NULL, folds->share * (double)fold, folds->share * (double)(fold + 1)};
}

/* Fits to the other rows, with their own means and scales, and adds a fold's scores to `pooled`. */
static odds_status score_fold(Job *job, const Remote *whole, HeldOut held_out,
                              const ShardRequest *cells, Answer *pooled) {
    Arena mark = job->scratch;
    Driver *driver = whole->driver;
    ShardRequest request = driver->reading;
    request.held_out = held_out;
    Answer answer;
    TRY(driver_ask(job, driver, &request, &answer));
    if (answer.census.all.rows == driver->census.all.rows) return ODDS_OK; /* an empty fold */

    Remote remote;
    Estimate *estimate = &remote.estimate;
    TRY(remote_prepare(job, driver, held_out, &answer.census, &remote));
    TRY(estimate_solve_fold(job, estimate, whole->estimate.c, start_from(&whole->estimate)));
    double *theta = NEW(&job->scratch, double, estimate->encoding.terms);
    CHECK_MEMORY(job, &job->scratch);
    BINOMIAL.from_user(&estimate->design.terms, estimate->coefficients, theta);

    request = remote_request(&remote, TASK_SCORES, theta);
    request.centre = cells->centre;
    request.threshold = cells->threshold;
    request.bins = cells->bins;
    TRY(driver_ask(job, driver, &request, &answer));
    answer_add(pooled, &answer);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

static odds_status measure_folds(Job *job, const Remote *whole, const Folds *folds, Fit *fit) {
    const Outcome *outcome = &whole->driver->frame.outcome;
    ShardRequest cells = {.task = TASK_SCORES,
                          .centre = logit(outcome->positives / outcome->rows),
                          .threshold = fit->model->threshold,
                          .bins = job->options->measure.bins};
    Answer pooled;
    TRY(answer_open(job, &cells, &pooled));
    for (int64_t fold = 0; fold < folds->count; fold++) {
        job_stage(job, "measuring", (double)fold / (double)folds->count);
        TRY(score_fold(job, whole, fold_at(folds, fold), &cells, &pooled));
    }
    TRY(histogram_measure(job, &cells, &pooled, &fit->unseen, &fit->evaluation));
    fit->evaluation.method = folds->method;
    fit->measured = true;
    return verdict_notices(job, &fit->evaluation);
}

/* publish_model counts the positives among a number's missing values in the table, which has no
 * rows here. */
static void restore_gap_positives(const Estimate *estimate, odds_model *model) {
    for (int32_t e = 0; e < estimate->encoding.effect_count; e++) {
        const Effect *effect = &estimate->encoding.effects[e];
        if (effect->kind == EFFECT_MISSING)
            model->terms.positives[effect->first] =
                estimate->design.terms.outcome_sums[effect->first];
    }
}

odds_status shards_fit(Job *job, const odds_data *columns, odds_round_fn run_round, void *context,
                       Fit *fit) {
    Driver driver = {.run_round = run_round, .context = context};
    Folds folds;
    job_stage(job, "reading", -1);
    TRY(driver_open(job, columns, &fit->reader, &driver));
    TRY(choose_folds(job, &driver.frame, &folds));

    Remote whole;
    Start start;
    job_stage(job, "fitting", -1);
    TRY(remote_prepare(job, &driver, (HeldOut){0}, &driver.census, &whole));
    TRY(remote_guess(job, &whole, &start));
    TRY(fit_estimate(job, &whole.estimate, job->options->estimation.strength.c, start, fit));
    restore_gap_positives(&whole.estimate, fit->model);
    fit->passes = (double)driver.rounds;
    TRY(fixed_threshold(job, &job->options->measure.threshold, fit->model->threshold,
                        &fit->model->threshold));
    if (folds.count) TRY(measure_folds(job, &whole, &folds, fit));
    CHECK_MEMORY(job, &job->kept);
    return ODDS_OK;
}
