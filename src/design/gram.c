#include "design/gram.h"

#include <math.h>

enum { BATCH_ROWS = 128 };

/* One thread's rows on their way to a Gram kernel. */
struct GramBatch {
    BlockRow row;
    void *panels;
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
        tile->kernel->gram_single(batch->panels, batch->rows, panel_step(true), gram->layout.width,
                                  hessian, gram->stride);
    else
        tile->kernel->gram(batch->panels, batch->rows, panel_step(false), 0, gram->layout.width, 1,
                           hessian, gram->stride);
    batch->rows = 0;
}

static void add_entries(const GramSum *gram, const Tile *tile, BlockRow *row, double h) {
    double *hessian = lane_at(&gram->lanes, tile->lane);
    block_row_standardise(&gram->layout, row);
    tile->kernel->add_entries(row->run, gram->layout.width, row->positions, row->values, row->count,
                              h, hessian, gram->stride);
}

/* Packs the dense cells, and then the intercept's 1. */
static void pack_row(const GramSum *gram, const Tile *tile, GramBatch *batch, const double *x,
                     double factor) {
    const BlockLayout *layout = &gram->layout;
    int dense = layout->width - 1;
    int64_t step = panel_step(gram->single);
    if (gram->single) {
        float *row = (float *)batch->panels + batch->rows * PANEL_FLOATS;
        tile->kernel->pack_single(x, layout->centre, layout->scale, factor, dense, row, step);
        row[dense / PANEL_FLOATS * step + dense % PANEL_FLOATS] = (float)factor;
    } else {
        double *row = (double *)batch->panels + batch->rows * PANEL_DOUBLES;
        tile->kernel->pack(x, layout->centre, layout->scale, factor, dense, row, step);
        row[dense / PANEL_DOUBLES * step + dense % PANEL_DOUBLES] = factor;
    }
}

static void add_row(const GramSum *gram, const Tile *tile, int i, double h) {
    const BlockLayout *layout = &gram->layout;
    const Cells *cells = &tile->cells;
    GramBatch *batch = &gram->batches[tile->worker];
    bool in_place = cells->by_row && layout->size == layout->width && layout->width > cells->width;
    if (!in_place) block_row_load(layout, tile, i, &batch->row);
    pack_row(gram, tile, batch, in_place ? cells->by_row + i * cells->stride : batch->row.run,
             sqrt(h));
    if (batch->row.count) add_entries(gram, tile, &batch->row, h);
    if (++batch->rows == BATCH_ROWS) flush(gram, tile, batch);
}

void gram_sum_add(const GramSum *gram, const Tile *tile, int count, const double *h) {
    for (int k = 0; k < count; k++) add_row(gram, tile, tile->kept[k], h[tile->kept[k]]);
    if (tile->ends_lane) flush(gram, tile, &gram->batches[tile->worker]);
}

odds_status gram_sum_open(Job *job, const Design *design, Block block, double rows, bool single,
                          GramSum *gram) {
    BlockLayout *layout = &gram->layout;
    TRY(block_layout_open(job, design, block, layout));
    gram->single = single;
    gram->stride = matrix_stride(layout->size);
    int64_t size = round_up(layout->size, PANEL_FLOATS) * gram->stride;
    double cost = rows * row_hessian_cost(&design->terms.scaled, layout->size, single);
    gram->lanes =
        lanes_new(&job->scratch, lanes_for(design, cost, size + design->stored_count), size);
    int workers = workers_for(job, gram->lanes.count);
    gram->batches = NEW(&job->scratch, GramBatch, workers);
    for (int k = 0; gram->batches && k < workers; k++) {
        gram->batches[k].row = block_row_new(&job->scratch, layout);
        gram->batches[k].panels =
            NEW(&job->scratch, double, (layout->width / PANEL_DOUBLES + 1) * panel_step(false));
    }
    return ODDS_OK;
}

void gram_sum_close(const GramSum *gram, Matrix *matrix) {
    Matrix laid_out = {gram->layout.size, gram->stride, lanes_merge(&gram->lanes)};
    block_reorder(&gram->layout, &laid_out, matrix);
}
