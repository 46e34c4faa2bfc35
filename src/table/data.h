/* The public odds_data: the name of a file, or columns borrowed from the caller. */
#ifndef ODDS_TABLE_DATA_H
#define ODDS_TABLE_DATA_H

#include "base/job.h"

/* NULL for data in memory. */
const char *data_path(const odds_data *data);

#endif
