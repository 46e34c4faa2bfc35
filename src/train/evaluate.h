/* Measures a model, or anyone's scores, on labelled rows. */
#ifndef ODDS_TRAIN_EVALUATE_H
#define ODDS_TRAIN_EVALUATE_H

#include "frame/outcome.h"
#include "measure/subgroups.h"
#include "predict/breakdown.h"
#include "predict/scorer.h"

/* Labelled rows that stay open, to be scored again. */
typedef struct {
    const Options *options;
    const odds_model *model; /* NULL for the column that the option "score" names */
    Scorer scorer;
    Reader *reader;
    Table *table;
    OutcomeColumns columns;
    int32_t score, group, strata, by; /* columns, or -1 */
    Groups alike;
    Categories subgroups;
    Outcome outcome;
    Scores scores; /* for a binomial model or a column; or else: */
    ClassScores of_classes;
    const ClassBatch *class_batch;
    Breakdown breakdown; /* under the option "points" */
} LabelledRows;

/* labelled_rows_close follows, even after a failure. `rows` must not move. */
odds_status labelled_rows_open(Job *job, const Options *options, const odds_model *model,
                               const odds_data *data, LabelledRows *rows);
void labelled_rows_close(LabelledRows *rows);

/* From the table and its `columns`. The option "positive" says which of the file's labels stands
 * for the model's positive class. */
odds_status read_outcome_of_model(Job *job, LabelledRows *rows);

/* Replaces the scores with those of a model that has the same inputs. */
odds_status labelled_rows_rescore(Job *job, LabelledRows *rows, const odds_model *model);

/* The model before its points were rounded, and how far that moved a row's probability. */
typedef struct {
    double auc, log_loss, mean_change, largest_change, changed_predictions;
} Rounding;

/* What evaluate reports. Members are named as their JSON keys; text is in job->kept. */
typedef struct {
    const char *target, *positive, *negative;
    double rows_without_outcome, rows_of_other_labels, level;
    Layout input;
    Evaluation evaluation;
    const odds_model *model; /* or NULL */
    Subgroups groups;
    const Card *card; /* if its totals were measured; else NULL */
    Rounding rounding;
} Assessment;

Measured labelled_rows_measured(const LabelledRows *rows, double threshold);

/* Raises the notice if the threshold is a rule. */
odds_status notice_rule_on_same_rows(Job *job, const ThresholdRule *rule);

odds_status labelled_rows_assess(Job *job, const LabelledRows *rows, double threshold,
                                 Assessment *assessment);

/* The option "threshold": `fallback` if it is not given, and a rule applied to these rows. */
odds_status labelled_rows_threshold(Job *job, const LabelledRows *rows, double fallback,
                                    double *threshold);

/* points.c: replaces each score with the log odds that the row's total on the card stands for. */
odds_status labelled_rows_round(Job *job, LabelledRows *rows, double threshold, Rounding *rounding);

/* Makes totals of the probabilities that bound the rows of a gains table. */
void gains_in_points(const Card *card, Evaluation *evaluation);

/* `rows` start zeroed and are left open: labelled_rows_close follows, even after a failure. */
odds_status evaluate_rows(Job *job, const Options *options, const odds_model *model,
                          const odds_data *data, LabelledRows *rows, Assessment *assessment);
odds_status evaluate_counts(Job *job, const Options *options, odds_counts counts,
                            Assessment *assessment);

#endif
