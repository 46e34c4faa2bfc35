#include "design/tile.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "base/spool.h"

enum {
    ROW_MAJOR_CELLS = 2048,     /* a tile that stays in the first cache */
    COLUMN_MAJOR_CELLS = 16384, /* longer runs, which memory delivers faster, in the second */
    MAX_LANES = 64,
    TURNS = 8,        /* runs of rows for each lane, so that sorted rows load them evenly */
    RUN_ROWS = 32768, /* fewer turns, where runs would be much shorter than a spool maps */
    MAX_LANE_CELLS = 8 << 20
};
static const double CYCLES_WORTH_A_LANE = 4e5, CYCLES_WORTH_TWO = 2.5e5;

static int tile_rows(const Design *design) {
    if (design->tile_rows) return design->tile_rows;
    int cells = design->by_row && !design->coded_count ? ROW_MAJOR_CELLS : COLUMN_MAJOR_CELLS;
    int rows = cells / (design->dense_count + 1) / 8 * 8, fewest = design->by_row ? 8 : 64;
    return rows < fewest ? fewest : rows > MAX_TILE_ROWS ? MAX_TILE_ROWS : rows;
}

static bool is_in_place(const Design *design, const DenseColumn *column) {
    return !column->single && !column->has_missing && column->shift == 0 &&
           (design->by_row || column->stride == 1);
}

void tile_open(Arena *arena, const Design *design, Tile *tile) {
    int64_t copied = 0;
    for (int j = 0; j < design->dense_count; j++) copied += !is_in_place(design, &design->dense[j]);
    tile->design = design;
    tile->kernel = kernels();
    tile->columns = NEW(arena, const double *, design->by_row ? 0 : design->dense_count + 16);
    tile->copies = NEW(arena, double, copied *tile_rows(design));
}

static void load_by_row(Tile *tile) {
    const DenseColumn *matrix = tile->design->dense;
    Cells *cells = &tile->cells;
    if (!matrix->single) {
        cells->by_row = (const double *)matrix->values + tile->first * matrix->stride;
        cells->stride = matrix->stride;
        return;
    }
    tile->kernel->widen((const float *)matrix->values + tile->first * matrix->stride,
                        matrix->stride, tile->rows, cells->width, tile->copies);
    cells->by_row = tile->copies;
    cells->stride = cells->width;
}

static void load_by_column(Tile *tile) {
    const Design *design = tile->design;
    double *copy = tile->copies;
    for (int j = 0; j < design->dense_count; j++) {
        const DenseColumn column = design->dense[j];
        if (is_in_place(design, &column)) {
            tile->columns[j] = (const double *)column.values + tile->first;
            continue;
        }
        if (column.single && column.stride == 1 && !column.has_missing && column.shift == 0)
            tile->kernel->widen((const float *)column.values + tile->first, tile->rows, 1,
                                tile->rows, copy);
        else
            for (int i = 0; i < tile->rows; i++) copy[i] = dense_cell(&column, tile->first + i);
        tile->columns[j] = copy;
        copy += tile->rows;
    }
    tile->cells.by_column = tile->columns;
}

void tile_load(Tile *tile, int64_t first, int rows) {
    const Design *design = tile->design;
    tile->first = first;
    tile->rows = rows;
    tile->outcomes = design->outcomes + first;
    tile->weights = design->weights ? design->weights + first : NULL;
    tile->cells = (Cells){.rows = rows, .width = design->dense_count};
    if (design->by_row) load_by_row(tile);
    else load_by_column(tile);
}

void tile_combine(const Tile *tile, const double *w, double *restrict z) {
    for (int i = 0; i < tile->rows; i++) z[i] = w[tile->design->dense_count];
    tile->kernel->scores(&tile->cells, w, z);
    entries_gather(tile, w, false, z);
}

void tile_score(Tile *tile, const double *w) {
    const double *offsets = tile->design->offsets;
    tile_combine(tile, w, tile->z);
    for (int i = 0; offsets && i < tile->rows; i++) tile->z[i] += offsets[tile->first + i];
}

void tile_gradient(const Tile *tile, const double *factor, double *sums) {
    tile->kernel->gradient(&tile->cells, factor, sums);
    sums[tile->design->dense_count] += tile->kernel->sum(tile->rows, factor);
    entries_moments(tile, factor, sums, NULL);
}

typedef struct {
    Job *job;
    const Design *design;
    TileVisitor visitor;
    Tile *tiles; /* by worker */
    int rows;
    int64_t tile_count, spacing, tiles_per_turn;
} Pass;

static void run_lane(void *context, int64_t lane, int worker) {
    const Pass *pass = context;
    Tile *tile = &pass->tiles[worker];
    tile->lane = (int)lane;
    tile->worker = worker;
    int64_t turn = pass->tiles_per_turn, visited = 0;
    for (int64_t next = lane * turn; next < pass->tile_count;) {
        int64_t first = next * pass->spacing * pass->rows, left = pass->design->length - first;
        if (++next % turn == 0) next += (pass->visitor.lanes - 1) * turn;
        tile->ends_lane = next >= pass->tile_count;
        tile_load(tile, first, left < pass->rows ? (int)left : pass->rows);
        pass->visitor.visit(pass->visitor.context, tile);
        spool_shed(pass->job);
        if (++visited % 64 == 0 && job_interrupted(pass->job, worker)) return;
    }
}

odds_status design_visit(Job *job, const Design *design, TileVisitor visitor) {
    Arena mark = job->scratch;
    int workers = workers_for(job, visitor.lanes);
    Pass pass = {job, design, visitor, NEW(&job->scratch, Tile, workers), tile_rows(design),
                 0,   1,      0};
    CHECK_MEMORY(job, &job->scratch);
    for (int k = 0; k < workers; k++) tile_open(&job->scratch, design, &pass.tiles[k]);
    CHECK_MEMORY(job, &job->scratch);
    if (visitor.pilot_rows) pass.spacing += design->length / visitor.pilot_rows;
    pass.tile_count = (design->length - 1) / (pass.spacing * pass.rows) + 1;
    int64_t runs = design->length / RUN_ROWS > MAX_LANES ? design->length / RUN_ROWS : MAX_LANES;
    int64_t turns = runs / visitor.lanes < TURNS ? runs / visitor.lanes : TURNS;
    pass.tiles_per_turn = (pass.tile_count - 1) / (visitor.lanes * turns) + 1;
    if (visitor.lanes > 1) TRY(parallel_for(job, visitor.lanes, run_lane, &pass));
    else run_lane(&pass, 0, 0);
    arena_release(&job->scratch, mark);
    return job_poll(job, false);
}

int lanes_for(const Design *design, double extra, int64_t size) {
    double cycles = (double)design->length * row_pass_cost(&design->terms.scaled) + extra;
    double affordable = fmin(cycles / 50, MAX_LANE_CELLS) / (double)size;
    double least_work = fmax(design->lane_cycles, CYCLES_WORTH_A_LANE);
    double most = fmin(cycles / least_work, fmax(affordable, 2));
    int lanes = cycles >= fmax(2 * design->lane_cycles, CYCLES_WORTH_TWO) ? 2 : 1;
    while (lanes < MAX_LANES && 2 * lanes <= most) lanes *= 2;
    return lanes;
}

Lanes lanes_new(Arena *arena, int count, int64_t size) {
    int64_t stride = round_up(size, 8) + 16; /* no two lanes share a pair of cache lines */
    return (Lanes){NEW(arena, double, count *stride), size, stride, count};
}

double *lanes_merge(const Lanes *lanes) {
    for (int lane = 1; lane < lanes->count; lane++)
        kernels()->add_scaled(lanes->size, 1, lane_at(lanes, lane), lanes->cells);
    return lanes->cells;
}

double *stored_weights(Arena *arena, const Design *design, const double *theta) {
    double *w = NEW(arena, double, design->stored_count);
    for (const TermRun *run = design->runs; w && run < design->runs + design->run_count; run++) {
        const double *from = theta + run->term, *unit = design->terms.unit + run->term;
        double *restrict to = w + run->stored;
        for (int32_t k = 0, count = run->count; k < count; k++) to[k] = from[k] / unit[k];
    }
    return w;
}

void sums_by_term(const Design *design, const double *by_stored, bool squared, double *by_term) {
    for (const TermRun *run = design->runs; run < design->runs + design->run_count; run++) {
        const double *from = by_stored + run->stored, *unit = design->terms.unit + run->term;
        double *restrict to = by_term + run->term;
        for (int32_t k = 0, count = run->count; k < count; k++)
            to[k] = squared ? from[k] / unit[k] / unit[k] : from[k] / unit[k];
    }
}

typedef struct {
    const double *w;
    double *z;
} Scoring;

static void score_tile(void *context, Tile *tile) {
    const Scoring *scoring = context;
    tile_score(tile, scoring->w);
    memcpy(scoring->z + tile->first, tile->z, (size_t)tile->rows * sizeof *tile->z);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through `scoring`
odds_status design_scores(Job *job, const Design *design, const double *theta, double *z) {
    Arena mark = job->scratch;
    Scoring scoring = {stored_weights(&job->scratch, design, theta), z};
    if (!scoring.w) return OUT_OF_MEMORY(job);
    TRY(design_visit(job, design, (TileVisitor){score_tile, &scoring, lanes_for(design, 0, 1), 0}));
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
