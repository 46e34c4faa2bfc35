/* The levels of a text input, as the tables in which a query looks a cell up: by its spelling where
 * case tells levels apart, then in lower case, then as a number, as `predict` does. */
#ifndef ODDS_EXPORT_SQL_LEVELS_H
#define ODDS_EXPORT_SQL_LEVELS_H

#include "export/sql_cells.h"

typedef struct {
    Reading reading;
    Match *items; /* whose texts are SQL */
    int32_t count;
} Lookup;

enum { LOOKUPS = 3 };

/* In the order of their use; any may be empty. They are pieces. */
void sql_lookups(Query *query, int32_t input, Lookup lookups[LOOKUPS]);

#endif
