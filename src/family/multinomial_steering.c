/* A stand-in for the multinomial Hessian, which L-BFGS corrects.
 *
 * Each class is taken alone. Its block is aₖ·[1, mₖᵀ; mₖ, S + mₖ·mₖᵀ] plus the ridge, where aₖ is
 * its total curvature, mₖ the mean of the terms under that, and S one covariance about those means
 * that all classes share. Classes of alike aₖ share a factor of aₖ·S + ridge. With many terms, each
 * class has its own diagonal in place of S. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "family/classes.h"
#include "linalg/cholesky.h"

enum { MOST_FULL_TERMS = 1200, MOST_FACTORS = 6 };
static const double DEAREST_COVARIANCE = 40; /* in passes */
static const double NOISE = 1e-5;            /* of a sum in single precision */

struct Preconditioner {
    const ClassRows *own;
    const bool *held;
    const double *ridge;
    double *mean;     /* by parameter; in the intercepts' places, aₖ */
    double *diagonal; /* by parameter; NULL with a covariance */
    Block block;      /* the terms that are not held, and first the intercept */
    Matrix covariance, factors[MOST_FACTORS];
    double curvatures[MOST_FACTORS];
    int32_t *members, first_member[MOST_FACTORS + 1]; /* the classes, by their factor */
    double *work, *columns;
    double *vector;
};

static bool is_free(const Preconditioner *p, int32_t term) {
    return !p->held[term * p->own->family.scores + (p->own->present.reference == 0)];
}

static odds_status open_preconditioner(Job *job, const ClassRows *own, Preconditioner *p) {
    Arena *arena = &job->scratch;
    const TermStatistics *statistics = &own->design.terms;
    int32_t *terms = NEW(arena, int32_t, statistics->count), count = 0;
    double *centre = NEW(arena, double, statistics->count);
    p->mean = NEW(arena, double, own->rows.parameters);
    p->members = NEW(arena, int32_t, own->family.scores);
    CHECK_MEMORY(job, arena);
    for (int32_t j = 0; j < statistics->count; j++) {
        if (j == 0 || is_free(p, j)) terms[count++] = j;
        if (statistics->scaled.dense[j]) centre[j] = own->centre[j];
    }
    p->block = (Block){terms, count, centre};
    double pass =
        own->width * (4 + statistics->scaled.dense_count / 6 + statistics->scaled.entries);
    double gram = row_hessian_cost(&statistics->scaled, count, true) +
                  MOST_FACTORS * pow(count, 3) / 30 / (double)own->rows.count;
    if (count > MOST_FULL_TERMS || gram > DEAREST_COVARIANCE * pass) {
        p->diagonal = NEW(arena, double, own->rows.parameters);
    } else {
        p->covariance = matrix_new(arena, count);
        for (int f = 0; f < MOST_FACTORS; f++) p->factors[f] = matrix_new(arena, count - 1);
        p->work = NEW(arena, double, count);
        p->columns =
            NEW(arena, double, (int64_t)count *(own->width + MOST_FACTORS * PANEL_DOUBLES));
    }
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}

/* From Σ h·x·xᵀ, whose entries are not centred, to S. */
static void pool_covariance(const Preconditioner *p) {
    const Matrix *gram = &p->covariance;
    const int32_t *terms = p->block.terms;
    int scores = p->own->family.scores, size = gram->size;
    double total = fmax(gram->cells[0], 1e-300), *mean = p->work;
    for (int a = 1; a < size; a++)
        matrix_row(gram, a)[a] *= 1 + (classes_gram_is_single(p->own) ? NOISE : 1e-12);
    for (int k = 0; k < p->own->present.scores && is_free(p, 0); k++) {
        for (int a = 1; a < size; a++)
            mean[a] = p->mean[terms[a] * scores + k] + p->own->centre[terms[a]] -
                      p->block.centre[terms[a]];
        for (int a = 1; a < size; a++)
            kernels()->add_scaled(a, -p->mean[k] * mean[a], mean + 1, matrix_row(gram, a) + 1);
    }
    for (int a = 1; a < size; a++)
        for (int b = 1; b <= a; b++) matrix_row(gram, a)[b] /= total;
}

/* The factors' curvatures are even in logs, and no closer than twofold. */
static odds_status factor_classes(Job *job, Preconditioner *p) {
    int classes = p->own->present.scores, scores = p->own->family.scores;
    double low = INFINITY, high = -INFINITY;
    for (int k = 0; k < classes; k++)
        low = fmin(low, log(p->mean[k])), high = fmax(high, log(p->mean[k]));
    int count = (int)fmin(floor((high - low) / M_LN2) + 1, MOST_FACTORS);
    double width = (high - low) / count + 1e-9;
    for (int f = 0, taken = 0; f < MOST_FACTORS; f++) {
        for (int k = 0; k < classes; k++)
            if ((int)((log(p->mean[k]) - low) / width) == f) p->members[taken++] = k;
        p->first_member[f + 1] = taken;
        if (taken == p->first_member[f]) continue;
        Matrix *factor = &p->factors[f];
        p->curvatures[f] = exp(low + (f + 0.5) * width);
        for (int a = 0; a < factor->size; a++) {
            for (int b = 0; b <= a; b++)
                matrix_row(factor, a)[b] =
                    p->curvatures[f] * matrix_row(&p->covariance, a + 1)[b + 1];
            matrix_row(factor, a)[a] += p->ridge[p->block.terms[a + 1] * scores];
        }
        TRY(cholesky_factor(job, factor, 1e-13, p->work));
    }
    return ODDS_OK;
}

odds_status multinomial_precondition(Job *job, Rows *rows, Sums *sums, const bool *held,
                                     const double *ridge, Preconditioner **preconditioner) {
    ClassRows *own = (ClassRows *)rows;
    if (!*preconditioner) {
        *preconditioner =
            COPY(&job->scratch, Preconditioner, (&(Preconditioner){own, held, .ridge = ridge}), 1);
        CHECK_MEMORY(job, &job->scratch);
        TRY(open_preconditioner(job, own, *preconditioner));
    }
    Preconditioner *p = *preconditioner;
    TRY(classes_sum_moments(
        job, own, sums,
        &(ClassMoments){p->mean, p->diagonal, p->diagonal ? NULL : &p->covariance, p->block}));
    int scores = own->family.scores;
    for (int k = 0; k < scores; k++)
        p->mean[k] = fmax(p->mean[k], 1e-12 * sums->curvature + 1e-200);
    bool centred = is_free(p, 0);
    for (int32_t first = scores; first < rows->parameters; first += scores) {
        for (int32_t k = 0, j = first; k < scores; k++, j++) {
            p->mean[j] = centred ? p->mean[j] / p->mean[k] : 0;
            if (p->diagonal)
                p->diagonal[j] = 1 / (fmax(p->diagonal[j] - p->mean[k] * p->mean[j] * p->mean[j],
                                           1e-10 * p->diagonal[j]) +
                                      ridge[j] + 1e-200);
        }
    }
    if (p->diagonal) return ODDS_OK;
    pool_covariance(p);
    return factor_classes(job, p);
}

/* The classes that share factor f, as the columns of one solve. */
static void steer_classes(void *context, int64_t f, int worker) {
    (void)worker;
    const Preconditioner *p = context;
    const Matrix *factor = &p->factors[f];
    const int32_t *members = p->members + p->first_member[f];
    int count = p->first_member[f + 1] - p->first_member[f],
        width = (int)round_up(count, PANEL_DOUBLES);
    int64_t scores = p->own->family.scores;
    double *v = p->vector,
           *work = p->columns + (p->first_member[f] + f * PANEL_DOUBLES) * p->block.count;
    if (!count) return;
    memset(work, 0, (size_t)width * (size_t)factor->size * sizeof *work);
    for (int64_t a = 0; a < factor->size; a++) {
        int64_t first = p->block.terms[a + 1] * scores;
        for (int m = 0; m < count; m++)
            work[a * width + m] =
                v[first + members[m]] - p->mean[first + members[m]] * v[members[m]];
    }
    cholesky_solve_many(factor, work, width, width);
    for (int m = 0; m < count; m++) {
        int32_t k = members[m];
        double scale = sqrt(p->curvatures[f] / p->mean[k]), moved = 0;
        for (int64_t a = 0; a < factor->size; a++) {
            int64_t j = p->block.terms[a + 1] * scores + k;
            moved += p->mean[j] * (v[j] = work[a * width + m] * scale);
        }
        v[k] = v[k] / p->mean[k] - moved;
    }
}

static void steer_diagonally(const Preconditioner *p, double *restrict v, double *restrict moved) {
    int64_t scores = p->own->family.scores;
    for (int a = 1; a < p->block.count; a++) {
        int64_t first = p->block.terms[a] * scores;
        for (int64_t k = 0, j = first; k < scores; k++, j++) {
            v[j] = (v[j] - p->mean[j] * v[k]) * p->diagonal[j];
            moved[k] += p->mean[j] * v[j];
        }
    }
    for (int k = 0; k < scores; k++) v[k] = v[k] / p->mean[k] - moved[k];
}

/* What a term has in common over the classes meets no loss, only its ridge. That part is taken out
 * and solved exactly; where the reference class is held, it is what keeps that class at 0. */
odds_status multinomial_steer(Job *job, const Preconditioner *shared, double *vector) {
    Arena mark = job->scratch;
    Preconditioner p = *shared;
    int64_t scores = p.own->family.scores;
    int classes = p.own->present.scores, reference = p.own->present.reference;
    double *common = NEW(&job->scratch, double, p.block.count),
           *moved = NEW(&job->scratch, double, scores);
    CHECK_MEMORY(job, &job->scratch);
    for (int a = 0; a < p.block.count; a++) {
        int64_t first = p.block.terms[a] * scores;
        double *v = vector + first, sum = kernels()->sum(classes, v);
        if (p.held[first + reference]) v[reference] -= sum;
        else common[a] = sum / classes;
        for (int k = 0; k < classes; k++) v[k] -= common[a];
    }
    p.vector = vector;
    if (p.diagonal) steer_diagonally(&p, vector, moved);
    else if ((int64_t)classes * p.block.count * p.block.count > 400000)
        TRY(parallel_for(job, MOST_FACTORS, steer_classes, &p));
    else
        for (int f = 0; f < MOST_FACTORS; f++) steer_classes(&p, f, 0);
    for (int a = 0; a < p.block.count; a++) {
        int64_t first = p.block.terms[a] * scores;
        double *v = vector + first;
        double shift = p.held[first + reference] ? -v[reference]
                                                 : common[a] / fmax(p.ridge[first], 1e-6) -
                                                       kernels()->sum(classes, v) / classes;
        for (int k = 0; k < scores; k++) v[k] = p.held[first + k] ? 0 : v[k] + shift;
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
