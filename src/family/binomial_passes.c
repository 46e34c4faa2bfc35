/* The passes that a fit needs now and then: margins, a fold's loss, leverages and clusters. */
#include <math.h>
#include <string.h>

#include "base/distribution.h"
#include "design/block.h"
#include "family/binomial.h"

typedef struct {
    const double *w, *step;
    Margins *lanes;
} MarginPass;

static Margins of_one_row(double margin, double rise) {
    return (Margins){margin, margin < UNDERFLOWED_MARGIN ? rise : -(double)INFINITY, rise};
}

static void margin_tile(void *context, Tile *tile) {
    const MarginPass *pass = context;
    double *z = tile->z, *change = tile->residual;
    tile_combine(tile, pass->w, z);
    tile_combine(tile, pass->step, change);
    Margins margins = pass->lanes[tile->lane];
    for (int i = 0; i < tile->rows; i++) {
        if (!(weight_at(tile->weights, i) > 0)) continue;
        if (tile->outcomes[i] > 0) margins = margins_joined(margins, of_one_row(z[i], change[i]));
        if (tile->outcomes[i] < 1) margins = margins_joined(margins, of_one_row(-z[i], -change[i]));
    }
    pass->lanes[tile->lane] = margins;
}

odds_status binomial_margins(Job *job, Rows *rows, const double *theta, const double *step,
                             Margins *margins) {
    const Design *design = &((const BinomialRows *)rows)->design;
    Arena mark = job->scratch;
    int lanes = lanes_for(design, 0, 1);
    MarginPass pass = {stored_weights(&job->scratch, design, theta),
                       stored_weights(&job->scratch, design, step),
                       NEW(&job->scratch, Margins, lanes)};
    CHECK_MEMORY(job, &job->scratch);
    for (int lane = 0; lane < lanes; lane++) pass.lanes[lane] = NO_MARGINS;
    TRY(design_visit(job, design, (TileVisitor){margin_tile, &pass, lanes, 0}));
    rows->passes++;
    *margins = NO_MARGINS;
    for (int lane = 0; lane < lanes; lane++) *margins = margins_joined(*margins, pass.lanes[lane]);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

typedef struct {
    const BinomialRows *own;
    const double *w, *weights;
    const int32_t *folds;
    int32_t fold;
    Lanes lanes; /* the loss, and the weight */
} FoldPass;

static void fold_tile(void *context, Tile *tile) {
    const FoldPass *pass = context;
    const double *outcomes = pass->own->design.observations.outcomes;
    double shares[MAX_TILE_ROWS], weights[MAX_TILE_ROWS];
    int count = 0;
    for (int i = 0; i < tile->rows; i++) {
        tile->kept[count] = i;
        count += pass->folds[tile->first + i] == pass->fold;
    }
    if (!count) return;
    tile_score(tile, pass->w);
    for (int k = 0; k < count; k++) {
        int64_t row = tile->first + tile->kept[k];
        double positive = outcomes[row] * pass->own->positive_factor;
        double factor = positive + (1 - outcomes[row]) * pass->own->negative_factor;
        tile->z[k] = tile->z[tile->kept[k]];
        shares[k] = positive / factor;
        weights[k] = weight_at(pass->weights, row) * factor;
    }
    double *sums = lane_at(&pass->lanes, tile->lane);
    sums[0] += tile->kernel->link(count, tile->z, shares, weights, tile->residual, tile->curvature);
    sums[1] += tile->kernel->sum(count, weights);
}

odds_status binomial_fold_loss(Job *job, const Rows *rows, const double *theta,
                               const int32_t *folds, int32_t fold, const double *weights,
                               Loss *loss) {
    const BinomialRows *own = (const BinomialRows *)rows;
    Arena mark = job->scratch;
    FoldPass pass = {own,     stored_weights(&job->scratch, &own->design, theta),
                     weights, folds,
                     fold,    lanes_new(&job->scratch, lanes_for(&own->design, 0, 2), 2)};
    CHECK_MEMORY(job, &job->scratch);
    TRY(design_visit(job, &own->design, (TileVisitor){fold_tile, &pass, pass.lanes.count, 0}));
    const double *sums = lanes_merge(&pass.lanes);
    loss->sum += sums[0];
    loss->weight += sums[1];
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

typedef struct {
    const double *w;
    BlockLayout layout;
    Matrix inverse; /* in the layout's order */
    BlockRow *rows; /* by worker */
    Lanes gradients;
    double *leverages; /* by row, or NULL */
} LeveragePass;

/* xᵀ·inverse·x, from the lower triangle. */
static double quadratic_form(const LeveragePass *pass, const Kernels *kernel, const BlockRow *x) {
    int width = pass->layout.width;
    double sum = 0;
    for (int j = 0; j < width; j++) {
        const double *row = matrix_row(&pass->inverse, j);
        sum += x->run[j] * (2 * kernel->dot(j, row, x->run) + row[j] * x->run[j]);
    }
    for (int a = 0; a < x->count; a++) {
        const double *row = matrix_row(&pass->inverse, x->positions[a]);
        double across = kernel->dot(width, row, x->run);
        for (int b = 0; b < a; b++) across += row[x->positions[b]] * x->values[b];
        sum += x->values[a] * (2 * across + row[x->positions[a]] * x->values[a]);
    }
    return sum;
}

/* Firth's (1993) term has the slope Σ ℓᵢ·(pᵢ - ½)·xᵢ, with leverages ℓᵢ = hᵢ·xᵢᵀ·H⁻¹·xᵢ. */
static void leverage_tile(void *context, Tile *tile) {
    const LeveragePass *pass = context;
    BlockRow row = pass->rows[tile->worker];
    binomial_tile(tile, pass->w);
    for (int i = 0; i < tile->rows; i++) {
        tile->residual[i] = 0;
        if (tile->curvature[i] == 0) continue;
        block_row_load(&pass->layout, tile, i, &row);
        block_row_standardise(&pass->layout, &row);
        double leverage = tile->curvature[i] * quadratic_form(pass, tile->kernel, &row);
        if (pass->leverages) pass->leverages[tile->first + i] = leverage;
        tile->residual[i] = leverage * (logistic(tile->z[i]) - 0.5);
    }
    tile_gradient(tile, tile->residual, lane_at(&pass->gradients, tile->lane));
}

/* Either output may be NULL. */
static odds_status pass_leverages(Job *job, Rows *rows, const double *theta, Block block,
                                  const Matrix *inverse, double *gradient, double *leverages) {
    const Design *design = &((const BinomialRows *)rows)->design;
    Arena *arena = &job->scratch, mark = *arena;
    LeveragePass pass = {.w = stored_weights(arena, design, theta)};
    pass.leverages = leverages;
    TRY(block_layout_open(job, design, block, &pass.layout));
    double cost = 3 * (double)rows->count * row_hessian_cost(&rows->x, block.count, false);
    int lanes = lanes_for(design, cost, design->stored_count), workers = workers_for(job, lanes);
    pass.inverse = matrix_new(arena, pass.layout.size);
    pass.gradients = lanes_new(arena, lanes, design->stored_count);
    pass.rows = NEW(arena, BlockRow, workers);
    for (int k = 0; pass.rows && k < workers; k++)
        pass.rows[k] = block_row_new(arena, &pass.layout);
    double *by_term = NEW(arena, double, rows->parameters);
    CHECK_MEMORY(job, arena);
    for (int j = 0; j < block.count; j++)
        for (int k = 0; k < block.count; k++)
            matrix_row(&pass.inverse, pass.layout.order[j])[pass.layout.order[k]] =
                matrix_at(inverse, j, k);
    TRY(design_visit(job, design, (TileVisitor){leverage_tile, &pass, lanes, 0}));
    rows->passes++;
    sums_by_term(design, lanes_merge(&pass.gradients), false, by_term);
    if (gradient) kernels()->add_scaled(rows->parameters, 1, by_term, gradient);
    arena_release(arena, mark);
    return ODDS_OK;
}

odds_status binomial_add_leverages(Job *job, Rows *rows, const double *theta, Block block,
                                   const Matrix *inverse, double *gradient) {
    return pass_leverages(job, rows, theta, block, inverse, gradient, NULL);
}

odds_status binomial_leverages(Job *job, Rows *rows, const double *theta, Block block,
                               const Matrix *inverse, double *leverages) {
    return pass_leverages(job, rows, theta, block, inverse, NULL, leverages);
}

/* The gradients of as many clusters as have room. Rows are read in order, as a spool needs. */
typedef struct {
    const double *w;
    BlockLayout layout;
    Tile tile;
    BlockRow row;
    const int32_t *of_row;
    int64_t first, count;
    double *gradients;
    bool *seen; /* by cluster */
} ClusterPass;

static odds_status sum_clusters(Job *job, ClusterPass *pass) {
    const BlockLayout *layout = &pass->layout;
    const Design *design = layout->design;
    Tile *tile = &pass->tile;
    BlockRow *row = &pass->row;
    memset(pass->gradients, 0, (size_t)(pass->count * layout->size) * sizeof(double));
    for (int64_t at = 0; at < design->length; at++) {
        if (at % 1024 == 0) TRY(job_poll(job, false));
        int64_t stored = pass->of_row[at] - pass->first;
        if (stored < 0 || stored >= pass->count || !(weight_at(design->weights, at) > 0)) continue;
        pass->seen[pass->first + stored] = true;
        tile_load(tile, at, 1);
        binomial_tile(tile, pass->w);
        block_row_load(layout, tile, 0, row);
        block_row_standardise(layout, row);
        double *gradient = pass->gradients + stored * layout->size;
        tile->kernel->add_scaled(layout->width, tile->residual[0], row->run, gradient);
        for (int k = 0; k < row->count; k++)
            gradient[row->positions[k]] += tile->residual[0] * row->values[k];
    }
    return ODDS_OK;
}

odds_status binomial_cluster_sandwich(Job *job, Rows *rows, const double *theta, Block block,
                                      Clusters clusters, Matrix *meat, double *seen) {
    const Design *design = &((const BinomialRows *)rows)->design;
    Arena *arena = &job->scratch, mark = *arena;
    ClusterPass pass = {.w = stored_weights(arena, design, theta), .of_row = clusters.of_row};
    TRY(block_layout_open(job, design, block, &pass.layout));
    int size = pass.layout.size;
    int64_t total = clusters.count, most = design->length / size + size;
    pass.gradients = NEW(arena, double, (most < total ? most : total) * size);
    pass.seen = NEW(arena, bool, total);
    pass.row = block_row_new(arena, &pass.layout);
    tile_open(arena, design, &pass.tile);
    Matrix laid_out = matrix_new(arena, size);
    CHECK_MEMORY(job, arena);

    *seen = 0;
    for (; pass.first < total; pass.first += most) {
        pass.count = total - pass.first < most ? total - pass.first : most;
        TRY(sum_clusters(job, &pass));
        for (int64_t k = 0; k < pass.count; k++) {
            const double *gradient = pass.gradients + k * size;
            double factor = weight_at(clusters.factors, pass.first + k);
            *seen += pass.seen[pass.first + k];
            for (int j = 0; j < size; j++)
                if (gradient[j] != 0)
                    kernels()->add_scaled(j + 1, factor * gradient[j], gradient,
                                          matrix_row(&laid_out, j));
        }
    }
    rows->passes++;
    block_reorder(&pass.layout, &laid_out, meat);
    arena_release(arena, mark);
    return ODDS_OK;
}
