/* The exact Hessian of a block of parameters, and the meat of its sandwiches. The parameters are
 * put in the order of their scores, so that each score's rows of the matrix are one product. Rows
 * that are mostly zeros are added pair by pair instead. */
#include <math.h>
#include <string.h>

#include "family/classes.h"

enum { PAIR_COST = 16 }; /* of adding one pair of entries, in cells of a product */

typedef struct {
    int32_t place, score;
    double x;
} Entry;

/* A worker's tile, with a column for each parameter. */
typedef struct {
    double *x, *weighted; /* a parameter's term; and that times a curvature or a slope */
    double *terms, *with;
    Entry *entries;
} Expanded;

struct ClassHessian {
    const ClassRows *own;
    Block block;
    bool sandwich, by_pairs;
    int size, term_count;
    int64_t stride;
    int32_t *order;         /* by the block's own place */
    int32_t *starts;        /* by score */
    int32_t *term_of;       /* by parameter: an index into `terms` */
    int32_t *terms;         /* the distinct ones */
    int32_t *index_of;      /* by stored column: likewise, or NONE */
    double *scale, *centre; /* by distinct term */
    int32_t *first_of;      /* likewise: its first place in the block */
    Lanes lanes;
    Expanded *tiles;
    const double *row_factors;
};

static odds_status lay_out(Job *job, const ClassRows *own, Block block, int workers,
                           ClassHessian *h) {
    Arena *arena = &job->scratch;
    const Design *design = &own->design;
    int scores = own->family.scores;
    int32_t *index = NEW(arena, int32_t, design->terms.count); /* from 1 */
    *h = (ClassHessian){own,
                        block,
                        h->sandwich,
                        h->by_pairs,
                        block.count,
                        0,
                        matrix_stride(block.count + h->by_pairs * scores),
                        NEW(arena, int32_t, block.count),
                        NEW(arena, int32_t, scores + 2),
                        NEW(arena, int32_t, block.count),
                        NEW(arena, int32_t, block.count),
                        NEW(arena, int32_t, design->stored_count),
                        NEW(arena, double, block.count),
                        NEW(arena, double, block.count),
                        NEW(arena, int32_t, block.count + 1),
                        .tiles = NEW(arena, Expanded, workers)};
    CHECK_MEMORY(job, arena);
    for (int a = 0; a < block.count; a++) h->starts[block.terms[a] % scores + 2]++;
    for (int k = 0; k < scores; k++) h->starts[k + 2] += h->starts[k + 1];
    for (int a = 0; a < block.count; a++) {
        int32_t term = block.terms[a] / scores;
        if (!index[term]) h->terms[h->term_count] = term, index[term] = ++h->term_count;
        h->first_of[h->term_count] = a + 1;
        h->order[a] = h->starts[block.terms[a] % scores + 1]++;
        h->term_of[h->order[a]] = index[term] - 1;
    }
    for (int u = 0; u < h->term_count; u++)
        h->scale[u] = 1 / design->terms.unit[h->terms[u]], h->centre[u] = own->centre[h->terms[u]];
    for (int32_t stored = 0; stored < design->stored_count; stored++)
        h->index_of[stored] =
            design->term_at[stored] == NONE ? NONE : index[design->term_at[stored]] - 1;
    int64_t cells = h->by_pairs ? 0 : design->tile_rows * h->stride;
    for (int k = 0; k < workers; k++)
        h->tiles[k] = (Expanded){NEW(arena, double, cells), NEW(arena, double, cells),
                                 NEW(arena, double, h->term_count + 16),
                                 NEW(arena, double, (h->by_pairs ? scores : 1) * own->width + 16),
                                 NEW(arena, Entry, h->by_pairs * h->stride)};
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}

odds_status class_hessian_open(Job *job, const ClassRows *own, const Sums *sums, int *lanes,
                               ClassHessian **hessian) {
    ClassHessian *h = *hessian = NEW(&job->scratch, ClassHessian, 1);
    CHECK_MEMORY(job, &job->scratch);
    const Predictors *x = &own->design.terms.scaled;
    Block block = sums->block;
    double pairs = pow((x->dense_count + x->entries + 2) * own->family.scores, 2);
    h->by_pairs = PAIR_COST * pairs < pow(block.count, 2);
    int places = block.count + h->by_pairs * own->family.scores;
    int64_t size = places * matrix_stride(places);
    double cycles =
        (double)own->rows.count * (8 * own->width + (h->by_pairs ? pairs : (double)size / 12));
    *lanes =
        lanes_for(&own->design, cycles, size + 4 * (int64_t)own->design.stored_count * own->width);
    h->sandwich = sums->sandwich;
    TRY(lay_out(job, own, block, workers_for(job, *lanes), h));
    h->row_factors = sums->row_factors;
    h->lanes = lanes_new(&job->scratch, *lanes, size);
    return ODDS_OK;
}

/* Row i's centred term for each parameter. */
static void expand_row(const ClassHessian *h, const ClassTile *at, int i, double *terms,
                       double *x) {
    const Design *design = &h->own->design;
    const double *cells = (const double *)at->x + i * at->row_step;
    memset(terms, 0, (size_t)h->term_count * sizeof *terms);
    for (int j = 0; j <= design->dense_count; j++)
        if (h->index_of[j] != NONE)
            terms[h->index_of[j]] = j < design->dense_count ? cells[j * at->column_step] : 1;
    for (int32_t k = 0, count = class_tile_entries(at, i); k < count; k++)
        if (h->index_of[at->stored[k]] != NONE) terms[h->index_of[at->stored[k]]] += at->values[k];
    for (int u = 0; u < h->term_count; u++) terms[u] = terms[u] * h->scale[u] - h->centre[u];
    for (int a = 0; a < h->size; a++) x[a] = terms[h->term_of[a]];
}

static void weigh_row(const ClassHessian *h, const double *restrict x, const double *with,
                      int scores, double *restrict out) {
    for (int k = 0; k < scores; k++)
        for (int a = h->starts[k], end = h->starts[k + 1]; a < end; a++) out[a] = x[a] * with[k];
}

/* with[other] for each score up to this one: what weighs their pairs of terms in row i. */
static void weigh_scores(const ClassHessian *h, const ClassTile *at, int i, int score,
                         double *with) {
    if (!h->sandwich) {
        h->own->link->curvature(at, i, score, with);
        return;
    }
    const double *slopes = at->slopes + i * h->own->width;
    double rows = weight_at(h->own->design.observations.weights, at->tile->first + i);
    double factor = weight_at(h->row_factors, at->tile->first + i);
    for (int other = 0; other <= score; other++)
        with[other] = slopes[score] * slopes[other] / rows * factor;
}

/* Lists a stored column's parameters. Only a dense one is centred here, so that zeros stay zeros.
 */
static Entry *list_entries(const ClassHessian *h, int32_t stored, double value, Entry *next) {
    int32_t u = h->index_of[stored];
    if (u == NONE) return next;
    double x = value * h->scale[u] - (stored < h->own->design.dense_count ? h->centre[u] : 0);
    for (int32_t a = h->first_of[u]; a < h->first_of[u + 1]; a++)
        *next++ = (Entry){a, h->block.terms[a] % h->own->family.scores, x};
    return next;
}

/* Past the block, each score has a place for the constant 1, which centres the others at the end.
 */
static void add_pairs(const ClassHessian *h, const ClassTile *at, int i) {
    const Expanded *own_tile = &h->tiles[at->tile->worker];
    const double *cells = (const double *)at->x + i * at->row_step;
    int dense = h->own->design.dense_count, width = h->own->width;
    double *sums = lane_at(&h->lanes, at->tile->lane), *with = own_tile->with;
    Entry *end = own_tile->entries;
    for (int j = 0; j <= dense; j++)
        end = list_entries(h, j, j < dense ? cells[j * at->column_step] : 1, end);
    for (int32_t k = 0, count = class_tile_entries(at, i); k < count; k++)
        end = list_entries(h, at->stored[k], at->values[k], end);
    for (int score = 0; score < h->own->present.scores; score++) {
        *end++ = (Entry){h->size + score, score, 1};
        weigh_scores(h, at, i, score, with + score * width);
        for (int other = 0; other < score; other++)
            with[other * width + score] = with[score * width + other];
    }
    for (const Entry *a = own_tile->entries; a < end; a++)
        for (const Entry *b = own_tile->entries; b < end; b++)
            if (b->place <= a->place)
                sums[a->place * h->stride + b->place] +=
                    a->x * b->x * with[a->score * width + b->score];
}

static void centre_pairs(const ClassHessian *h, const Matrix *sums, Matrix *matrix) {
    const Design *design = &h->own->design;
    Entry *shifts = h->tiles->entries; /* by place: its score's constant, and its centre */
    for (int32_t stored = 0; stored < design->stored_count; stored++) {
        int32_t u = h->index_of[stored];
        for (int32_t a = u == NONE ? 0 : h->first_of[u]; u != NONE && a < h->first_of[u + 1]; a++)
            shifts[a] = (Entry){h->size + h->block.terms[a] % h->own->family.scores,
                                .x = stored < design->dense_count ? 0 : h->centre[u]};
    }
    for (int a = 0; a < h->size; a++) {
        const double *row = matrix_row(sums, a), *constant = matrix_row(sums, shifts[a].place);
        for (int b = 0; b <= a; b++)
            matrix_row(matrix, a)[b] =
                row[b] - shifts[a].x * constant[b] -
                shifts[b].x * (matrix_at(sums, shifts[b].place, a) -
                               shifts[a].x * matrix_at(sums, shifts[a].place, shifts[b].place));
    }
}

static void add_products(const ClassHessian *h, const ClassTile *at) {
    const Tile *tile = at->tile;
    const ClassRows *own = h->own;
    const Expanded *own_tile = &h->tiles[tile->worker];
    int kept[MAX_TILE_ROWS], count = 0;
    for (int i = 0; i < tile->rows; i++) {
        if (!(weight_at(tile->weights, i) > 0)) continue;
        expand_row(h, at, i, own_tile->terms, own_tile->x + count * h->stride);
        kept[count++] = i;
    }
    for (int score = 0; score < own->present.scores; score++) {
        int first = h->starts[score], end = h->starts[score + 1];
        for (int k = 0; k < count && first < end; k++) {
            weigh_scores(h, at, kept[k], score, own_tile->with);
            weigh_row(h, own_tile->x + k * h->stride, own_tile->with, score + 1,
                      own_tile->weighted + k * h->stride);
        }
        tile->kernel->multiply(
            &(Product){end - first, count, (int)round_up(end, PANEL_DOUBLES), own_tile->x + first,
                       1, h->stride, own_tile->weighted, h->stride,
                       lane_at(&h->lanes, tile->lane) + first * h->stride, .c_row = h->stride});
    }
}

void class_hessian_add(const ClassHessian *h, const ClassTile *at) {
    if (!h->by_pairs) add_products(h, at);
    for (int i = 0; h->by_pairs && i < at->tile->rows; i++)
        if (weight_at(at->tile->weights, i) > 0) add_pairs(h, at, i);
}

void class_hessian_close(const ClassHessian *h, Matrix *matrix) {
    Matrix laid_out = {h->size, h->stride, lanes_merge(&h->lanes)};
    if (h->by_pairs) centre_pairs(h, &laid_out, matrix);
    else block_reorder(&(BlockLayout){.order = h->order}, &laid_out, matrix);
}

/* The gradients of as many clusters as have room. */
typedef struct {
    ClassHessian layout;
    const double *w;
    ClassTile *at;
    Clusters clusters;
    int64_t first, count;
    double *gradients;
    bool *seen; /* by cluster */
} ClusterPass;

static void cluster_tile(void *context, Tile *tile) {
    const ClusterPass *pass = context;
    const ClassHessian *h = &pass->layout;
    const ClassRows *own = h->own;
    class_tile_load(pass->at, tile);
    class_tile_scores(pass->at, pass->w, pass->at->z);
    own->link->loss(pass->at);
    for (int i = 0; i < tile->rows; i++) {
        int64_t index = pass->clusters.of_row[tile->first + i] - pass->first;
        if (index < 0 || index >= pass->count || !(weight_at(tile->weights, i) > 0)) continue;
        pass->seen[pass->first + index] = true;
        expand_row(h, pass->at, i, h->tiles->terms, h->tiles->x);
        weigh_row(h, h->tiles->x, pass->at->slopes + i * own->width, own->present.scores,
                  h->tiles->weighted);
        tile->kernel->add_scaled(h->size,
                                 sqrt(weight_at(pass->clusters.factors, pass->first + index)),
                                 h->tiles->weighted, pass->gradients + index * h->stride);
    }
}

odds_status classes_cluster_sandwich(Job *job, Rows *rows, const double *theta, Block block,
                                     Clusters clusters, Matrix *meat, double *seen) {
    const ClassRows *own = (const ClassRows *)rows;
    Arena *arena = &job->scratch, mark = *arena;
    ClusterPass pass = {.w = class_weights_by_stored(arena, own, theta, false),
                        class_tiles_new(arena, own, 1, NULL),
                        clusters};
    ClassHessian *h = &pass.layout;
    TRY(lay_out(job, own, block, 1, h));
    int64_t total = clusters.count, most = own->design.length / h->stride + h->stride;
    pass.gradients = NEW(arena, double, (most < total ? most : total) * h->stride);
    pass.seen = NEW(arena, bool, total);
    h->lanes = lanes_new(arena, 1, h->size * h->stride);
    CHECK_MEMORY(job, arena);
    for (; pass.first < total; pass.first += most) {
        pass.count = total - pass.first < most ? total - pass.first : most;
        memset(pass.gradients, 0, (size_t)(pass.count * h->stride) * sizeof(double));
        TRY(design_visit(job, &own->design, (TileVisitor){cluster_tile, &pass, 1, 0}));
        kernels()->multiply(&(Product){
            h->size, (int)pass.count, (int)round_up(h->size, PANEL_DOUBLES), pass.gradients, 1,
            h->stride, pass.gradients, h->stride, h->lanes.cells, .c_row = h->stride});
    }
    rows->passes++;
    *seen = 0;
    for (int64_t k = 0; k < total; k++) *seen += pass.seen[k];
    class_hessian_close(h, meat);
    arena_release(arena, mark);
    return ODDS_OK;
}
