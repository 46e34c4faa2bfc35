#include "train/evaluate.h"

#include <math.h>
#include <string.h>

#include "checks/checks.h"
#include "frame/designs.h"
#include "model/levels.h"
#include "predict/class_batch.h"
#include "train/verdict.h"

static int32_t column_named(const Table *table, const char *name) {
    int32_t column = name ? name_index_find(&table->names, name, strlen(name)) : NAME_ABSENT;
    return column < 0 ? -1 : column;
}

/* The model knows its outcome. For the test file of a fit the options describe the training file,
 * whose columns may stand in another order, and only the target must be there. */
static odds_status find_outcome_of_model(Job *job, const Options *options, const odds_model *model,
                                         const Table *table, OutcomeColumns *columns) {
    *columns = (OutcomeColumns){table->libsvm ? 0 : -1, -1, -1};
    const char *weights = weights_name(&options->outcome);
    if (!options->validation.test) TRY(outcome_find(job, &options->outcome, table, columns));
    else if (weights && table_find(table, weights) >= 0)
        columns->weights = table_find(table, weights);
    else if (weights)
        TRY(job_notice(job, "unweighted-test", NULL,
                       "%s has no column '%s', so each of its rows counts once", table->layout.file,
                       EXCERPT(weights)));
    if (model->training.sampled && !weights)
        TRY(job_notice(job, "unweighted-test", NULL,
                       "the model was fitted with sampling weights, and here each row counts once; "
                       "if these rows were sampled too, give {sampling-weights %s}",
                       EXCERPT(model->training.weights)));
    if (columns->target < 0) columns->target = column_named(table, model->target);
    if (columns->trials < 0) columns->trials = column_named(table, model->trials);
    if (columns->target >= 0) return ODDS_OK;
    return FAIL(job, ODDS_BAD_DATA, "%s has no column '%s', the model's outcome; %s",
                table->layout.file, EXCERPT(model->target),
                options->validation.test ? "a test file needs it"
                                         : ADVICE("name the outcome with {target COL}"));
}

static odds_status choose_grouping(Job *job, Table *table, const char *name, int32_t *chosen) {
    int32_t index = name ? table_find(table, name) : NONE;
    Column *column = index < 0 ? NULL : &table->columns[index];
    if (column && !table->libsvm && (!column->want || column->want == WANT_TEXT)) {
        column->want = WANT_TEXT;
        *chosen = index;
        return ODDS_OK;
    }
    return !name
               ? ODDS_OK
               : job_notice(job, "ungrouped-test", NULL,
                            "%s has no column '%s' to group by, so its rows count as independent, "
                            "and the intervals may be too narrow",
                            table->layout.file, EXCERPT(name));
}

/* The rows of a test file come in groups as the training rows do. */
static odds_status choose_groups(Job *job, Table *table, LabelledRows *rows) {
    const Options *options = rows->options;
    const FrameSpec *spec = &options->frame;
    bool sampled = options->outcome.sampling_weights;
    if (rows->model && rows->model->matched &&
        (spec->group || rows->columns.weights >= 0 || rows->columns.trials >= 0))
        return FAIL(job, ODDS_BAD_USAGE,
                    "a model of matched sets is measured set by set, without {group}, {weights}, "
                    "{sampling-weights} or {trials}");
    TRY(choose_grouping(job, table,
                        spec->group || !(sampled || options->validation.test) ? spec->group
                                                                              : spec->cluster,
                        &rows->group));
    if (sampled) TRY(choose_grouping(job, table, spec->strata, &rows->strata));
    return categories_choose(job, table, "by", options->measure.by, &rows->by);
}

static odds_status choose_for_model(Job *job, Table *table, void *context) {
    LabelledRows *rows = context;
    TRY(binding_choose(job, &rows->scorer.binding, table));
    TRY(find_outcome_of_model(job, rows->options, rows->model, table, &rows->columns));
    const int32_t roles[] = {rows->columns.target, rows->columns.weights, rows->columns.trials};
    for (int k = 0; k < 3; k++) {
        const Column *column = roles[k] < 0 ? NULL : &table->columns[roles[k]];
        if (column && (column->want == WANT_TEXT || (k == 0 && column->want)))
            return FAIL(job, ODDS_BAD_USAGE,
                        "%s is a column that the model reads, so it cannot be %s",
                        EXCERPT(column->name),
                        k ? "a count" : ADVICE("the outcome too; name that with {target COL}"));
    }
    TRY(outcome_want(job, table, rows->columns));
    return choose_groups(job, table, rows);
}

static odds_status choose_for_scores(Job *job, Table *table, void *context) {
    LabelledRows *rows = context;
    TRY(outcome_choose(job, &rows->options->outcome, table, &rows->columns));
    if (rows->columns.target < 0)
        return FAIL(job, ODDS_BAD_USAGE, "{score} needs {target COL}, the column of true labels");
    TRY(table_require(job, table, "score", rows->options->outcome.score, &rows->score));
    if (rows->score == rows->columns.target)
        return FAIL(job, ODDS_BAD_USAGE, "{target} and {score} both name the column %s",
                    EXCERPT(table->columns[rows->score].name));
    table->columns[rows->score].want = WANT_NUMBERS;
    return choose_groups(job, table, rows);
}

odds_status read_outcome_of_model(Job *job, LabelledRows *rows) {
    const odds_model *model = rows->model;
    const char *positive = rows->options->validation.test ? NULL : rows->options->outcome.positive;
    if (positive && same_level(positive, model->negative))
        return FAIL(
            job, ODDS_BAD_USAGE,
            "the model gives the probability of '%s', not of '%s'; to predict that class, fit "
            "or define the model with {positive}",
            EXCERPT(model->positive), EXCERPT(positive));
    const char *versus = rows->options->validation.test ? NULL : rows->options->outcome.versus;
    if (versus || model->grouping.positives.count) {
        const char *own = model->positive;
        Grouping grouping = model->grouping;
        if (!grouping.positives.count) grouping.positives = (TextList){&own, 1};
        return outcome_read_versus(job, rows->table, rows->columns, positive, versus, grouping,
                                   &rows->outcome);
    }
    KnownLabels known = {{model->positive, model->negative},
                         rows->options->validation.test
                             ? "spell them alike in both files"
                             : "give {positive} with the one that stands for the first"};
    return outcome_read(job, rows->table, rows->columns, positive, positive ? NULL : &known,
                        &rows->outcome);
}

static odds_status run_scorer(Job *job, Scorer *scorer, LabelledRows *rows) {
    Batch batch = {.weights = rows->outcome.weights,
                   .threshold = NAN,
                   .logits = NEW(&job->scratch, double, rows->table->rows)};
    CHECK_MEMORY(job, &job->scratch);
    job_stage(job, "scoring", -1);
    rows->scores.values = batch.logits;
    TRY(scorer_run(job, scorer, rows->table, &batch));
    if (!rows->alike.matched) return ODDS_OK;
    return sets_condition_scores(job, rows->alike, rows->table->rows, batch.weights,
                                 rows->outcome.outcomes, batch.logits);
}

static odds_status refuse_binomial_options(Job *job, const Options *options,
                                           const odds_model *model) {
    static const char *const NAMES[] = {"positive", "versus", "trials", "threshold"};
    for (size_t k = 0; k < sizeof NAMES / sizeof *NAMES; k++) {
        if (!options_given(options, NAMES[k])) continue;
        return FAIL(job, ODDS_BAD_USAGE, "{%s} is for binomial models, and this one is %s",
                    NAMES[k], FAMILY_NAMES[model->family->kind]);
    }
    if (options->measure.bins_by != BINS_BY_QUANTILE) return ODDS_OK;
    return require_binomial(job, model, ADVICE("{bins-by quantile}"));
}

static odds_status sweep_classes(Job *job, void *source, RowVisitor visitor) {
    return class_batch_visit(job, ((const LabelledRows *)source)->class_batch, true, visitor);
}

/* Only checks the rows: each sweep works their probabilities out anew. */
static odds_status score_several_classes(Job *job, LabelledRows *rows) {
    const Outcome *outcome = &rows->outcome;
    Batch batch = {.weights = outcome->weights, .threshold = NAN};
    job_stage(job, "scoring", -1);
    TRY(scorer_run(job, &rows->scorer, rows->table, &batch));
    rows->class_batch = batch.classes;
    rows->of_classes = (ClassScores){.count = rows->table->rows,
                                     .classes = (int)outcome->classes.count,
                                     .names = outcome->classes.items,
                                     .outcomes = outcome->outcomes,
                                     .weights = outcome->weights,
                                     .sweep = sweep_classes,
                                     .source = rows};
    return ODDS_OK;
}

static odds_status notice_labels_as_scores(Job *job, const LabelledRows *rows) {
    const Scores *scores = &rows->scores;
    bool seen[2] = {false, false};
    for (int64_t row = 0; row < scores->count; row++) {
        if (scores->weights && scores->weights[row] == 0) continue;
        double value = scores->values[row];
        if (value != 1 && value != 0 && value != -1) return ODDS_OK;
        seen[value == 1] = true;
    }
    if (!seen[0] || !seen[1]) return ODDS_OK;
    const char *name = rows->table->columns[rows->score].name;
    return job_notice(job, "labels-as-scores", name,
                      "%s holds verdicts, not scores, so the AUC and the other curves say little; "
                      "give {score} the classifier's probabilities",
                      EXCERPT(name));
}

static odds_status take_scores(Job *job, LabelledRows *rows) {
    const Table *table = rows->table;
    const Column *column = &table->columns[rows->score];
    const double *weights = rows->outcome.weights;
    if (!rows->outcome.positive)
        return FAIL(job, ODDS_BAD_USAGE,
                    "column %s holds only '%s'; name the positive class with {positive LABEL}",
                    EXCERPT(rows->outcome.target), EXCERPT(rows->outcome.negative));
    double *copy = NULL;
    if (column->single || column->stride != 1) copy = NEW(&job->scratch, double, table->rows);
    CHECK_MEMORY(job, &job->scratch);
    rows->scores.values = copy ? copy : column->values;
    for (int64_t row = 0; row < table->rows; row++) {
        double value = column_number(column, row);
        if (copy) copy[row] = value;
        if (!isfinite(value) && (!weights || weights[row] > 0))
            return FAIL(job, ODDS_BAD_DATA, "%s: the score is %s; correct it, or remove the row",
                        table_place(table, row, rows->score).text,
                        isnan(value) ? "missing" : "infinite");
    }
    return notice_labels_as_scores(job, rows);
}

static odds_status read_table(Job *job, const odds_data *data, LabelledRows *rows) {
    const Options *options = rows->options;
    const char *names[] = {options->outcome.target, options->outcome.score,
                           options->outcome.weights, options->outcome.trials};
    ReadPlan plan = {choose_for_scores, rows, .expected_names = {names, 4}};
    if (rows->model) {
        TRY(scorer_open(job, rows->model, rows->options->scoring.strict == SWITCH_ON,
                        &rows->scorer));
        if (options->scoring.points == SWITCH_ON) {
            TRY(breakdown_make(job, &options->scoring, &options->card, true, rows->model,
                               &rows->breakdown));
            binding_make_dense(&rows->scorer.binding);
        }
        plan = binding_plan(&rows->scorer.binding, choose_for_model, rows);
    }
    TRY(reader_open(job, data, &plan, &rows->reader));
    return reader_read_all(job, rows->reader, &rows->table);
}

static odds_status read_outcome(Job *job, LabelledRows *rows) {
    const odds_model *model = rows->model;
    if (!model)
        return outcome_read_as_asked(job, rows->table, rows->columns, &rows->options->outcome,
                                     &rows->outcome);
    if (is_binomial(model->family)) return read_outcome_of_model(job, rows);
    return outcome_read_classes(job, rows->table, rows->columns,
                                &(ClassList){model->classes, .of_model = true}, &rows->outcome);
}

/* Outside a survey, a row without a group is one of its own. */
static odds_status read_groups(Job *job, LabelledRows *rows) {
    const Table *table = rows->table;
    Outcome *outcome = &rows->outcome;
    if (rows->model && rows->model->matched) {
        TRY(outcome_keep_mixed_sets(job, table, rows->scorer.binding.sets, outcome));
        return matched_sets(job, table, rows->scorer.binding.sets, outcome->weights, &rows->alike);
    }
    if (rows->options->outcome.sampling_weights && rows->columns.weights >= 0) {
        outcome_scale_weights(outcome, table->rows);
        return survey_units(job, table, (SurveyColumns){rows->group, rows->strata},
                            outcome->weights, &rows->alike);
    }
    if (rows->group == NONE) return ODDS_OK;
    const Column *column = &rows->table->columns[rows->group];
    int32_t *codes = NEW(&job->scratch, int32_t, rows->table->rows), count = column->level_count;
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < rows->table->rows; row++)
        codes[row] = column->codes[row] < 0 ? count++ : column->codes[row];
    rows->alike = (Groups){codes, .count = count};
    return ODDS_OK;
}

odds_status labelled_rows_open(Job *job, const Options *options, const odds_model *model,
                               const odds_data *data, LabelledRows *rows) {
    *rows = (LabelledRows){options, .model = model, .group = NONE, .strata = NONE, .by = NONE};
    if (!model == !rows->options->outcome.score)
        return FAIL(job, ODDS_BAD_USAGE, "evaluate needs either a model or {score COL}");
    bool several = model && !is_binomial(model->family);
    if (several) TRY(refuse_binomial_options(job, options, model));
    TRY(read_table(job, data, rows));
    const Outcome *outcome = &rows->outcome;
    TRY(read_outcome(job, rows));
    TRY(read_groups(job, rows));
    TRY(categories_of(job, rows->table, "by", rows->by, &rows->subgroups));
    if (!several)
        rows->scores = (Scores){rows->table->rows, NULL, model, outcome->outcomes,
                                .weights = outcome->weights};
    double dropped = outcome->rows_without_outcome;
    if (dropped > 0)
        TRY(job_notice(job, "no-outcome", outcome->target,
                       "%.0f row%s of %s without an outcome %s left out", dropped, plural(dropped),
                       rows->table->layout.file, dropped == 1 ? "is" : "are"));
    if (!model) return take_scores(job, rows);
    TRY(several ? score_several_classes(job, rows) : run_scorer(job, &rows->scorer, rows));
    return scorer_notices(job, &rows->scorer);
}

void labelled_rows_close(LabelledRows *rows) {
    reader_close(rows->reader);
    scorer_close(&rows->scorer);
}

odds_status labelled_rows_rescore(Job *job, LabelledRows *rows, const odds_model *model) {
    rows->model = rows->scorer.binding.model = model;
    return run_scorer(job, &rows->scorer, rows);
}

odds_status labelled_rows_threshold(Job *job, const LabelledRows *rows, double fallback,
                                    double *threshold) {
    const ThresholdRule *rule = &rows->options->measure.threshold;
    if (rule->kind == RULE_FIXED && rows->model)
        return fixed_threshold(job, &rows->options->measure.threshold, fallback, threshold);
    *threshold = rule->text ? rule->value : fallback;
    return rule->kind == RULE_FIXED ? ODDS_OK
                                    : verdict_threshold(job, rule, &rows->scores, threshold);
}

Measured labelled_rows_measured(const LabelledRows *rows, double threshold) {
    const char *method = rows->model ? "a saved model on the given rows" : "given scores";
    return (Measured){rows->scores, threshold, NULL, rows->alike, rows->of_classes, method};
}

odds_status labelled_rows_assess(Job *job, const LabelledRows *rows, double threshold,
                                 Assessment *assessment) {
    const Outcome *outcome = &rows->outcome;
    *assessment = (Assessment){outcome->target,
                               outcome->positive,
                               outcome->negative,
                               outcome->rows_without_outcome,
                               outcome->rows_of_other_labels,
                               rows->options->measure.level,
                               .input = layout_copy(&job->kept, rows->table->layout),
                               .model = rows->model};
    CHECK_MEMORY(job, &job->kept);
    job_stage(job, "measuring", -1);
    const MeasureSpec *spec = &rows->options->measure;
    Measured measured = labelled_rows_measured(rows, threshold);
    TRY(measure_whole(job, spec, &measured, &assessment->evaluation));
    MeasureSpec of_parts = *spec;
    of_parts.ranks_only = isnan(assessment->evaluation.brier);
    return measure_subgroups(job, &of_parts, &measured, rows->subgroups, &assessment->groups);
}

odds_status notice_rule_on_same_rows(Job *job, const ThresholdRule *rule) {
    if (rule->kind == RULE_FIXED) return ODDS_OK;
    return job_notice(job, "rule-on-same-rows", NULL,
                      "{threshold %s} was applied to the rows that are measured, which flatters "
                      "the counts; confirm the threshold on other rows",
                      rule->text);
}

static odds_status evaluate_open(Job *job, LabelledRows *rows, Assessment *assessment) {
    const ThresholdRule *rule = &rows->options->measure.threshold;
    double threshold = NAN;
    double usual = rows->model ? rows->model->threshold : 0.5;
    Rounding rounding;
    if (rows->breakdown.points)
        TRY(labelled_rows_round(
            job, rows, rule->text && rule->kind == RULE_FIXED ? rule->value : usual, &rounding));
    TRY(labelled_rows_threshold(job, rows, usual, &threshold));
    TRY(labelled_rows_assess(job, rows, threshold, assessment));
    if (rows->breakdown.points) {
        assessment->card = &rows->breakdown.card;
        assessment->rounding = rounding;
        gains_in_points(assessment->card, &assessment->evaluation);
    }
    TRY(notice_rule_on_same_rows(job, rule));
    if (rows->class_batch && rows->group != NONE)
        TRY(job_notice(
            job, "unused-option", NULL,
            "{group} has no effect, since the figures of several classes have no intervals"));
    if (!rows->class_batch)
        TRY(check_direction(job, &assessment->evaluation,
                            rows->model ? NULL : rows->table->columns[rows->score].name,
                            rows->outcome.positive));
    return verdict_notices(job, &assessment->evaluation, CLASS_WEIGHT_NONE);
}

odds_status evaluate_rows(Job *job, const Options *options, const odds_model *model,
                          const odds_data *data, LabelledRows *rows, Assessment *assessment) {
    bool points = options->scoring.points == SWITCH_ON;
    TRY(breakdown_check_options(job, options, points));
    if (points && !model)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{points} needs a model; {score} takes a column of points as it is");
    TRY(labelled_rows_open(job, options, model, data, rows));
    return evaluate_open(job, rows, assessment);
}

odds_status evaluate_counts(Job *job, const Options *options, odds_counts counts,
                            Assessment *assessment) {
    double rows = counts.tp + counts.fn + counts.fp + counts.tn;
    if (!(rows > 0 && isfinite(rows)) ||
        fmin(fmin(counts.tp, counts.fn), fmin(counts.fp, counts.tn)) < 0)
        return FAIL(job, ODDS_BAD_USAGE,
                    "the counts TP,FN,FP,TN must each be 0 or more, and not all 0");
    double level = options->measure.level;
    *assessment = (Assessment){.rows_without_outcome = NAN,
                               .rows_of_other_labels = NAN,
                               .level = level,
                               .evaluation = measure_counts(counts, level)};
    assessment->evaluation.method = "given counts";
    return ODDS_OK;
}
