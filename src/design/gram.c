#include "design/gram.h"

#include <string.h>

enum { BATCH_ROWS = 128, LINE = PANEL_DOUBLES * sizeof(double) };

/* One thread's rows on their way to a Gram kernel. */
struct GramBatch {
    BlockRow row;
    double *runs; /* of the rows at hand, unless a tile has them so */
    char *panels;
    int rows;
    char apart[128];
};

/* A panel has one spare line, so that panels fall in different cache sets. */
static int64_t panel_step(bool single) {
    return (int64_t)(BATCH_ROWS + 1) * (single ? PANEL_FLOATS : PANEL_DOUBLES);
}

static void flush(const GramSum *gram, const Tile *tile, GramBatch *batch) {
    double *hessian = lane_at(&gram->lanes, tile->lane);
    if (gram->single)
        tile->kernel->gram_single((float *)batch->panels, batch->rows, panel_step(true),
                                  gram->layout.width, hessian, gram->stride);
    else
        tile->kernel->gram((double *)batch->panels, batch->rows, panel_step(false), 0,
                           gram->layout.width, 1, hessian, gram->stride);
    batch->rows = 0;
}

static void add_entries(const GramSum *gram, const Tile *tile, BlockRow *row, double h) {
    double *hessian = lane_at(&gram->lanes, tile->lane);
    block_row_standardise(&gram->layout, row);
    tile->kernel->add_entries(row->run, gram->layout.width, row->positions, row->values, row->count,
                              h, hessian, gram->stride);
}

/* Rows that the batch has room for. */
static void add_rows(const GramSum *gram, const Tile *tile, const int *rows, int count,
                     const double *by_row) {
    const BlockLayout *layout = &gram->layout;
    GramBatch *batch = &gram->batches[tile->worker];
    double h[MOST_PACKED_ROWS];
    for (int k = 0; k < count; k++) h[k] = by_row[rows[k]];
    Packing packing = {
        tile->cells.by_row,       tile->cells.stride, layout->width - 1,
        layout->centre,           layout->scale,      batch->panels + batch->rows * LINE,
        panel_step(gram->single), gram->single};
    bool in_place = tile->cells.by_row && layout->width > tile->cells.width;
    if (!in_place) {
        block_runs_load(layout, &tile->cells, rows, count, batch->runs);
        packing.cells = batch->runs;
        packing.stride = packing.width;
    }
    tile->kernel->pack_rows(&packing, count, in_place ? rows : gram->in_order, h);
    for (int k = 0; k < count && layout->size > layout->width; k++) {
        block_entries_load(layout, tile, rows[k], &batch->row);
        if (gram->extension.count)
            gram->extension.append(gram->extension.context, tile->first + rows[k], &batch->row);
        if (!batch->row.count) continue;
        if (packing.width)
            memcpy(batch->row.run, packing.cells + (in_place ? rows[k] : k) * packing.stride,
                   (size_t)packing.width * sizeof(double));
        batch->row.run[packing.width] = 1;
        add_entries(gram, tile, &batch->row, h[k]);
    }
    batch->rows += count;
}

void gram_sum_add(const GramSum *gram, const Tile *tile, int count, const double *h) {
    GramBatch *batch = &gram->batches[tile->worker];
    for (int done = 0, taken; done < count; done += taken) {
        taken = count - done < MOST_PACKED_ROWS ? count - done : MOST_PACKED_ROWS;
        if (taken > BATCH_ROWS - batch->rows) taken = BATCH_ROWS - batch->rows;
        add_rows(gram, tile, tile->kept + done, taken, h);
        if (batch->rows == BATCH_ROWS) flush(gram, tile, batch);
    }
    if (tile->ends_lane) flush(gram, tile, batch);
}

static odds_status open_sum(Job *job, const Design *design, Block block, double rows,
                            GramSum *gram) {
    BlockLayout *layout = &gram->layout;
    TRY(block_layout_open(job, design, block, layout));
    layout->size += gram->extension.count;
    gram->stride = matrix_stride(layout->size);
    int64_t size = round_up(layout->size, PANEL_FLOATS) * gram->stride;
    Predictors x = design->terms.scaled;
    x.entries += gram->extension.entries;
    double cost = rows * row_hessian_cost(&x, layout->size, gram->single);
    gram->lanes =
        lanes_new(&job->scratch, lanes_for(design, cost, size + design->stored_count), size);
    int workers = workers_for(job, gram->lanes.count);
    gram->batches = NEW(&job->scratch, GramBatch, workers);
    for (int k = 0; gram->batches && k < workers; k++) {
        gram->batches[k].row = block_row_new(&job->scratch, layout);
        gram->batches[k].panels =
            NEW(&job->scratch, char, (layout->width / PANEL_DOUBLES + 1) * (BATCH_ROWS + 1) * LINE);
        gram->batches[k].runs = NEW(&job->scratch, double, MOST_PACKED_ROWS * layout->width);
    }
    gram->in_order = NEW(&job->scratch, int, MOST_PACKED_ROWS);
    for (int k = 0; gram->in_order && k < MOST_PACKED_ROWS; k++) gram->in_order[k] = k;
    return ODDS_OK;
}

odds_status gram_sum_open(Job *job, const Design *design, Block block, double rows, bool single,
                          GramSum *gram) {
    *gram = (GramSum){.single = single};
    return open_sum(job, design, block, rows, gram);
}

odds_status gram_sum_extend(Job *job, const Design *design, Block block, double rows,
                            Extension extension, GramSum *gram) {
    *gram = (GramSum){.extension = extension};
    return open_sum(job, design, block, rows, gram);
}

void gram_sum_close(const GramSum *gram, Matrix *matrix) {
    Matrix laid_out = {gram->layout.size, gram->stride, lanes_merge(&gram->lanes)};
    block_reorder(&gram->layout, &laid_out, matrix);
}
