/* Chooses the unseen rows, sets the model's threshold, and measures. */
#include <math.h>
#include <stdlib.h>

#include "base/distribution.h"
#include "base/number.h"
#include "base/sink.h"
#include "checks/checks.h"
#include "predict/csv_text.h"
#include "train/evaluate.h"
#include "train/stages.h"
#include "train/verdict.h"

/* What the unseen rows were given: those of folds, or else those of a test file. */
typedef struct {
    Folds *folds;
    double *thresholds; /* by fold, under a rule */
    Scores scores;
    const int64_t *lines; /* in a test file */
    Groups groups;        /* likewise */
    const char *method;
} Unseen;

static odds_status describe_folds(Job *job, const ModelFrame *frame, Resampling how,
                                  Unseen *unseen) {
    const Folds *folds = unseen->folds;
    int32_t by = frame->fold_column != NONE ? frame->fold_column : frame->group;
    const char *name = by == NONE ? NULL : frame->table->columns[by].name;
    if (how.holdout > 0 && name) { /* whole groups may come to quite another share */
        double held = 0;
        for (int64_t row = 0; row < folds->scores.count; row++) held += folds->scores.weights[row];
        unseen->method = arena_format(&job->kept, "a hold-out of %s%%, in %s groups of %s%s",
                                      number_rounded(100 * held / frame->outcome.rows, 2).text,
                                      how.in_order ? "the" : "whole", name,
                                      how.in_order ? " that start last" : "");
    } else if (how.holdout > 0) {
        unseen->method =
            arena_format(&job->kept, "a hold-out of %s%s%%", how.in_order ? "the last " : "",
                         number_rounded(100 * how.holdout, 6).text);
    }
    if (how.holdout > 0) return ODDS_OK;
    if (frame->fold_column != NONE && !folds->names)
        return FAIL(job, ODDS_BAD_DATA,
                    "{fold-column} needs two folds or more, and %s has one value", EXCERPT(name));
    unseen->method = arena_format(&job->kept, "%d-fold cross-validation%s%s", folds->count,
                                  !name          ? ""
                                  : folds->names ? " on "
                                                 : " grouped by ",
                                  name ? name : "");
    if (folds->names || folds->count == how.count) return ODDS_OK;
    const char *unit = frame->group == NONE ? "row" : "group";
    if (folds->count)
        return job_notice(job, "fewer-folds", NULL,
                          "one class has only %d %ss, so there are %d folds, not {cv %lld}",
                          folds->count, unit, folds->count, (long long)how.count);
    return job_notice(job, "fewer-folds", NULL,
                      "one class has only 1 %s, which no {cv} can both learn from and measure on, "
                      "so nothing is measured",
                      unit);
}

/* The user's own folds are kept as they are, though they may cut through a group. */
static odds_status notice_split_groups(Job *job, const ModelFrame *frame, const Folds *folds) {
    if (frame->fold_column == NONE || frame->group == NONE) return ODDS_OK;
    const Column *group = &frame->table->columns[frame->group];
    int32_t *home = NEW(&job->scratch, int32_t, group->level_count); /* the fold, from 1 */
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < frame->table->rows; row++) {
        if (!(weight_at(frame->outcome.weights, row) > 0)) continue;
        int32_t code = group->codes[row], fold = folds->of_score[row] + 1;
        if (home[code] && home[code] != fold)
            return job_notice(job, "split-group", group->name,
                              "{fold-column} puts the rows of %s = %s in different folds, against "
                              "{group}, which flatters the measured figures; to keep groups whole, "
                              "give {group} alone",
                              EXCERPT(group->name), EXCERPT(group->levels[code]));
        home[code] = fold;
    }
    return ODDS_OK;
}

static odds_status score_folds(Job *job, const Options *options, const Learner *learner,
                               Unseen *unseen) {
    const ValidationSpec *spec = &options->validation;
    Backend *backend = learner->backend;
    Resampling how = {spec->cv, spec->holdout, spec->in_order == SWITCH_ON, spec->seed};
    if (how.holdout == 0 && !options_given(options, "cv") && !options->frame.fold_column)
        how.holdout = backend->usual_holdout;
    TRY(backend->split(job, backend, (Subset){0}, how, &unseen->folds));
    TRY(describe_folds(job, &backend->frame, how, unseen));
    TRY(notice_split_groups(job, &backend->frame, unseen->folds));
    if (learner->rule->kind != RULE_FIXED)
        unseen->thresholds = NEW(&job->scratch, double, unseen->folds->count);
    CHECK_MEMORY(job, &job->scratch);
    return cross_validate(job, learner, unseen->folds, unseen->thresholds);
}

static odds_status score_test_file(Job *job, const Options *options, const odds_model *model,
                                   Unseen *unseen) {
    odds_data *data;
    TRY(odds_data_from_file(options->validation.test, &data, &job->error));
    ScoredRows rows;
    odds_status status = score_labelled_rows(job, options, model, data, &rows);
    odds_data_free(data);
    TRY(status);
    *unseen = (Unseen){.scores = rows.scores,
                       .lines = rows.lines,
                       .groups = rows.groups,
                       .method = arena_format(&job->kept, "the test file %s", rows.input.file)};
    return ODDS_OK;
}

static double threshold_at(const Unseen *unseen, const odds_model *model, int64_t row) {
    return unseen->thresholds ? unseen->thresholds[unseen->folds->of_score[row]] : model->threshold;
}

static void describe_row(const Fit *fit, const Unseen *unseen, int64_t row, CsvText *text) {
    const odds_model *model = fit->model;
    const Folds *folds = unseen->folds;
    double share = unseen->scores.outcomes[row], weight = weight_at(unseen->scores.weights, row);
    double z = unseen->scores.values[row], threshold = threshold_at(unseen, model, row);
    double probability = logistic(z);
    for (int positive = 1; positive >= 0; positive--) { /* a row of trials may be of both classes */
        double part = weight * (positive ? share : 1 - share);
        if (part == 0) continue;
        csv_text_number(text,
                        (double)(unseen->lines ? unseen->lines[row] : table_line(fit->table, row)));
        if (folds && folds->names)
            csv_text_cell(text, span_of(folds->names[folds->of_score[row]]), false);
        else csv_text_number(text, folds ? folds->of_score[row] + 1 : 1);
        csv_text_cell(text, span_of(positive ? model->positive : model->negative), false);
        csv_text_number(text, fabs(part - round(part)) < 1e-9 * part ? round(part) : part);
        csv_text_number(text, z);
        csv_text_number(text, probability);
        csv_text_number(text, threshold);
        csv_text_cell(text, span_of(probability >= threshold ? model->positive : model->negative),
                      false);
        csv_text_end_line(text);
    }
}

static odds_status save_predictions(Job *job, const char *path, const Fit *fit,
                                    const Unseen *unseen) {
    Sink *sink = NEW(&job->scratch, Sink, 1);
    CHECK_MEMORY(job, &job->scratch);
    TRY(sink_open(job, &(odds_output){.path = path}, sink));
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

/* Fitting noise lowers the training loss and raises the unseen loss by the same amount; fitting
 * signal lowers both. This is close to Efron and Tibshirani's (1997) relative overfitting rate. */
static double noise_share(const EstimationSpec *spec, const Fit *fit) {
    const Evaluation *evaluation = &fit->evaluation;
    const Scores *scores = &fit->unseen;
    double rows = fit->outcome.rows, rate = fit->outcome.positives / rows;
    double null = binomial_loss(logit(rate), rate, 1 - rate);
    double excess = evaluation->log_loss - evaluation->baseline_log_loss;
    if (spec->class_weight == CLASS_WEIGHT_BALANCED) { /* as the training loss is weighted */
        null = M_LN2;
        excess = -null;
        for (int64_t row = 0; row < scores->count; row++) {
            double half = weight_at(scores->weights, row) / 2, outcome = scores->outcomes[row];
            excess +=
                binomial_loss(scores->values[row], half * outcome / evaluation->positives,
                              half * (1 - outcome) / (evaluation->rows - evaluation->positives));
        }
    }
    double loss = -fit->log_likelihood / rows;
    double gain = null - (is_classical(spec->penalty) ? loss : fit->objective / rows);
    return gain > 0 ? fmax(fmin((null + excess - loss) / (2 * gain), 1), 0) : 1;
}

static void allow_for_fitting(const Options *options, const Folds *folds, Fit *fit) {
    Evaluation *evaluation = &fit->evaluation;
    double tested = evaluation->rows / fit->outcome.rows;
    evaluation->out_of_fold = true;
    if (folds->count > 1)
        evaluation->auc_within_folds = (double)(folds->pairs.ordered / folds->pairs.all);
    Overfitting fitting = {noise_share(&options->estimation, fit), 1 - tested / folds->count,
                           tested};
    measure_allow_for_fitting(evaluation, options->measure.level, fitting);
}

static odds_status assess(Job *job, const MeasureSpec *spec, Unseen *unseen, Fit *fit) {
    Folds *folds = unseen->folds;
    const Scores *scores = folds ? &folds->scores : &unseen->scores;
    bool *called = unseen->thresholds ? NEW(&job->scratch, bool, scores->count) : NULL;
    CHECK_MEMORY(job, &job->scratch);
    CHECK_MEMORY(job, &job->kept);
    for (int64_t row = 0; called && row < scores->count; row++)
        called[row] = weight_at(scores->weights, row) > 0 &&
                      logistic(scores->values[row]) >= threshold_at(unseen, fit->model, row);
    double threshold = fit->model->threshold;
    if (folds)
        TRY(fit->backend->measure(job, fit->backend, folds, spec, threshold, called,
                                  &fit->evaluation));
    else TRY(measure_scores(job, spec, scores, threshold, NULL, &fit->evaluation));
    if (unseen->groups.count)
        TRY(measure_allow_for_groups(job, scores, unseen->groups, NULL, spec->level,
                                     &fit->evaluation));
    fit->evaluation.method = unseen->method;
    fit->measured = true;
    fit->unseen = unseen->scores = *scores;
    return ODDS_OK;
}

typedef struct {
    const Table *table;
    const ClassScores *scores;
    const Folds *folds; /* NULL for a test file */
    Sink *sink;
    CsvText text;
} Lines;

static void describe_classes(void *context, int64_t row, const double *probabilities) {
    Lines *lines = context;
    const Folds *folds = lines->folds;
    const ClassScores *scores = lines->scores;
    CsvText *text = &lines->text;
    text->length = 0;
    csv_text_number(text, (double)table_line(lines->table, row));
    if (folds && folds->names)
        csv_text_cell(text, span_of(folds->names[folds->of_score[row]]), false);
    else csv_text_number(text, folds ? folds->of_score[row] + 1 : 1);
    csv_text_cell(text, span_of(scores->names[(int)scores->outcomes[row]]), false);
    csv_text_number(text, weight_at(scores->weights, row));
    for (int k = 0; k < scores->classes; k++) csv_text_number(text, probabilities[k]);
    csv_text_cell(text, span_of(scores->names[likeliest_class(probabilities, scores->classes)]),
                  false);
    csv_text_end_line(text);
    if (!text->failed) sink_write(lines->sink, text->bytes, text->length);
}

/* The rows come fold by fold. */
static odds_status save_class_predictions(Job *job, const char *path, const Table *table,
                                          const ClassScores *scores, const Folds *folds) {
    Lines lines = {table, scores, folds, .sink = NEW(&job->scratch, Sink, 1)};
    CHECK_MEMORY(job, &job->scratch);
    TRY(sink_open(job, &(odds_output){.path = path}, lines.sink));
    csv_text_add(&lines.text, span_of("line,fold,outcome,weight,"));
    for (int64_t k = 0; k < scores->classes; k++) {
        const char *name = arena_format(&job->scratch, "probability_%s", scores->names[k]);
        if (name) csv_text_cell(&lines.text, span_of(name), false);
    }
    csv_text_add(&lines.text, span_of("prediction\n"));
    if (!lines.text.failed) sink_write(lines.sink, lines.text.bytes, lines.text.length);
    odds_status status = scores->sweep(job, scores->source, (RowVisitor){describe_classes, &lines});
    if (!status && (lines.text.failed || job->scratch.failed)) status = OUT_OF_MEMORY(job);
    free(lines.text.bytes);
    return sink_close(job, lines.sink, status);
}

static odds_status measure_test_rows(Job *job, const LabelledRows *rows, Fit *fit) {
    const Options *options = rows->options;
    const char *path = options->validation.save_predictions;
    TRY(measure_classes(job, &options->measure, &rows->of_classes, &fit->evaluation));
    fit->evaluation.method = arena_format(&job->kept, "the test file %s", rows->table->layout.file);
    CHECK_MEMORY(job, &job->kept);
    fit->measured = true;
    TRY(verdict_notices(job, &fit->evaluation, options->estimation.class_weight));
    return path ? save_class_predictions(job, path, rows->table, &rows->of_classes, NULL) : ODDS_OK;
}

static odds_status test_classes(Job *job, const Options *options, Fit *fit) {
    odds_data *data;
    TRY(odds_data_from_file(options->validation.test, &data, &job->error));
    LabelledRows rows;
    odds_status status = labelled_rows_open(job, options, fit->model, data, &rows);
    if (!status) status = measure_test_rows(job, &rows, fit);
    labelled_rows_close(&rows);
    odds_data_free(data);
    return status;
}

static odds_status measure_classes_unseen(Job *job, const Options *options, const Unseen *unseen,
                                          Fit *fit) {
    const ValidationSpec *spec = &options->validation;
    if (spec->test) return test_classes(job, options, fit);
    if (!unseen->folds || !unseen->folds->count) return ODDS_OK;
    TRY(fit->backend->measure(job, fit->backend, unseen->folds, &options->measure, NAN, NULL,
                              &fit->evaluation));
    fit->evaluation.method = unseen->method;
    fit->evaluation.out_of_fold = fit->measured = true;
    TRY(verdict_notices(job, &fit->evaluation, options->estimation.class_weight));
    return spec->save_predictions
               ? save_class_predictions(job, spec->save_predictions, fit->table,
                                        &unseen->folds->of_classes, unseen->folds)
               : ODDS_OK;
}

odds_status measure_unseen(Job *job, const Options *options, const Learner *learner, Fit *fit) {
    const ValidationSpec *spec = &options->validation;
    const ThresholdRule *rule = learner->rule;
    odds_model *model = fit->model;
    Unseen unseen = {0};
    if (spec->cv && !spec->test) TRY(score_folds(job, options, learner, &unseen));
    if (!is_binomial(model->family)) return measure_classes_unseen(job, options, &unseen, fit);
    int32_t folds = unseen.folds ? unseen.folds->count : 0;
    if (rule->kind != RULE_FIXED) {
        Scores scores;
        if (folds > 1) scores = unseen.folds->scores;
        else TRY(scores_for_rule(job, learner, (Subset){0}, model->training.c, &scores));
        TRY(verdict_threshold(job, rule, &scores, &model->threshold));
        fit->threshold_rule = arena_text(&job->kept, rule->text);
    } else {
        TRY(fixed_threshold(job, rule, model->threshold, &model->threshold));
    }
    if (spec->test) TRY(score_test_file(job, options, model, &unseen));
    else if (!folds) return ODDS_OK;
    TRY(assess(job, &options->measure, &unseen, fit));
    if (folds) allow_for_fitting(options, unseen.folds, fit);
    else TRY(check_direction(job, &fit->evaluation, NULL, model->positive));
    TRY(verdict_notices(job, &fit->evaluation, learner->spec->class_weight));
    return spec->save_predictions ? save_predictions(job, spec->save_predictions, fit, &unseen)
                                  : ODDS_OK;
}
