/* How a query reads the table's cells, whatever their types and collations. No cell can make these
 * expressions fail. */
#ifndef ODDS_EXPORT_SQL_CELLS_H
#define ODDS_EXPORT_SQL_CELLS_H

#include "export/sql_dialect.h"

/* What is made of a cell. */
typedef enum {
    READ_TEXT,    /* trimmed, and compared byte for byte; '' for NULL */
    READ_LOWERED, /* the same in lower case */
    READ_NUMERAL, /* the double that it spells, or NULL */
    READ_NUMBER,  /* of a numeric input: NULL if it is missing, and infinite if it is no number */
} Reading;

const char *sql_cell(Query *query, int32_t input, Reading reading);

/* A literal to compare with READ_LOWERED. */
const char *sql_lowered(Query *query, const char *text);

/* Writes the FROM clause: the table as t, with the cells that sql_cell refers to by name. */
odds_status sql_put_source(Query *query, const char *table);

#endif
