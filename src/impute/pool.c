#include "impute/pool.h"

#include "backend/local.h"
#include "base/random.h"
#include "base/subjobs.h"
#include "estimate/contrasts.h"
#include "impute/chained.h"

/* A fold needs only the mean of the estimates, which a few imputations settle. */
enum { MOST_IN_A_FOLD = 5 };

/* What one imputation's fit found, in the units of the pooled θ. */
typedef struct {
    Solution solution;      /* its figures alone */
    double *values, *cells; /* by free parameter; and their covariance's lower triangle, or NULL */
    double clusters, strata, degrees;
} Finding;

typedef struct {
    Estimate *estimate;
    int32_t *free, count; /* parameters, the stand-ins for missing levels among them */
    Finding *findings;
} Findings;

typedef struct {
    Backend *backend;
    Findings *pools;
    int32_t count;
    int64_t imputations, seed;
    double c;
} Pooling;

/* The effect whose levels a term stands in for, or NULL. */
static const Effect *levels_behind(const Estimate *estimate, int32_t term) {
    const Effect *effect = term ? effect_of_term(estimate->encoding, term) : NULL;
    return effect && stands_in_for_levels(estimate->frame, effect, term - effect->first) ? effect
                                                                                         : NULL;
}

static odds_status pool_open(Job *job, Estimate *estimate, int64_t imputations, Findings *pool) {
    Arena *arena = &job->scratch;
    int scores = estimate->frame->family->scores;
    *pool = (Findings){estimate, NEW(arena, int32_t, estimate->rows->parameters), 0,
                       NEW(arena, Finding, imputations)};
    CHECK_MEMORY(job, arena);
    for (int32_t p = 0; p < estimate->rows->parameters; p++) {
        const Effect *levels = levels_behind(estimate, p / scores);
        bool is_free = !estimate->problem.held[p];
        for (int32_t k = 0; levels && k < levels->width; k++)
            is_free |= !estimate->problem.held[(levels->first + k) * scores + p % scores];
        if (is_free) pool->free[pool->count++] = p;
    }
    for (Finding *finding = pool->findings; finding < pool->findings + imputations; finding++) {
        finding->values = NEW(arena, double, pool->count);
        if (estimate->wants_intervals)
            finding->cells = NEW(arena, double, (int64_t)pool->count *(pool->count + 1) / 2);
    }
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}

/* A term of the pooled θ, as a contrast of one fit's. The two scale and centre their terms apart.
 */
static Contrast pooled_term(Arena *arena, const Estimate *pooled, const Estimate *own,
                            int32_t term) {
    const Effect *levels = levels_behind(pooled, term);
    int32_t count = pooled->encoding->terms;
    if (!term) {
        double *place = COPY(arena, double, estimate_origin(pooled), count);
        for (int32_t j = 1; place && j < count; j++) {
            const Effect *effect = effect_of_term(pooled->encoding, j);
            int32_t last = effect->first + effect->width - 1;
            if (levels_behind(pooled, last)) place[j] += place[last] * own->terms->mean[j];
        }
        return intercept_contrast(arena, own, place);
    }
    count = levels ? levels->width : 1;
    int32_t *terms = NEW(arena, int32_t, count);
    double *weights = NEW(arena, double, count);
    for (int32_t k = 0; k < count && !arena->failed; k++) {
        terms[k] = levels ? levels->first + k : term;
        weights[k] = pooled->terms->unit[term] / own->terms->unit[terms[k]] *
                     (levels ? own->terms->mean[terms[k]] : 1);
    }
    return (Contrast){terms, weights, arena->failed ? 0 : count};
}

static odds_status record(Job *job, const Findings *pool, const Estimate *own, Finding *finding) {
    Arena *arena = &job->scratch;
    int scores = own->frame->family->scores;
    Contrast *contrasts = NEW(arena, Contrast, pool->count);
    for (int32_t k = 0; contrasts && k < pool->count; k++) {
        contrasts[k] = contrast_in_score(
            arena, own, pooled_term(arena, pool->estimate, own, pool->free[k] / scores),
            pool->free[k] % scores, ZERO);
        finding->values[k] = contrast_value(contrasts[k], own->solution.theta);
    }
    CHECK_MEMORY(job, arena);
    const Solution *solution = &own->solution;
    finding->solution =
        (Solution){solution->ending, solution->method, .objective = solution->objective,
                   solution->loss, .iterations = solution->iterations};
    if (!finding->cells || !estimate_has_intervals(own)) return ODDS_OK;
    Covariance covariance;
    TRY(estimate_covariance(job, own, &covariance));
    finding->clusters = covariance.clusters, finding->strata = covariance.strata;
    finding->degrees =
        fmin(covariance.degrees, fmax((double)own->rows->count - covariance.block.count, 1));
    return contrast_covariances(job, &covariance, contrasts, pool->count, finding->cells);
}

static odds_status fit_imputation(Job *job, void *context, int64_t index) {
    const Pooling *all = context;
    const Estimate *first = all->pools->estimate;
    Subset rows = first->matrix->subset;
    const double *weights;
    Table *table;
    Backend *backend;
    Estimate prepared, own;
    TRY(subset_weights(job, first->frame, rows, &weights));
    TRY(impute_table(job, first->frame, weights,
                     random_mix(random_mix((uint64_t)all->seed + 1) + (uint64_t)index), &table));
    TRY(backend_with_table(job, all->backend, table, &backend));
    TRY(estimate_prepare(job, backend, first->spec, rows, &prepared));
    for (const Findings *pool = all->pools; pool < all->pools + all->count; pool++) {
        Arena mark = job->scratch;
        bool *held = COPY(&job->scratch, bool, pool->estimate->held, prepared.encoding->terms);
        CHECK_MEMORY(job, &job->scratch);
        for (int32_t j = 0; all->count == 1 && j < prepared.encoding->terms; j++)
            held[j] |= prepared.held[j];
        TRY(estimate_holding(job, &prepared, held, &own));
        TRY(rows.folds ? estimate_solve_fold(job, &own, all->c, (Start){0}, false)
                       : estimate_solve(job, &own, all->c, (Start){0}));
        if (has_no_optimum(&own))
            return FAIL(job, ODDS_NO_FIT,
                        "the classes are separated once the missing values are imputed, so no "
                        "estimate exists; try %s",
                        ADVICE(is_binomial(own.frame->family) && !own.frame->units.count
                                   ? "{penalty firth} or l2"
                                   : "{penalty l2}"));
        TRY(record(job, pool, &own, &pool->findings[index]));
        arena_release(&job->scratch, mark);
    }
    return ODDS_OK;
}

/* The mean covariance within imputations, and 1 + 1/M times that between them. */
static odds_status pool_covariances(Job *job, const Findings *pool, int64_t imputations) {
    Arena *arena = &job->scratch;
    Estimate *estimate = pool->estimate;
    const Finding *findings = pool->findings;
    const double *theta = estimate->solution.theta, count = (double)imputations;
    Covariance *both = NEW(arena, Covariance, 2);
    Covariance total = {{pool->free, pool->count, NEW(arena, double, estimate->rows->parameters)},
                        matrix_new(arena, pool->count),
                        .position = NEW(arena, int32_t, estimate->rows->parameters),
                        findings->clusters,
                        findings->strata,
                        findings->degrees,
                        NULL,
                        count};
    Matrix between = matrix_new(arena, pool->count);
    CHECK_MEMORY(job, arena);
    for (int32_t p = 0; p < estimate->rows->parameters; p++) total.position[p] = NONE;
    for (int32_t j = 0, cell = 0; j < pool->count; j++) {
        total.position[pool->free[j]] = j;
        for (int32_t k = 0; k <= j; k++, cell++) {
            double within = 0, across = 0;
            for (const Finding *own = findings; own < findings + imputations; own++) {
                within += own->cells[cell] / count;
                across += (own->values[j] - theta[pool->free[j]]) *
                          (own->values[k] - theta[pool->free[k]]);
            }
            across *= (1 + 1 / count) / (count - 1);
            matrix_row(&between, j)[k] = matrix_row(&between, k)[j] = across;
            matrix_row(&total.matrix, j)[k] = matrix_row(&total.matrix, k)[j] = within + across;
        }
    }
    both[0] = both[1] = total;
    both[1].matrix = between;
    both[0].between = &both[1];
    estimate->pooled = both;
    return ODDS_OK;
}

static odds_status pool_close(Job *job, const Findings *pool, int64_t imputations, double c) {
    Estimate *estimate = pool->estimate;
    double *theta = NEW(&job->scratch, double, estimate->rows->parameters),
           count = (double)imputations;
    CHECK_MEMORY(job, &job->scratch);
    Solution mean = {SOLVED, pool->findings->solution.method, .theta = theta};
    for (const Finding *own = pool->findings; own < pool->findings + imputations; own++) {
        for (int32_t k = 0; k < pool->count; k++) theta[pool->free[k]] += own->values[k] / count;
        mean.objective += own->solution.objective / count;
        mean.loss += own->solution.loss / count;
        if (own->solution.iterations > mean.iterations) mean.iterations = own->solution.iterations;
        if (own->solution.ending != SOLVED) mean.ending = UNFINISHED;
    }
    for (int32_t j = 1; j < estimate->encoding->terms; j++)
        estimate->listed[j] |= levels_behind(estimate, j) != NULL;
    estimate->solution = mean;
    estimate->c = c;
    estimate->frame->family->to_user(estimate->rows, estimate->terms,
                                     is_classical(estimate->penalty) ? NULL : estimate->exempt,
                                     theta, estimate->coefficients);
    return estimate->wants_intervals && mean.ending == SOLVED
               ? pool_covariances(job, pool, imputations)
               : ODDS_OK;
}

odds_status pool_imputations(Job *job, Backend *backend, Estimate *estimates, int32_t count,
                             double c, int64_t seed) {
    const ModelFrame *frame = &backend->frame;
    int64_t size = (int64_t)estimates->encoding->terms *
                   (frame->family->kind == FAMILY_MULTINOMIAL ? frame->family->classes : 1);
    if (size > MOST_COVARIED)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{missing multiple} takes up to %d coefficients, and here are %lld; use fewer "
                    "{features}",
                    MOST_COVARIED, (long long)size);
    Pooling all = {backend, NEW(&job->scratch, Findings, count), count, frame->imputations, seed,
                   c};
    CHECK_MEMORY(job, &job->scratch);
    if (estimates->matrix->subset.folds && all.imputations > MOST_IN_A_FOLD)
        all.imputations = MOST_IN_A_FOLD;
    for (int32_t k = 0; k < count; k++)
        TRY(pool_open(job, &estimates[k], all.imputations, &all.pools[k]));
    TRY(run_subjobs(job, "imputing", all.imputations, fits_side_by_side(frame), fit_imputation,
                    &all));
    for (int32_t k = 0; k < count; k++) TRY(pool_close(job, &all.pools[k], all.imputations, c));
    return ODDS_OK;
}
