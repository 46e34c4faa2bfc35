/* The public odds_data: the name of a file, or columns borrowed from the caller. */
#ifndef ODDS_TABLE_DATA_H
#define ODDS_TABLE_DATA_H

#include "table/table.h"

/* NULL for data in memory. */
const char *data_path(const odds_data *data);

/* Data in memory as it was added, before any column is chosen; NULL if adding ran out of memory. */
const Table *data_table(const odds_data *data);

#endif
