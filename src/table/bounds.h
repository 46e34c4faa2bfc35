/* The limits of what is read. docs/input.md lists them. */
#ifndef ODDS_TABLE_BOUNDS_H
#define ODDS_TABLE_BOUNDS_H

enum {
    MEGABYTE = 1 << 20,
    MAX_COLUMNS = 2000000,
    MAX_CELL_BYTES = 16 * MEGABYTE,
    MAX_ROW_BYTES = 128 * MEGABYTE,
    MAX_LEVELS = 20000000,  /* over all columns */
    MAX_FEATURES = 20000000 /* distinct LIBSVM indices */
};

#endif
