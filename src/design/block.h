/* The rows of a design as the variables of a block.
 *
 * A layout keeps an order of its own: the block's dense terms, the intercept, and then the rest. So
 * a row is a short run of numbers and a few entries beyond it. */
#ifndef ODDS_DESIGN_BLOCK_H
#define ODDS_DESIGN_BLOCK_H

#include "design/tile.h"

typedef struct {
    const Design *design;
    int width, size;        /* of the run with its intercept, and of everything */
    int32_t *picked;        /* the dense columns that make the run */
    double *centre, *scale; /* that standardise it; `scale` goes on for the entries */
    int32_t *position;      /* by stored column: where an entry goes, or NONE */
    int32_t *order;         /* where each term of the block went */
} BlockLayout;

typedef struct {
    double *run; /* as stored, with 1 last */
    int count;
    int32_t *positions;
    double *values; /* standardised */
} BlockRow;

odds_status block_layout_open(Job *job, const Design *design, Block block, BlockLayout *layout);

BlockRow block_row_new(Arena *arena, const BlockLayout *layout);
void block_row_load(const BlockLayout *layout, const Tile *tile, int i, BlockRow *row);

/* Its halves: the dense cells of some rows, one run after another; and the entries of one. */
void block_runs_load(const BlockLayout *layout, const Cells *cells, const int *rows, int count,
                     double *runs);
void block_entries_load(const BlockLayout *layout, const Tile *tile, int i, BlockRow *row);

void block_row_standardise(const BlockLayout *layout, BlockRow *row);

/* From the lower triangle of a matrix in the layout's order to one in the block's. */
void block_reorder(const BlockLayout *layout, const Matrix *laid_out, Matrix *ordered);

#endif
