/* The distinct values of an outcome column, and which of them is the positive class. */
#ifndef ODDS_FRAME_LABELS_H
#define ODDS_FRAME_LABELS_H

#include "table/table.h"

enum { MOST_LABELS = 8 }; /* as many as a message lists */

typedef struct {
    const char *text; /* the commonest spelling */
    double number;    /* in a column of numbers */
    int64_t rows;
} Label;

typedef struct {
    Label items[MOST_LABELS];
    int count;
    bool more;              /* there are others besides */
    const int8_t *of_level; /* in a column of text, each level's label */
    bool zeros_and_ones;    /* the column is contiguous doubles, each 0 or 1 */
} Labels;

/* Merges spellings of one label. What it allocates is in job->scratch. */
odds_status labels_count(Job *job, const Table *table, int32_t index, Labels *labels);

/* The spellings of the two classes. */
typedef struct {
    const char *positive, *negative;
} LabelPair;

typedef struct {
    LabelPair pair;
    const char *remedy; /* for other labels; words for ADVICE */
} KnownLabels;

/* Sorts the labels into classes: as `positive` says, unless it is NULL, or as the model's that are
 * `known`. A class without rows gets the name that it would have, or NULL. Afterwards a label is
 * positive if its text is the pointer pair->positive. */
odds_status labels_classify(Job *job, const Table *table, int32_t column, const Labels *labels,
                            const char *positive, const KnownLabels *known, LabelPair *pair);

#endif
