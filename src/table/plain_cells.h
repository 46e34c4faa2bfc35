/* Runs of cells that hold plain numbers: many at once by the kernel, or one by one. */
#ifndef ODDS_TABLE_PLAIN_CELLS_H
#define ODDS_TABLE_PLAIN_CELLS_H

#include "kernel/kernel.h"
#include "table/syntax.h"

/* Serves one thread, for a stretch of rows. */
typedef struct {
    double *const *columns; /* NULL where a column is not plain, and past the last */
    int mark;
    const Kernels *kernel; /* NULL once it is known not to pay */
    int64_t bytes, cells;  /* given to the kernel */
    int64_t misses;        /* cells that it left unread */

    /* The kernel's last answer, which outlasts an odd cell in its midst. */
    const char *text;
    int32_t first_column;
    Decimals ahead;
} PlainCells;

void plain_cells_open(PlainCells *plain, double *const *columns, int mark);

/* Reads cells from `column` on into item `place` of their columns, for as long as they are plain
 * numbers, and returns the next column. The row is followed by ROW_PADDING bytes. */
int32_t plain_cells_read(PlainCells *plain, int32_t column, int64_t place, CellScanner *cells);

#endif
