/* The target, weights and trials columns as a share of positives and a weight for each row. */
#ifndef ODDS_FRAME_OUTCOME_H
#define ODDS_FRAME_OUTCOME_H

#include "frame/classes.h"
#include "frame/labels.h"

typedef struct {
    int32_t target, weights, trials; /* -1 for one that is not in use */
} OutcomeColumns;

/* For a ChooseColumns: finds the target (in LIBSVM, the label) and the columns of the options
 * "weights" and "trials", and sets their `want`. Without the option "target" the target is -1. */
odds_status outcome_choose(Job *job, const OutcomeSpec *spec, Table *table,
                           OutcomeColumns *columns);

/* Its two halves. */
odds_status outcome_find(Job *job, const OutcomeSpec *spec, const Table *table,
                         OutcomeColumns *columns);
odds_status outcome_want(Job *job, Table *table, OutcomeColumns columns);

typedef struct {
    const char *target, *positive, *negative; /* in job->kept; a class without rows may be NULL */
    const double *outcomes;                   /* from 0 to 1; finite in every row */
    const double *weights; /* NULL for all 1. Counts the trials; 0 for a row without an outcome */
    double rows, positives;
    double rows_without_outcome, rows_of_other_labels;
    Grouping grouping; /* zeroed unless labels were grouped into the two classes */
    TextList classes;  /* of the other families, whose `outcomes` are numbers of these */
} Outcome;

/* Reads the labels as labels_classify does. Its arrays are the table's own where they can be, else
 * in job->scratch. One class alone is not an error here. */
odds_status outcome_read(Job *job, const Table *table, OutcomeColumns columns, const char *positive,
                         const KnownLabels *known, Outcome *outcome);

/* The same with labels grouped as the options "positive" and "versus" say. Where one is NULL,
 * `known` says. Rows of other labels are left out, with a notice. */
odds_status outcome_read_versus(Job *job, const Table *table, OutcomeColumns columns,
                                const char *positive, const char *versus, Grouping known,
                                Outcome *outcome);

/* One of those two, as the options say. */
odds_status outcome_read_as_asked(Job *job, const Table *table, OutcomeColumns columns,
                                  const OutcomeSpec *spec, Outcome *outcome);

/* The same for several classes, as classes_read takes them. */
odds_status outcome_read_classes(Job *job, const Table *table, OutcomeColumns columns,
                                 const ClassList *given, Outcome *outcome);

/* The classes, or the two sides of the option "versus", from the `rows` that each level of the
 * target has, wherever they lie. It has no arrays, and knows no weights. */
odds_status outcome_of_levels(Job *job, const Table *table, int32_t target, const double *rows,
                              const OutcomeSpec *spec, Outcome *outcome);

#endif
