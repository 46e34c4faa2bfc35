/* Where a column of numbers may be cut, from an even sample of its rows. */
#ifndef ODDS_BINNING_CUTS_H
#define ODDS_BINNING_CUTS_H

#include "measure/sort.h"
#include "table/table.h"

enum { SAMPLED_FOR_CUTS = 4096 };

typedef struct {
    double value, passed; /* the weight up to and with this value */
} Ranked;

/* Distinct values, rising. */
typedef struct {
    Ranked *items;
    Keyed room; /* to sort in */
    int32_t count;
    double spacing; /* the rows that each one taken stands for */
} RankedSample;

/* An empty one with room for so many rows, in an arena that may fail. */
RankedSample sample_new(Arena *arena, int64_t rows);

/* Of the numbers that have a weight: all of them, if they are few enough. */
void sample_ranked(const Column *column, int64_t length, const double *weights,
                   RankedSample *sample);

/* Up to `cells` - 1 rising cuts, each the roundest number near its quantile, for bins of at least
 * so much weight. Returns how many. */
int32_t round_cuts(const RankedSample *sample, int32_t cells, double least_weight, double *cuts);

/* Up to nine. Each is the lowest value that has so many tenths of the weight under it. */
int32_t decile_cuts(const RankedSample *sample, double *cuts);

#endif
