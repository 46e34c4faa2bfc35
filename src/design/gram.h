/* Σ hᵢ·xᵢxᵢᵀ in a block, gathered from the tiles of a pass. */
#ifndef ODDS_DESIGN_GRAM_H
#define ODDS_DESIGN_GRAM_H

#include "design/block.h"

typedef struct GramBatch GramBatch;

typedef struct {
    BlockLayout layout;
    bool single;
    Lanes lanes; /* the pass must have as many */
    int64_t stride;
    GramBatch *batches; /* by worker */
    int *in_order;      /* 0, 1, 2, … */
} GramSum;

/* For about `rows` rows, in job->scratch, which the caller checks. */
odds_status gram_sum_open(Job *job, const Design *design, Block block, double rows, bool single,
                          GramSum *gram);

/* Adds the first `count` rows that tile->kept lists, each with its h >= 0. For every tile. */
void gram_sum_add(const GramSum *gram, const Tile *tile, int count, const double *h);

void gram_sum_close(const GramSum *gram, Matrix *matrix);

#endif
