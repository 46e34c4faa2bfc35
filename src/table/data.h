/* The public odds_data: the name of a file, or columns borrowed from the caller. */
#ifndef ODDS_TABLE_DATA_H
#define ODDS_TABLE_DATA_H

#include "table/table.h"

/* NULL for data in memory. */
const char *data_path(const odds_data *data);

/* Data in memory as it was added, before any column is chosen; NULL if adding ran out of memory. */
const Table *data_table(const odds_data *data);

/* Adds a finished column. One of the kind COLUMN_UNREAD is an error for a call that wants it. */
odds_status data_add_column(odds_data *data, const char *name, Column column, odds_error *error);

/* Has odds_data_free release what the columns point into. */
void data_adopt(odds_data *data, void *owned, void (*release)(void *owned));

#endif
