/* The fused pass: loss, gradient and Hessian from one read of the rows. */
#include <math.h>
#include <string.h>

#include "base/distribution.h"
#include "base/random.h"
#include "design/block.h"
#include "design/parts.h"

enum { BATCH_ROWS = 128, SAMPLING_SEED = 1 };

/* What a lane adds up: three totals, then arrays by stored column. */
enum { TOTAL_LOSS, TOTAL_CURVATURE, TOTAL_IMPORTANCE, TOTALS = 8 };
enum { GRADIENT, FIRST_MOMENT, SECOND_MOMENT };

/* One thread's rows on their way to a Gram kernel. */
typedef struct {
    BlockRow row;
    void *panels;
    int rows;
    char apart[128];
} Batch;

typedef struct {
    const Design *design;
    const Sums *sums;
    const double *w;
    Lanes lanes;
    bool has_values;

    BlockLayout layout;
    Lanes hessians;
    int64_t stride;
    Batch *batches;  /* by worker */
    double sampling; /* a row's chance for each unit of importance; 0 takes every row */
    double usual_curvature;
} Pass;

static double *array_in(const Pass *pass, double *sums, int array) {
    return sums + TOTALS + array * round_up(pass->design->stored_count, 8);
}

/* A panel has one spare line, so that panels fall in different cache sets. */
static int64_t panel_step(bool single) {
    return (int64_t)(BATCH_ROWS + 1) * (single ? PANEL_FLOATS : PANEL_DOUBLES);
}

static void flush(const Pass *pass, const Tile *tile, Batch *batch) {
    double *hessian = lane_at(&pass->hessians, tile->lane);
    if (pass->sums->single)
        tile->kernel->gram_single(batch->panels, batch->rows, panel_step(true), pass->layout.width,
                                  hessian, pass->stride);
    else
        tile->kernel->gram(batch->panels, batch->rows, panel_step(false), 0, pass->layout.width, 1,
                           hessian, pass->stride);
    batch->rows = 0;
}

static void add_entries(const Pass *pass, const Tile *tile, BlockRow *row, double h) {
    double *hessian = lane_at(&pass->hessians, tile->lane);
    block_row_standardise(&pass->layout, row);
    tile->kernel->add_entries(row->run, pass->layout.width, row->positions, row->values, row->count,
                              h, hessian, pass->stride);
}

/* Packs the dense cells, and then the intercept's 1. */
static void pack_row(const Pass *pass, const Tile *tile, Batch *batch, const double *x,
                     double factor) {
    const BlockLayout *layout = &pass->layout;
    int dense = layout->width - 1;
    int64_t step = panel_step(pass->sums->single);
    if (pass->sums->single) {
        float *row = (float *)batch->panels + batch->rows * PANEL_FLOATS;
        tile->kernel->pack_single(x, layout->centre, layout->scale, factor, dense, row, step);
        row[dense / PANEL_FLOATS * step + dense % PANEL_FLOATS] = (float)factor;
    } else {
        double *row = (double *)batch->panels + batch->rows * PANEL_DOUBLES;
        tile->kernel->pack(x, layout->centre, layout->scale, factor, dense, row, step);
        row[dense / PANEL_DOUBLES * step + dense % PANEL_DOUBLES] = factor;
    }
}

static void add_row(const Pass *pass, const Tile *tile, int i, double h) {
    const BlockLayout *layout = &pass->layout;
    const Cells *cells = &tile->cells;
    Batch *batch = &pass->batches[tile->worker];
    bool in_place = cells->by_row && layout->size == layout->width && layout->width > cells->width;
    if (!in_place) block_row_load(layout, tile, i, &batch->row);
    pack_row(pass, tile, batch, in_place ? cells->by_row + i * cells->stride : batch->row.run,
             sqrt(h));
    if (batch->row.count) add_entries(pass, tile, &batch->row, h);
    if (++batch->rows == BATCH_ROWS) flush(pass, tile, batch);
}

/* Summed over the rows that this one stands for, each with its class weight. */
static double squared_residual(const Tile *tile, int i) {
    const Design *design = tile->design;
    double weight = weight_at(design->observations.weights, tile->first + i);
    double share = design->observations.outcomes[tile->first + i];
    if (weight == 0) return 0;
    double if_positive = design->positive_factor * logistic(-tile->z[i]);
    double if_negative = design->negative_factor * logistic(tile->z[i]);
    return weight * (share * if_positive * if_positive + (1 - share) * if_negative * if_negative);
}

static void add_to_hessian(const Pass *pass, Tile *tile, const double *importance) {
    double *h = tile->curvature;
    for (int i = 0; pass->sums->sandwich && i < tile->rows; i++) h[i] = squared_residual(tile, i);
    int *kept = tile->kept, count = 0;
    for (int i = 0; i < tile->rows; i++) {
        kept[count] = i;
        count += pass->sampling > 0
                     ? random_at(SAMPLING_SEED, tile->first + i) < pass->sampling * importance[i]
                     : h[i] > 0;
    }
    for (int k = 0; k < count; k++) {
        double chance = pass->sampling * importance[kept[k]];
        add_row(pass, tile, kept[k], chance > 0 && chance < 1 ? h[kept[k]] / chance : h[kept[k]]);
    }
    if (tile->ends_lane) flush(pass, tile, &pass->batches[tile->worker]);
}

static void sum_tile(void *context, Tile *tile) {
    const Pass *pass = context;
    const Sums *wanted = pass->sums;
    double *sums = lane_at(&pass->lanes, tile->lane);
    sums[TOTAL_LOSS] += tile_link(tile, pass->w);
    sums[TOTAL_CURVATURE] += tile->kernel->sum(tile->rows, tile->curvature);
    if (wanted->gradient) tile_gradient(tile, tile->residual, array_in(pass, sums, GRADIENT));
    if (wanted->first_moment) {
        entries_scatter(tile, tile->curvature, false, array_in(pass, sums, FIRST_MOMENT));
        if (pass->has_values)
            entries_scatter(tile, tile->curvature, true, array_in(pass, sums, SECOND_MOMENT));
    }
    if (!wanted->hessian) return;

    /* A row that reaches far may be all that one term has, so it counts even where h is small. */
    const float *outlyingness = pass->design->outlyingness;
    double *importance = tile->residual;
    for (int i = 0; i < tile->rows; i++) {
        double far = outlyingness ? (double)outlyingness[tile->first + i] : 1,
               beyond = (far - 1 + fabs(far - 1)) / 2;
        importance[i] = tile->curvature[i] * (1 + far) +
                        pass->usual_curvature * weight_at(tile->weights, i) * beyond;
    }
    sums[TOTAL_IMPORTANCE] += tile->kernel->sum(tile->rows, importance);
    add_to_hessian(pass, tile, importance);
}

static odds_status open_hessian(Job *job, Pass *pass, int *lanes) {
    const Sums *sums = pass->sums;
    const Rows *rows = &pass->design->rows;
    BlockLayout *layout = &pass->layout;
    TRY(block_layout_open(job, pass->design, sums->block, layout));
    double taken = (double)rows->count;
    if (sums->sample_rows > 0 && sums->sample_rows < taken) {
        double positive = rows->positive_weight, guess = positive * (1 - positive / rows->weight);
        taken = sums->sample_rows;
        double importance = sums->importance > 0 ? sums->importance : guess;
        pass->sampling = taken / importance;
        pass->usual_curvature = importance / rows->weight / 4;
    }
    pass->stride = matrix_stride(layout->size);
    int64_t size = round_up(layout->size, PANEL_FLOATS) * pass->stride;
    *lanes = lanes_for(pass->design, taken * row_hessian_cost(rows, layout->size, sums->single),
                       size + pass->design->stored_count);
    pass->hessians = lanes_new(&job->scratch, *lanes, size);
    int workers = workers_for(job, *lanes);
    pass->batches = NEW(&job->scratch, Batch, workers);
    for (int k = 0; pass->batches && k < workers; k++) {
        pass->batches[k].row = block_row_new(&job->scratch, layout);
        pass->batches[k].panels =
            NEW(&job->scratch, double, (layout->width / PANEL_DOUBLES + 1) * panel_step(false));
    }
    return ODDS_OK;
}

odds_status design_sum(Job *job, Rows *rows, Sums *sums) {
    const Design *design = (const Design *)rows;
    Arena mark = job->scratch;
    Pass pass = {.design = design,
                 .sums = sums,
                 .w = stored_weights(&job->scratch, design, sums->theta),
                 .has_values = design_has_values(design)};
    int arrays = !sums->first_moment ? 1 : pass.has_values ? 3 : 2;
    int64_t size = TOTALS + arrays * round_up(design->stored_count, 8);
    int lanes = lanes_for(design, 0, size);
    if (sums->hessian) TRY(open_hessian(job, &pass, &lanes));
    pass.lanes = lanes_new(&job->scratch, lanes, size);
    CHECK_MEMORY(job, &job->scratch);
    TRY(design_visit(job, design, (TileVisitor){sum_tile, &pass, lanes, 0}));
    rows->passes++;

    double *totals = lanes_merge(&pass.lanes);
    sums->loss = totals[TOTAL_LOSS];
    sums->curvature = totals[TOTAL_CURVATURE];
    if (sums->gradient)
        sums_by_term(design, array_in(&pass, totals, GRADIENT), false, sums->gradient);
    if (sums->first_moment) {
        sums_by_term(design, array_in(&pass, totals, FIRST_MOMENT), false, sums->first_moment);
        sums_by_term(design, array_in(&pass, totals, arrays - 1), true, sums->second_moment);
    }
    if (sums->hessian) {
        Matrix laid_out = {pass.layout.size, pass.stride, lanes_merge(&pass.hessians)};
        block_reorder(&pass.layout, &laid_out, sums->hessian);
        sums->importance = totals[TOTAL_IMPORTANCE];
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
