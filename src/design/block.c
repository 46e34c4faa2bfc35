#include "design/block.h"

odds_status block_layout_open(Job *job, const Design *design, Block block, BlockLayout *layout) {
    Arena *arena = &job->scratch;
    *layout = (BlockLayout){.design = design,
                            .picked = NEW(arena, int32_t, block.count),
                            .centre = NEW(arena, double, block.count + 1),
                            .scale = NEW(arena, double, block.count + 2),
                            .position = NEW(arena, int32_t, design->stored_count),
                            .order = NEW(arena, int32_t, block.count)};
    int32_t *number = NEW(arena, int32_t, design->terms.count); /* in the block, from 1 */
    CHECK_MEMORY(job, arena);
    layout->scale++; /* so that NONE has one too */
    for (int k = 0; k < block.count; k++) number[block.terms[k]] = k + 1;
    for (int32_t stored = 0; stored < design->stored_count; stored++) {
        int32_t term = design->term_at[stored];
        layout->position[stored] = NONE;
        if (term == NONE || (term != 0 && !number[term])) continue;
        int position = layout->position[stored] = layout->size++;
        if (number[term]) layout->order[number[term] - 1] = position;
        layout->scale[position] = 1 / design->terms.unit[term];
        if (term == 0) layout->width = layout->size;
        if (stored >= design->dense_count) continue;
        layout->picked[position] = stored;
        layout->centre[position] = block.centre[term] * design->terms.unit[term];
    }
    return ODDS_OK;
}

BlockRow block_row_new(Arena *arena, const BlockLayout *layout) {
    enum { APART = 32 }; /* keeps each thread's row off the others' cache lines */
    return (BlockRow){.run = NEW(arena, double, layout->width + APART),
                      .positions = NEW(arena, int32_t, layout->size - layout->width + APART),
                      .values = NEW(arena, double, layout->size - layout->width + APART)};
}

void block_runs_load(const BlockLayout *layout, const Cells *cells, const int *rows, int count,
                     double *restrict runs) {
    int dense = layout->width - 1;
    for (int j = 0; j < dense; j++) {
        const double *column =
            cells->by_row ? cells->by_row + layout->picked[j] : cells->by_column[layout->picked[j]];
        int64_t stride = cells->by_row ? cells->stride : 1;
        for (int k = 0; k < count; k++) runs[k * dense + j] = column[rows[k] * stride];
    }
}

/* Writes one place past the last entry, so that it need not branch. */
static inline int add_entry(const BlockLayout *layout, BlockRow *row, int count, int32_t stored,
                            double value) {
    int32_t position = layout->position[stored];
    row->positions[count] = position;
    row->values[count] = value * layout->scale[position];
    return count + (position != NONE);
}

void block_entries_load(const BlockLayout *layout, const Tile *tile, int i, BlockRow *row) {
    const Design *design = layout->design;
    int64_t at = tile->first + i;
    int count = 0;
    for (const CodedColumn *coded = design->coded; coded < design->coded + design->coded_count;
         coded++)
        count = add_entry(layout, row, count, coded->stored + coded->codes[at],
                          coded->values ? coded->values[at] : 1);
    const SparseRows sparse = design->sparse;
    const int32_t first = design->first_sparse;
    if (sparse.column_count)
        for (int64_t k = sparse.starts[at], end = sparse.starts[at + 1]; k < end; k++)
            count = add_entry(layout, row, count, first + sparse.indices[k],
                              sparse.values ? sparse.values[k] : 1);
    row->count = count;
}

void block_row_load(const BlockLayout *layout, const Tile *tile, int i, BlockRow *row) {
    block_runs_load(layout, &tile->cells, &i, 1, row->run);
    row->run[layout->width - 1] = 1;
    if (layout->size > layout->width) block_entries_load(layout, tile, i, row);
}

void block_row_standardise(const BlockLayout *layout, BlockRow *row) {
    for (int k = 0; k < layout->width; k++)
        row->run[k] = (row->run[k] - layout->centre[k]) * layout->scale[k];
}

void block_reorder(const BlockLayout *layout, const Matrix *laid_out, Matrix *ordered) {
    for (int j = 0; j < ordered->size; j++) {
        double *row = matrix_row(ordered, j);
        for (int k = 0; k <= j; k++)
            row[k] = matrix_at(laid_out, layout->order[j], layout->order[k]);
    }
}
