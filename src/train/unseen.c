/* Measures on unseen rows. Whatever is learnt for a fold, its C and its threshold too, is learnt
 * from the other rows alone. */
#include <math.h>
#include <stdlib.h>

#include "base/distribution.h"
#include "base/number.h"
#include "base/sink.h"
#include "base/spool.h"
#include "predict/csv_text.h"
#include "train/evaluate.h"
#include "train/folds.h"
#include "train/stages.h"
#include "train/verdict.h"

/* Fits to `rest` and gives z to the rows of one fold. */
static odds_status score_fold(Job *job, const Estimate *whole, const double *rest, double c,
                              const Folds *folds, int32_t fold, double *z) {
    Arena mark = job->scratch;
    const Table *table = whole->frame->table;
    Estimate estimate;
    TRY(estimate_prepare(job, whole->frame, rest, false, &estimate));
    TRY(estimate_solve_fold(job, &estimate, c, start_from(whole)));
    double *all = NEW_ARRAYS(job, double, 1, table->rows);
    CHECK_MEMORY(job, &job->scratch);
    TRY(estimate_scores(job, &estimate, all));
    for (int64_t row = 0; row < table->rows; row++) {
        spool_shed_at(job, row);
        if (folds->of_row[row] != fold) continue;
        z[row] = all[row];
        if (!isfinite(z[row]))
            return FAIL(job, ODDS_BAD_DATA,
                        "%s: a number is so far from the other rows' that its score overflows",
                        table_place(table, row, NONE).text);
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* Cross-validated scores of the rows that `weights` count, for a rule to be applied to. */
static odds_status scores_for_a_rule(Job *job, Estimate *whole, const double *weights, double c,
                                     Scores *scores) {
    const ModelFrame *frame = whole->frame;
    double *z = NEW(&job->scratch, double, frame->table->rows);
    *scores = (Scores){frame->table->rows, z, true, frame->outcome.outcomes, weights};
    Folds folds;
    TRY(folds_for_choosing(job, frame, weights, &folds));
    for (int32_t fold = 0; fold < folds.count; fold++) {
        Arena mark = job->scratch;
        const double *rest = weights_without_fold(job, frame, weights, &folds, fold);
        CHECK_MEMORY(job, &job->scratch);
        TRY(score_fold(job, whole, rest, c, &folds, fold, z));
        arena_release(&job->scratch, mark);
    }
    if (folds.count) return ODDS_OK;
    for (int64_t row = 0; row < frame->table->rows; row++)
        folds.of_row[row] = weight_at(weights, row) > 0 ? 0 : NONE;
    TRY(score_fold(job, whole, weights, c, &folds, 0, z));
    return job_notice(job, "rule-on-same-rows", NULL,
                      "there are too few rows of one class to apply {threshold %s} by folds, so it "
                      "was applied to the rows that were fitted",
                      job->options->measure.threshold.text);
}

/* What the unseen rows were given. */
typedef struct {
    Scores scores;
    Outcome outcome;
    const int64_t *lines; /* of a test file; else the model frame's table knows them */
    Folds folds;
    double *thresholds; /* by fold, under a rule */
    const char *method;
} Unseen;

static odds_status run_folds(Job *job, Estimate *whole, Unseen *unseen) {
    const ModelFrame *frame = whole->frame;
    const ThresholdRule *rule = &job->options->measure.threshold;
    const Folds *folds = &unseen->folds;
    double *z = NEW(&job->scratch, double, frame->table->rows);
    unseen->scores.values = z;
    if (rule->kind != RULE_FIXED) unseen->thresholds = NEW(&job->scratch, double, folds->count);
    for (int32_t fold = 0; fold < folds->count; fold++) {
        Arena mark = job->scratch;
        job_stage(job, "measuring", (double)fold / folds->count);
        double c, *rest = weights_without_fold(job, frame, frame->outcome.weights, folds, fold);
        CHECK_MEMORY(job, &job->scratch);
        TRY(choose_c(job, frame, rest, NULL, &c));
        TRY(score_fold(job, whole, rest, c, folds, fold, z));
        if (unseen->thresholds) {
            Scores inner;
            bool met;
            TRY(scores_for_a_rule(job, whole, rest, c, &inner));
            TRY(measure_threshold(job, &inner, rule, &unseen->thresholds[fold], &met));
        }
        arena_release(&job->scratch, mark);
    }
    return ODDS_OK;
}

static odds_status hold_out(Job *job, const ModelFrame *frame, Unseen *unseen) {
    const Options *options = job->options;
    TRY(folds_hold_out(job, frame, &unseen->folds));
    if (!unseen->folds.count)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{holdout %s} leaves no row to measure on; give a larger share",
                    number_exact(options->validation.holdout).text);
    double *weights = NEW(&job->scratch, double, frame->table->rows);
    CHECK_MEMORY(job, &job->scratch);
    bool any_left = false;
    for (int64_t row = 0; row < frame->table->rows; row++) {
        double weight = weight_at(frame->outcome.weights, row);
        if (unseen->folds.of_row[row] == 0) weights[row] = weight;
        else any_left |= weight > 0;
    }
    if (!any_left)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{holdout %s} leaves no row to learn from; give a smaller share",
                    number_exact(options->validation.holdout).text);
    unseen->scores.weights = weights;
    unseen->method =
        arena_format(&job->kept, "a hold-out of %s%s%%",
                     switch_value(options->validation.in_order, false) ? "the last " : "",
                     number_rounded(100 * options->validation.holdout, 6).text);
    return ODDS_OK;
}

static odds_status split_into_folds(Job *job, const ModelFrame *frame, Unseen *unseen) {
    const Options *options = job->options;
    Folds *folds = &unseen->folds;
    TRY(folds_make(job, frame, frame->outcome.weights, options->validation.cv, folds));
    int32_t by = options->frame.fold_column ? frame->fold_column : frame->group;
    const char *name = by == NONE ? NULL : frame->table->columns[by].name;
    if (options->frame.fold_column && !folds->names)
        return FAIL(job, ODDS_BAD_DATA,
                    "{fold-column} needs two folds or more, and %s has one value", EXCERPT(name));
    unseen->method = arena_format(&job->kept, "%d-fold cross-validation%s%s", folds->count,
                                  !name          ? ""
                                  : folds->names ? " on "
                                                 : " grouped by ",
                                  name ? name : "");
    if (folds->names || folds->count == options->validation.cv) return ODDS_OK;
    const char *unit = frame->group == NONE ? "row" : "group";
    if (folds->count)
        return job_notice(job, "fewer-folds", NULL,
                          "one class has only %d %ss, so there are %d folds, not {cv %lld}",
                          folds->count, unit, folds->count, (long long)options->validation.cv);
    return job_notice(job, "fewer-folds", NULL,
                      "one class has only 1 %s, which no {cv} can both learn from and measure on, "
                      "so nothing is measured",
                      unit);
}

static odds_status score_test_file(Job *job, const odds_model *model, Unseen *unseen) {
    odds_data *data;
    TRY(odds_data_from_file(job->options->validation.test, &data, &job->error));
    ScoredRows rows;
    odds_status status = score_labelled_rows(job, model, data, &rows);
    odds_data_free(data);
    TRY(status);
    *unseen = (Unseen){.scores = rows.scores,
                       .lines = rows.lines,
                       .method = arena_format(&job->kept, "the test file %s", rows.input.file)};
    return ODDS_OK;
}

static double threshold_at(const Unseen *unseen, const odds_model *model, int64_t row) {
    return unseen->thresholds ? unseen->thresholds[unseen->folds.of_row[row]] : model->threshold;
}

static void describe_row(const Fit *fit, const Unseen *unseen, int64_t row, CsvText *text) {
    const odds_model *model = fit->model;
    const Folds *folds = &unseen->folds;
    double share = unseen->scores.outcomes[row], weight = weight_at(unseen->scores.weights, row);
    double z = unseen->scores.values[row], threshold = threshold_at(unseen, model, row);
    for (int positive = 1; positive >= 0; positive--) { /* a row of trials may be of both classes */
        double part = weight * (positive ? share : 1 - share);
        if (part == 0) continue;
        csv_text_number(text,
                        (double)(unseen->lines ? unseen->lines[row] : table_line(fit->table, row)));
        if (folds->names) csv_text_cell(text, span_of(folds->names[folds->of_row[row]]), false);
        else csv_text_number(text, folds->of_row ? folds->of_row[row] + 1 : 1);
        csv_text_cell(text, span_of(positive ? model->positive : model->negative), false);
        csv_text_number(text, fabs(part - round(part)) < 1e-9 * part ? round(part) : part);
        csv_text_number(text, z);
        csv_text_number(text, logistic(z));
        csv_text_number(text, threshold);
        csv_text_cell(text, span_of(logistic(z) >= threshold ? model->positive : model->negative),
                      false);
        csv_text_end_line(text);
    }
}

static odds_status save_predictions(Job *job, const Fit *fit, const Unseen *unseen) {
    Sink *sink = NEW(&job->scratch, Sink, 1);
    CHECK_MEMORY(job, &job->scratch);
    TRY(sink_open(job, &(odds_output){.path = job->options->validation.save_predictions}, sink));
    sink_text(sink, "line,fold,outcome,weight,logit,probability,threshold,prediction\n");
    CsvText text = {0};
    odds_status status = ODDS_OK;
    for (int64_t row = 0; row < unseen->scores.count && status == ODDS_OK; row++) {
        if (!(weight_at(unseen->scores.weights, row) > 0)) continue;
        text.length = 0;
        describe_row(fit, unseen, row, &text);
        if (text.failed) status = OUT_OF_MEMORY(job);
        else sink_write(sink, text.bytes, text.length);
        if (row % 4096 == 0 && status == ODDS_OK) status = job_poll(job, false);
    }
    free(text.bytes);
    return sink_close(job, sink, status);
}

static odds_status assess(Job *job, const Unseen *unseen, Fit *fit) {
    const Scores *scores = &unseen->scores;
    bool *called = unseen->thresholds ? NEW(&job->scratch, bool, scores->count) : NULL;
    CHECK_MEMORY(job, &job->scratch);
    CHECK_MEMORY(job, &job->kept);
    for (int64_t row = 0; called && row < scores->count; row++)
        called[row] = weight_at(scores->weights, row) > 0 &&
                      logistic(scores->values[row]) >= threshold_at(unseen, fit->model, row);
    TRY(measure_scores(job, scores, fit->model->threshold, called, &fit->evaluation));
    fit->evaluation.method = unseen->method;
    fit->measured = true;
    fit->unseen = *scores;
    TRY(verdict_notices(job, &fit->evaluation));
    return job->options->validation.save_predictions ? save_predictions(job, fit, unseen) : ODDS_OK;
}

odds_status measure_unseen(Job *job, Estimate *whole, Fit *fit) {
    const Options *options = job->options;
    const ModelFrame *frame = whole->frame;
    Unseen unseen = {.scores = {frame->table->rows, NULL, true, frame->outcome.outcomes,
                                frame->outcome.weights}};
    if (options_given(options, "holdout")) TRY(hold_out(job, frame, &unseen));
    else if (options->validation.cv && !options->validation.test)
        TRY(split_into_folds(job, frame, &unseen));
    if (unseen.folds.count) TRY(run_folds(job, whole, &unseen));

    if (options->measure.threshold.kind != RULE_FIXED) {
        Scores scores = unseen.scores;
        if (unseen.folds.count < 2)
            TRY(scores_for_a_rule(job, whole, frame->outcome.weights, whole->c, &scores));
        TRY(verdict_threshold(job, &scores, &fit->model->threshold));
        fit->threshold_rule = arena_text(&job->kept, options->measure.threshold.text);
    } else {
        TRY(fixed_threshold(job, &job->options->measure.threshold, fit->model->threshold,
                            &fit->model->threshold));
    }
    if (options->validation.test) TRY(score_test_file(job, fit->model, &unseen));
    return unseen.scores.values ? assess(job, &unseen, fit) : ODDS_OK;
}
