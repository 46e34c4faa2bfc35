/* Finds where a table starts among the first rows, and whether it starts with names. */
#ifndef ODDS_TABLE_HEADER_H
#define ODDS_TABLE_HEADER_H

#include "table/sample.h"

typedef struct {
    int32_t first; /* the sample's row on which the table starts */
    bool header;
    bool row_names;      /* the header has no name for the first column */
    int32_t width;       /* the table's columns */
    int32_t most_fields; /* a row may have empty fields past `width`, up to this many in all */
} Shape;

/* The sample has rows. Where they fit a header as well as none, it fails and names the options. */
odds_status shape_find(Job *job, const char *file, const Sample *sample, Shape *shape);

#endif
