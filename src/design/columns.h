/* A design term by term. */
#ifndef ODDS_DESIGN_COLUMNS_H
#define ODDS_DESIGN_COLUMNS_H

#include "design/design.h"

typedef struct {
    Columns columns; /* first, so that its functions can find the rest */
    const Design *design;
    int32_t *dense_place; /* by term: its dense column */
} DesignColumns;

/* Fills all but `link`, in job->scratch. It keeps `design`. */
odds_status design_columns(Job *job, const Design *design, DesignColumns *own);

#endif
