/* Where a column's knots go. They come in an order, so that fewer are a subset of more. */
#ifndef ODDS_ADDITIVE_KNOTS_H
#define ODDS_ADDITIVE_KNOTS_H

#include "table/table.h"

enum { MOST_KNOTS = 256 };

typedef struct {
    int count;
    double values[MOST_KNOTS];    /* rising, from the column's least to its greatest */
    double quantiles[MOST_KNOTS]; /* how far along the rows each lies */
    int turns[MOST_KNOTS];        /* the best n are those whose turn is under n */
} Knots;

typedef struct {
    const Column *column;
    double low, high; /* of the rows that count */
    Knots *knots;
} KnotRequest;

/* Places at most `most` for each request. `weights` is NULL for all 1. */
odds_status knots_place(Job *job, const KnotRequest *requests, int32_t count, const double *weights,
                        int64_t length, int most);

#endif
