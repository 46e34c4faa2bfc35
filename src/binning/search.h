/* The bins or the groups of one column. */
#ifndef ODDS_BINNING_SEARCH_H
#define ODDS_BINNING_SEARCH_H

#include "binning/cuts.h"
#include "binning/partition.h"
#include "frame/frame.h"

typedef struct {
    const ModelFrame *frame;
    const double *weights;
    double least_rows;
    int32_t cells;
} BinningRows;

/* A thread's own. */
typedef struct {
    RankedSample sample;
    PartitionRoom *room;
} Workspace;

typedef struct {
    double order;
    int32_t level;
} RankedLevel;

typedef struct {
    Trend trend;
    int32_t bins;      /* or groups */
    int32_t turn;      /* as in Partition */
    int32_t usual_bin; /* for a missing value, where it has no term of its own */
    bool zero_or_one;  /* it stays the number that it is */
    bool lines_matter; /* as in Binned */
    double cuts[MOST_CELLS];

    /* For text, the caller gives these room for each level, and the first for one more. */
    ClassCounts *by_level;
    RankedLevel *ranked;
    int32_t *level_of;
} Found;

/* They allocate nothing. One bin means that the column's ordinary values have no signal. */
void search_cuts(const BinningRows *rows, int32_t column, Workspace *space, Found *found);
void search_groups(const BinningRows *rows, int32_t column, Workspace *space, Found *found);

#endif
