/* The rows of a design as the variables of a frame.
 *
 * A view keeps an order of its own: the frame's dense terms, the intercept, and then the rest. So a
 * row is a short run of numbers and a few entries beyond it. */
#ifndef ODDS_DESIGN_VIEW_H
#define ODDS_DESIGN_VIEW_H

#include "design/tile.h"

typedef struct {
    const Design *design;
    int width, size;        /* of the run with its intercept, and of everything */
    int32_t *picked;        /* the dense columns that make the run */
    double *centre, *scale; /* that standardise it; `scale` goes on for the entries */
    int32_t *position;      /* by place: where an entry goes, or NONE */
    int32_t *order;         /* where each term of the frame went */
} View;

typedef struct {
    double *run; /* as stored, with 1 last */
    int count;
    int32_t *positions;
    double *values; /* standardised */
} ViewRow;

odds_status view_open(Job *job, const Design *design, Frame frame, View *view);

ViewRow view_row_new(Arena *arena, const View *view);
void view_row_load(const View *view, const Tile *tile, int i, ViewRow *row);
void view_row_standardise(const View *view, ViewRow *row);

/* From the lower triangle of a matrix in the view's order to one in the frame's. */
void view_to_frame(const View *view, const Matrix *viewed, Matrix *framed);

#endif
