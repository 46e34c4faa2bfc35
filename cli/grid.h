/* A table on standard output, as wide as its cells need. */
#ifndef ODDS_CLI_GRID_H
#define ODDS_CLI_GRID_H

#include "console.h"

enum { MAX_GRID_COLUMNS = 16 };

typedef struct {
    const char *text; /* NULL or empty for a blank */
    Style style;
} Cell;

typedef struct {
    const char *alignments; /* for each column: l for left, r for right, x for right if it fits */
    Cell (*cells)[MAX_GRID_COLUMNS];
    int64_t rows; /* the headings included */
} Grid;

/* With room for `capacity` rows below the headings. */
Grid grid_new(const char *alignments, const char *const *headings, int64_t capacity);

/* Adds a row with a text for each column, and returns its cells for styling. */
Cell *grid_add(Grid *grid, const char *const *texts);

/* The terminal columns that it takes with none left out for room. */
int grid_width(const Grid *grid);

/* A column that is blank below its heading is left out. So are those marked x, from the right,
 * while the table is wider than the terminal. */
void grid_print(const Grid *grid);

#define TEXTS(...) ((const char *const[MAX_GRID_COLUMNS]){__VA_ARGS__})

#endif
