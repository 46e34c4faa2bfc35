/* The fused pass: loss, gradient and Hessian from one read of the rows. */
#include <math.h>
#include <string.h>

#include "base/distribution.h"
#include "base/random.h"
#include "design/gram.h"
#include "family/binomial.h"

enum { SAMPLING_SEED = 1 };

/* What a lane adds up: three totals, then arrays by stored column. */
enum { TOTAL_LOSS, TOTAL_CURVATURE, TOTAL_IMPORTANCE, TOTALS = 8 };
enum { GRADIENT, FIRST_MOMENT, SECOND_MOMENT };

typedef struct {
    const BinomialRows *own;
    const Design *design;
    const Sums *sums;
    const double *w;
    Lanes lanes;
    bool has_values;

    GramSum gram;
    double sampling; /* a row's chance for each unit of importance; 0 takes every row */
    double usual_curvature;
} Pass;

static double *array_in(const Pass *pass, double *sums, int array) {
    return sums + TOTALS + array * round_up(pass->design->stored_count, 8);
}

/* Summed over the rows that this one stands for, each with its class weight. */
static double squared_residual(const BinomialRows *own, const Tile *tile, int i) {
    const Design *design = tile->design;
    double weight = weight_at(design->observations.weights, tile->first + i);
    double share = design->observations.outcomes[tile->first + i];
    if (weight == 0) return 0;
    double if_positive = own->positive_factor * logistic(-tile->z[i]);
    double if_negative = own->negative_factor * logistic(tile->z[i]);
    return weight * (share * if_positive * if_positive + (1 - share) * if_negative * if_negative);
}

static void add_to_hessian(const Pass *pass, Tile *tile, const double *importance) {
    double *h = tile->curvature;
    for (int i = 0; pass->sums->sandwich && i < tile->rows; i++)
        h[i] = squared_residual(pass->own, tile, i) *
               weight_at(pass->sums->row_factors, tile->first + i);
    int *kept = tile->kept, count = 0;
    const double sampling = pass->sampling;
    for (int64_t i = 0, rows = tile->rows, first = tile->first; i < rows; i++) {
        kept[count] = (int)i;
        count += sampling > 0 ? random_at(SAMPLING_SEED, first + i) < sampling * importance[i]
                              : h[i] > 0;
    }
    for (int k = 0; k < count && sampling > 0; k++) {
        double chance = sampling * importance[kept[k]];
        h[kept[k]] /= chance < 1 ? chance : 1;
    }
    gram_sum_add(&pass->gram, tile, count, h);
}

/* Puts each row's importance in place of its residual, and returns their sum. A row that lies far
 * out may be all that one term has, so it counts even where h is small. */
static double weigh_importance(const Pass *pass, Tile *tile) {
    const float *outlyingness = pass->design->outlyingness;
    const double *restrict weights = tile->weights, usual = pass->usual_curvature;
    for (int64_t i = 0, rows = tile->rows, first = tile->first; i < rows; i++) {
        double far = outlyingness ? (double)outlyingness[first + i] : 1,
               beyond = (far - 1 + fabs(far - 1)) / 2;
        tile->residual[i] = tile->curvature[i] * (1 + far) + usual * weight_at(weights, i) * beyond;
    }
    return tile->kernel->sum(tile->rows, tile->residual);
}

static void sum_tile(void *context, Tile *tile) {
    const Pass *pass = context;
    const Sums *wanted = pass->sums;
    double *sums = lane_at(&pass->lanes, tile->lane);
    sums[TOTAL_LOSS] += binomial_tile(tile, pass->w);
    sums[TOTAL_CURVATURE] += tile->kernel->sum(tile->rows, tile->curvature);
    if (wanted->gradient) tile_gradient(tile, tile->residual, array_in(pass, sums, GRADIENT));
    if (wanted->first_moment)
        entries_moments(tile, tile->curvature, array_in(pass, sums, FIRST_MOMENT),
                        pass->has_values ? array_in(pass, sums, SECOND_MOMENT) : NULL);
    if (wanted->row_curvatures)
        memcpy(wanted->row_curvatures + tile->first, tile->curvature,
               (size_t)tile->rows * sizeof(double));
    if (!wanted->hessian) return;
    if (pass->sampling > 0) sums[TOTAL_IMPORTANCE] += weigh_importance(pass, tile);
    add_to_hessian(pass, tile, tile->residual);
}

static odds_status open_hessian(Job *job, Pass *pass, int *lanes) {
    const Sums *sums = pass->sums;
    const Rows *rows = &pass->own->rows;
    double taken = (double)rows->count;
    if (sums->sample_rows > 0 && sums->sample_rows < taken) {
        double positive = rows->outcome_sum, guess = positive * (1 - positive / rows->weight);
        taken = sums->sample_rows;
        double importance = sums->importance > 0 ? sums->importance : guess;
        pass->sampling = taken / importance;
        pass->usual_curvature = importance / rows->weight / 4;
    }
    TRY(gram_sum_open(job, pass->design, sums->block, taken, sums->single, &pass->gram));
    *lanes = pass->gram.lanes.count;
    return ODDS_OK;
}

odds_status binomial_sum(Job *job, Rows *rows, Sums *sums) {
    const Design *design = &((const BinomialRows *)rows)->design;
    Arena mark = job->scratch;
    Pass pass = {.own = (const BinomialRows *)rows,
                 .design = design,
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
        gram_sum_close(&pass.gram, sums->hessian);
        sums->importance = totals[TOTAL_IMPORTANCE];
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
