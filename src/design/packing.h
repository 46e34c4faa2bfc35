/* Dense columns that are mostly zeros, as one-hot columns are, copied into sparse rows. It depends
 * on the table alone, so every fold shares it. */
#ifndef ODDS_DESIGN_PACKING_H
#define ODDS_DESIGN_PACKING_H

#include "effect/effect.h"
#include "table/table.h"

typedef struct {
    SparseRows sparse; /* `values` is NULL where all are 1 */

    /* By the table's column. */
    int32_t *sparse_place; /* or NONE */
    Column *columns;       /* the others; those of a row-major matrix have moved closer together */
} PackedColumns;

/* Packs the plain numbers among a plan's inputs, in job->scratch. *packing is NULL where that would
 * not pay, or has no room. `columns` is the table's column for each input. */
odds_status pack_columns(Job *job, const Table *table, const int32_t *columns, const Encoding *plan,
                         bool many_fits, const PackedColumns **packing);

#endif
