/* The passes over rows of several classes: sums, margins and probabilities. */
#include <math.h>
#include <string.h>

#include "family/classes.h"

/* What a lane adds up: two totals, then arrays by stored column. */
enum { TOTAL_LOSS, TOTAL_CURVATURE, TOTALS = 8 };
enum { GRADIENT, FIRST_MOMENT, SECOND_MOMENT };

typedef struct {
    const ClassRows *own;
    const double *w;
    ClassTile *tiles;
    Lanes lanes;
    const ClassMoments *moments;
    GramSum gram;
    ClassHessian *hessian;
} Pass;

static double *array_in(const Pass *pass, double *sums, int array) {
    return sums + TOTALS + array * (int64_t)pass->own->design.stored_count * pass->own->width;
}

static void add_moments(const Pass *pass, const ClassTile *at, Tile *tile, double *sums) {
    int width = pass->own->width, count = 0;
    for (int i = 0; i < tile->rows; i++) {
        double *curvatures = at->slopes + i * width;
        if (weight_at(tile->weights, i) > 0) pass->own->link->diagonal(at, i, curvatures);
        tile->curvature[i] = tile->kernel->sum(width, curvatures);
        tile->kept[count] = i;
        count += tile->curvature[i] > 0;
    }
    if (pass->moments->gram) gram_sum_add(&pass->gram, tile, count, tile->curvature);
    class_tile_gather(at, at->slopes, false, array_in(pass, sums, FIRST_MOMENT));
    if (pass->moments->second)
        class_tile_gather(at, at->slopes, true, array_in(pass, sums, SECOND_MOMENT));
}

static void sum_tile(void *context, Tile *tile) {
    const Pass *pass = context;
    ClassTile *at = &pass->tiles[tile->worker];
    double *sums = lane_at(&pass->lanes, tile->lane);
    class_tile_load(at, tile);
    class_tile_scores(at, pass->w, at->z);
    sums[TOTAL_LOSS] += pass->own->link->loss(at);
    sums[TOTAL_CURVATURE] += pass->own->link->total_curvature(at);
    class_tile_gather(at, at->slopes, false, array_in(pass, sums, GRADIENT));
    if (pass->hessian) class_hessian_add(pass->hessian, at);
    if (pass->moments) add_moments(pass, at, tile, sums);
}

/* Sums of the stored values as sums of the centred terms; `squares` are those of their squares. */
static void sums_by_parameter(const Pass *pass, const double *plain, const double *squares,
                              double *out) {
    const ClassRows *own = pass->own;
    const Rounding *rounding = pass->tiles->rounding;
    const Design *design = &own->design;
    int64_t width = own->width, scores = own->family.scores;
    const double *totals = plain + design->dense_count * width;
    for (int32_t stored = 0; stored < design->stored_count; stored++) {
        int32_t term = design->term_at[stored];
        if (term == NONE) continue;
        TermUnits units = class_term_units(own, stored, rounding);
        double scale = units.scale, centre = units.centre, *to = out + term * scores;
        for (int k = 0; k < scores; k++)
            to[k] = plain[stored * width + k] * scale - centre * totals[k];
        for (int k = 0; squares && k < scores; k++)
            to[k] = fmax(squares[stored * width + k] * scale * scale -
                             centre * (2 * to[k] + centre * totals[k]),
                         0);
    }
}

static odds_status sum_here(Job *job, ClassRows *own, Sums *sums, const ClassMoments *moments) {
    Arena *arena = &job->scratch, mark = *arena;
    const Design *design = &own->design;
    bool rough = sums->rough && own->rows.gains_by_rough && !sums->hessian;
    Pass pass = {own, class_weights_by_stored(arena, own, sums->theta, rough), .moments = moments};
    int64_t size = TOTALS + (!moments          ? 1
                             : moments->second ? 3
                                               : 2) *
                                (int64_t)design->stored_count * own->width;
    double cycles =
        (double)design->length *
        (100 + own->width * (5 + design->dense_count / 6.0 + design->terms.scaled.entries));
    int lanes = lanes_for(design, cycles, 4 * size);
    if (sums->hessian) TRY(class_hessian_open(job, own, sums, &lanes, &pass.hessian));
    if (moments && moments->gram) {
        TRY(gram_sum_open(job, design, moments->block, (double)own->rows.count,
                          classes_gram_is_single(own), &pass.gram));
        lanes = pass.gram.lanes.count;
    }
    pass.lanes = lanes_new(arena, lanes, size);
    pass.tiles = class_tiles_new(arena, own, workers_for(job, lanes), rough ? pass.w : NULL);
    CHECK_MEMORY(job, arena);
    TRY(design_visit(job, design, (TileVisitor){sum_tile, &pass, lanes, 0}));
    own->rows.passes++;

    double *totals = lanes_merge(&pass.lanes), *first = array_in(&pass, totals, FIRST_MOMENT);
    sums->loss = isnan(totals[TOTAL_LOSS]) ? (double)INFINITY : totals[TOTAL_LOSS];
    sums->curvature = totals[TOTAL_CURVATURE];
    if (sums->gradient)
        sums_by_parameter(&pass, array_in(&pass, totals, GRADIENT), NULL, sums->gradient);
    if (sums->hessian) class_hessian_close(pass.hessian, sums->hessian);
    if (moments && moments->first) sums_by_parameter(&pass, first, NULL, moments->first);
    if (moments && moments->second)
        sums_by_parameter(&pass, first, array_in(&pass, totals, SECOND_MOMENT), moments->second);
    if (moments && moments->gram) gram_sum_close(&pass.gram, moments->gram);

    /* A row of weight 0 may hold numbers past any float. */
    if (rough) own->rows.gains_by_rough = isfinite(kernels()->sum(size - TOTALS, totals + TOTALS));
    arena_release(arena, mark);
    return ODDS_OK;
}

odds_status classes_sum_moments(Job *job, ClassRows *own, Sums *sums, const ClassMoments *moments) {
    if (own->sum_elsewhere) return own->sum_elsewhere(job, own, sums, moments);
    bool trusted_floats = own->rows.gains_by_rough;
    TRY(sum_here(job, own, sums, moments));
    bool overflowed = trusted_floats && !own->rows.gains_by_rough;
    return overflowed ? sum_here(job, own, sums, moments) : ODDS_OK;
}

/* The terms are centred already, so a solver's diagonal gets no means to take out. */
odds_status classes_sum(Job *job, Rows *rows, Sums *sums) {
    ClassMoments diagonal = {.second = sums->second_moment};
    if (sums->first_moment)
        memset(sums->first_moment, 0, (size_t)rows->parameters * sizeof(double));
    return classes_sum_moments(job, (ClassRows *)rows, sums,
                               sums->second_moment ? &diagonal : NULL);
}

typedef struct {
    const double *w, *step;
    ClassTile *tiles;
    Margins *lanes;
} MarginPass;

static void margin_tile(void *context, Tile *tile) {
    const MarginPass *pass = context;
    ClassTile *at = &pass->tiles[tile->worker];
    const ClassRows *own = at->own;
    class_tile_load(at, tile);
    class_tile_scores(at, pass->w, at->z);
    class_tile_scores(at, pass->step, at->slopes);
    Margins margins = pass->lanes[tile->lane];
    for (int i = 0; i < tile->rows; i++)
        if (weight_at(tile->weights, i) > 0)
            own->link->margins(own->present.classes, at->ranks[i], at->z + i * own->width,
                               at->slopes + i * own->width, &margins);
    pass->lanes[tile->lane] = margins;
}

odds_status classes_margins(Job *job, Rows *rows, const double *theta, const double *step,
                            Margins *margins) {
    const ClassRows *own = (const ClassRows *)rows;
    Arena *arena = &job->scratch, mark = *arena;
    int lanes = lanes_for(&own->design, (double)rows->count * own->width * 4, 1);
    MarginPass pass = {class_weights_by_stored(arena, own, theta, false),
                       class_weights_by_stored(arena, own, step, false),
                       class_tiles_new(arena, own, workers_for(job, lanes), NULL),
                       NEW(arena, Margins, lanes)};
    CHECK_MEMORY(job, arena);
    for (int lane = 0; lane < lanes; lane++) pass.lanes[lane] = NO_MARGINS;
    TRY(design_visit(job, &own->design, (TileVisitor){margin_tile, &pass, lanes, 0}));
    rows->passes++;
    *margins = NO_MARGINS;
    for (int lane = 0; lane < lanes; lane++) *margins = margins_joined(*margins, pass.lanes[lane]);
    arena_release(arena, mark);
    return ODDS_OK;
}

typedef struct {
    const double *w;
    ClassTile *at;
    const int32_t *folds;
    int32_t fold;
    RowVisitor visitor;
    double *by_rank, *by_class;
} ProbabilityPass;

static void probability_tile(void *context, Tile *tile) {
    const ProbabilityPass *pass = context;
    const ClassRows *own = pass->at->own;
    class_tile_load(pass->at, tile);
    class_tile_scores(pass->at, pass->w, pass->at->z);
    int absent = own->family.classes - own->present.classes;
    double least = 0.5 / ((double)own->rows.count + absent / 2.0);
    for (int i = 0; i < tile->rows; i++) {
        if (pass->folds[tile->first + i] != pass->fold) continue;
        own->present.probabilities(&own->present, pass->at->z + i * own->width, pass->by_rank);
        for (int k = 0; k < own->family.classes; k++)
            pass->by_class[k] =
                own->rank[k] == NONE ? least : pass->by_rank[own->rank[k]] * (1 - absent * least);
        pass->visitor.visit(pass->visitor.context, tile->first + i, pass->by_class);
    }
}

odds_status classes_visit(Job *job, Rows *rows, const double *theta, const int32_t *folds,
                          int32_t fold, RowVisitor visitor) {
    const ClassRows *own = (const ClassRows *)rows;
    Arena *arena = &job->scratch, mark = *arena;
    ProbabilityPass pass = {class_weights_by_stored(arena, own, theta, false),
                            class_tiles_new(arena, own, 1, NULL),
                            folds,
                            fold,
                            visitor,
                            NEW(arena, double, own->family.classes),
                            NEW(arena, double, own->family.classes)};
    CHECK_MEMORY(job, arena);
    TRY(design_visit(job, &own->design, (TileVisitor){probability_tile, &pass, 1, 0}));
    arena_release(arena, mark);
    return ODDS_OK;
}
