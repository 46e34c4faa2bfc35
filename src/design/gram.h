/* Σ hᵢ·xᵢxᵢᵀ in a block, gathered from the tiles of a pass. */
#ifndef ODDS_DESIGN_GRAM_H
#define ODDS_DESIGN_GRAM_H

#include "design/block.h"

typedef struct GramBatch GramBatch;

/* Variables that follow the block's. `append` adds a row's entries, at rising positions. */
typedef struct {
    int count;
    double entries; /* of a row */
    void (*append)(const void *context, int64_t row, BlockRow *loaded);
    const void *context;
} Extension;

typedef struct {
    BlockLayout layout;
    Extension extension;
    bool single;
    Lanes lanes; /* the pass must have as many */
    int64_t stride;
    GramBatch *batches; /* by worker */
    int *in_order;      /* 0, 1, 2, … */
} GramSum;

/* For about `rows` rows, in job->scratch, which the caller checks. */
odds_status gram_sum_open(Job *job, const Design *design, Block block, double rows, bool single,
                          GramSum *gram);

/* The same in double precision, with more variables. Its lanes are read in the layout's order. */
odds_status gram_sum_extend(Job *job, const Design *design, Block block, double rows,
                            Extension extension, GramSum *gram);

/* Adds the first `count` rows that tile->kept lists, each with its h >= 0. For every tile. */
void gram_sum_add(const GramSum *gram, const Tile *tile, int count, const double *h);

void gram_sum_close(const GramSum *gram, Matrix *matrix);

#endif
