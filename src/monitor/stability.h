/* The population stability index: how far the shares of some bins have moved since training. */
#ifndef ODDS_MONITOR_STABILITY_H
#define ODDS_MONITOR_STABILITY_H

#include "model/model.h"

/* Members are named as their JSON keys. */
typedef struct {
    const char *bin;
    double expected, actual, psi;
} BinShift;

typedef struct {
    const char *level;
    double rows;
} NewLevel;

typedef struct {
    const char *column; /* NULL for the score */
    const char *verdict;
    double psi, psi_by_chance;
    BinShift *bins; /* those with rows on either side, if they were wanted */
    NewLevel *new_levels;
    int64_t bin_count, new_level_count;
} Stability;

/* `rows` are by bin, as `training` has them. `input` is NULL for the score. Text and bins are in
 * `arena`, which may fail. */
Stability stability_of(Arena *arena, const Input *input, const BinnedRows *training,
                       const double *rows, bool with_bins);

#endif
