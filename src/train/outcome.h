/* The target, weights and trials columns as a share of positives and a weight for each row. */
#ifndef ODDS_TRAIN_OUTCOME_H
#define ODDS_TRAIN_OUTCOME_H

#include "train/labels.h"

typedef struct {
    int32_t target, weights, trials; /* -1 for one that is not in use */
} OutcomeColumns;

/* For a ChooseColumns: finds the target (in LIBSVM, the label) and the columns of the options
 * "weights" and "trials", and sets their `want`. Without the option "target" the target is -1. */
odds_status outcome_choose(Job *job, Table *table, OutcomeColumns *columns);

/* Its two halves. */
odds_status outcome_find(Job *job, const Table *table, OutcomeColumns *columns);
odds_status outcome_want(Job *job, Table *table, OutcomeColumns columns);

/* The usage error for a fit without a target. It lists the two-valued columns of a table that was
 * read with WANT_EITHER. */
odds_status outcome_ask_for_target(Job *job, const Table *table);

typedef struct {
    const char *target, *positive, *negative; /* in job->kept; a class without rows may be NULL */
    const double *outcomes;                   /* from 0 to 1; finite in every row */
    const double *weights; /* NULL for all 1. Counts the trials; 0 for a row without an outcome */
    double rows, positives;
    double rows_without_outcome;
} Outcome;

/* Reads the labels as the option "positive" says. Its arrays are the table's own where they can
 * be, else in job->scratch. One class alone is not an error here. */
odds_status outcome_read(Job *job, const Table *table, OutcomeColumns columns, Outcome *outcome);

/* The same, but unless `known` is NULL the labels must be those of a model. */
odds_status outcome_read_as(Job *job, const Table *table, OutcomeColumns columns,
                            const LabelPair *known, Outcome *outcome);

#endif
