/* The lines of a scorecard: one for each thing that a cell, or a pair of cells, can be. */
#ifndef ODDS_PREDICT_CARD_LINES_H
#define ODDS_PREDICT_CARD_LINES_H

#include "base/range.h"
#include "predict/card.h"

/* What a cell of one input may be. */
typedef struct {
    enum { CATEGORY_LEVEL, CATEGORY_BIN, CATEGORY_NUMBER, CATEGORY_MISSING, CATEGORY_UNSEEN } kind;
    int32_t level; /* of the input's first effect, or NONE */
    const char *name;
    Value value;      /* a cell that falls in it */
    double low, high; /* of a bin */
} Category;

/* The counts are of training rows, and NaN where the model does not know them. */
typedef struct {
    const char *bin;
    double logit, points;
    double rows, positives, event_rate, woe;
    const Category *categories[2]; /* the second is NULL but in a product, and both for its rest */
} CardLine;

/* In job->scratch. Of a column, each cell is in exactly one, unless it is a 0/1 column. */
typedef struct {
    CardLine *items;
    int64_t count;
    double information_value;
} CardLines;

odds_status card_lines(Job *job, const Card *card, const Component *component, CardLines *lines);

/* Of their log odds. */
Range card_lines_range(CardLines lines);

#endif
