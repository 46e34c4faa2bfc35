#include "design/view.h"

#include <string.h>

odds_status view_open(Job *job, const Design *design, Frame frame, View *view) {
    Arena *arena = &job->scratch;
    *view = (View){.design = design,
                   .picked = NEW(arena, int32_t, frame.count),
                   .centre = NEW(arena, double, frame.count + 1),
                   .scale = NEW(arena, double, frame.count + 1),
                   .position = NEW(arena, int32_t, design->places),
                   .order = NEW(arena, int32_t, frame.count)};
    int32_t *number = NEW(arena, int32_t, design->rows.terms); /* in the frame, from 1 */
    CHECK_MEMORY(job, arena);
    for (int k = 0; k < frame.count; k++) number[frame.terms[k]] = k + 1;
    for (int32_t place = 0; place < design->places; place++) {
        int32_t term = design->term_at[place];
        view->position[place] = NONE;
        if (term == NONE || (term != 0 && !number[term])) continue;
        int position = view->position[place] = view->size++;
        if (number[term]) view->order[number[term] - 1] = position;
        view->scale[position] = 1 / design->unit[term];
        if (term == 0) view->width = view->size;
        if (place >= design->dense_count) continue;
        view->picked[position] = place;
        view->centre[position] = frame.centre[term] * design->unit[term];
    }
    return ODDS_OK;
}

ViewRow view_row_new(Arena *arena, const View *view) {
    enum { APART = 32 }; /* keeps each thread's row off the others' cache lines */
    return (ViewRow){.run = NEW(arena, double, view->width + APART),
                     .positions = NEW(arena, int32_t, view->size - view->width + APART),
                     .values = NEW(arena, double, view->size - view->width + APART)};
}

static void load_run(const View *view, const Cells *cells, int i, double *restrict run) {
    int dense = view->width - 1;
    if (!cells->by_row) {
        for (int k = 0; k < dense; k++) run[k] = cells->by_column[view->picked[k]][i];
    } else if (dense < cells->width) {
        for (int k = 0; k < dense; k++) run[k] = cells->by_row[i * cells->stride + view->picked[k]];
    } else {
        memcpy(run, cells->by_row + i * cells->stride, (size_t)dense * sizeof *run);
    }
    run[dense] = 1;
}

/* Writes one place past the last entry, so that it need not branch. */
static inline int add_entry(const View *view, ViewRow *row, int count, int32_t place,
                            double value) {
    int32_t position = view->position[place];
    row->positions[count] = position;
    row->values[count] = value;
    return count + (position != NONE);
}

void view_row_load(const View *view, const Tile *tile, int i, ViewRow *row) {
    const Design *design = view->design;
    load_run(view, &tile->cells, i, row->run);
    if (view->size == view->width) return;
    int64_t at = tile->first + i;
    int count = 0;
    for (const Slot *slot = design->slots; slot < design->slots + design->slot_count; slot++)
        count = add_entry(view, row, count, slot->place + slot->codes[at],
                          slot->values ? slot->values[at] : 1);
    const SparseRows *sparse = &design->sparse;
    if (sparse->column_count)
        for (int64_t k = sparse->starts[at]; k < sparse->starts[at + 1]; k++)
            count = add_entry(view, row, count, design->sparse_place + sparse->indices[k],
                              sparse->values ? sparse->values[k] : 1);
    for (int k = 0; k < count; k++) row->values[k] *= view->scale[row->positions[k]];
    row->count = count;
}

void view_row_standardise(const View *view, ViewRow *row) {
    for (int k = 0; k < view->width; k++)
        row->run[k] = (row->run[k] - view->centre[k]) * view->scale[k];
}

void view_to_frame(const View *view, const Matrix *viewed, Matrix *framed) {
    for (int j = 0; j < framed->size; j++) {
        double *row = matrix_row(framed, j);
        for (int k = 0; k <= j; k++) row[k] = matrix_at(viewed, view->order[j], view->order[k]);
    }
}
