/* A pass over a design: a few rows at a time, while they are in the cache.
 *
 * Rows are dealt to a number of lanes that depends on the work alone. Each lane adds to sums of its
 * own, and these merge in order, so the bits are the same on any number of threads. */
#ifndef ODDS_DESIGN_TILE_H
#define ODDS_DESIGN_TILE_H

#include "design/design.h"
#include "kernel/kernel.h"

enum { MAX_TILE_ROWS = 512 };

typedef struct {
    const Design *design;
    const Kernels *kernel;
    int lane, worker;
    bool ends_lane;

    int64_t first;
    int rows;
    Cells cells;
    const double *outcomes, *weights; /* from row `first` on */
    double z[MAX_TILE_ROWS], residual[MAX_TILE_ROWS], curvature[MAX_TILE_ROWS];
    int kept[MAX_TILE_ROWS]; /* the rows that go into a Hessian */

    const double **columns;
    double *copies;
} Tile;

void tile_open(Arena *arena, const Design *design, Tile *tile);
void tile_load(Tile *tile, int64_t first, int rows);

/* z[i] = Σ x·w[stored], without the offset. */
void tile_combine(const Tile *tile, const double *w, double *z);

/* Sets `z`, with the offset. */
void tile_score(Tile *tile, const double *w);

/* sums[stored] += Σᵢ x·factor[i] at every stored column. */
void tile_gradient(const Tile *tile, const double *factor, double *sums);

/* For the coded columns and the sparse columns alone: z[i] += Σ x·w[stored], with x² for x if
 * `squared`; and sums[stored] += Σᵢ x·factor[i], with the same of x² in `squares` unless NULL. */
void entries_gather(const Tile *tile, const double *w, bool squared, double *z);
void entries_moments(const Tile *tile, const double *factor, double *sums, double *squares);

typedef struct {
    void (*visit)(void *context, Tile *tile);
    void *context;
    int lanes;
    int64_t pilot_rows; /* visit about this many, spread evenly; 0 for all */
} TileVisitor;

odds_status design_visit(Job *job, const Design *design, TileVisitor visitor);

/* For a pass that costs `extra` cycles over the usual, and in which a lane has `size` sums. */
int lanes_for(const Design *design, double extra, int64_t size);

/* How many tiles a pass has open at once. */
static inline int workers_for(const Job *job, int lanes) {
    return lanes > 1 ? job->threads : 1;
}

/* An array of sums for each lane. */
typedef struct {
    double *cells;
    int64_t size, stride;
    int count;
} Lanes;

Lanes lanes_new(Arena *arena, int count, int64_t size);

static inline double *lane_at(const Lanes *lanes, int lane) {
    return lanes->cells + lane * lanes->stride;
}

/* Adds the others to the first, which it returns. */
double *lanes_merge(const Lanes *lanes);

/* θ as a weight for each stored column. */
double *stored_weights(Arena *arena, const Design *design, const double *theta);

/* Sums of the stored values, or of their squares, as sums of terms. */
void sums_by_term(const Design *design, const double *by_stored, bool squared, double *by_term);

/* Some entry of a coded column or a sparse column is other than 1. */
static inline bool design_has_values(const Design *design) {
    for (int k = 0; k < design->coded_count; k++)
        if (design->coded[k].values) return true;
    return design->sparse.values != NULL;
}

static inline double dense_cell(const DenseColumn *column, int64_t row) {
    double x = column->single ? (double)((const float *)column->values)[row * column->stride]
                              : ((const double *)column->values)[row * column->stride];
    return (x == x ? x : column->fill) - column->shift; // NOLINT(misc-redundant-expression)
}

#endif
