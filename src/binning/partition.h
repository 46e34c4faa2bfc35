/* The best way to join small, ordered cells of rows into a few bins. */
#ifndef ODDS_BINNING_PARTITION_H
#define ODDS_BINNING_PARTITION_H

#include <stdbool.h>
#include <stdint.h>

#include "base/job.h"

enum { MOST_CELLS = 160 };

typedef struct {
    double positives, negatives;
} ClassCounts;

static inline double counts_rows(ClassCounts counts) {
    return counts.positives + counts.negatives;
}

static inline double counts_rate(ClassCounts counts) {
    return counts.positives / counts_rows(counts);
}

static inline ClassCounts counts_sum(ClassCounts a, ClassCounts b) {
    return (ClassCounts){a.positives + b.positives, a.negatives + b.negatives};
}

/* The log likelihood of some rows at their own rate. */
double counts_likelihood(ClassCounts counts);

/* The way that the rate goes from the first bin on, and whether it may turn back once. */
typedef struct {
    int direction;
    bool turns;
} Trend;

typedef struct {
    int32_t starts[MOST_CELLS]; /* the first cell of each bin */
    int32_t count, turn;        /* the bin at a peak or a valley */
    double gain;                /* in log likelihood over one bin, less the cost of the cuts */
    Trend trend;
} Partition;

typedef struct {
    double least_rows, cut_cost;
} PartitionRules;

/* The greatest gain among the partitions that follow the trend, and in which every bin has enough
 * rows and both classes. It is exact, by dynamic programming over the last bin. One bin always
 * counts. `room` is from partition_room. */
typedef struct PartitionRoom PartitionRoom;
PartitionRoom *partition_room(Arena *arena, int32_t cells);
Partition partition_best(const ClassCounts *cells, int32_t count, PartitionRules rules, Trend trend,
                         PartitionRoom *room);

#endif
