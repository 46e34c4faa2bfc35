/* Which line of the file each row came from. */
#ifndef ODDS_TABLE_LINES_H
#define ODDS_TABLE_LINES_H

#include "table/stream.h"
#include "table/table.h"

/* From `row` on, each row is one line. */
typedef struct {
    int64_t row, line;
} LineRun;

/* Starts zeroed. */
struct LineMap {
    LineRun *runs;
    int64_t count;
};

/* Notes that the window's rows are the table's from `first_row` on. */
void line_map_add(Arena *arena, LineMap *map, int64_t first_row, const Window *window);

/* How many rows the whole file is likely to have, if `rows` of them end with `window`. */
int64_t rows_expected(int64_t rows, const Window *window);

#endif
