/* Adds a run of plain numbers to the scores of many rows. Each row's sum keeps its order, so the
 * speed comes from working on several rows at once. */
#ifndef ODDS_PREDICT_DENSE_H
#define ODDS_PREDICT_DENSE_H

#include <stdbool.h>
#include <stdint.h>

/* Cell (i, j) is columns[j][i * stride]. */
typedef struct {
    const void *const *columns;
    const double *estimates;
    int32_t width;
    int64_t stride;
    bool single;
} DenseRun;

/* z[i] += estimates[j] · cell (first + i, j), for each j in turn and every i below `count`. */
void dense_add(const DenseRun *run, int64_t first, int count, double *restrict z);

#endif
