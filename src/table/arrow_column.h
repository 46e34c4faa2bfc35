/* One field of a run of Arrow batches as a column of numbers or of text. */
#ifndef ODDS_TABLE_ARROW_COLUMN_H
#define ODDS_TABLE_ARROW_COLUMN_H

#include "table/arrow_abi.h"
#include "table/table.h"

/* Each is a struct array with a child for every field. */
typedef struct {
    struct ArrowArray *items;
    int64_t count, rows;
} ArrowBatches;

typedef struct {
    Arena arena;
    Column column; /* of the kind COLUMN_UNREAD if the field's type cannot be read */
    bool borrowed; /* its numbers are those of the only batch */

    const char *fault; /* why it could not be made, or NULL */
    int64_t faulty_row;
} ArrowColumn;

/* A task's work: it gives up when the job is interrupted. `made` starts zeroed. */
void arrow_column_make(Job *job, int worker, const struct ArrowSchema *schema,
                       const ArrowBatches *batches, int64_t field, ArrowColumn *made);

#endif
