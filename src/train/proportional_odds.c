/* Tests that a column moves every cutpoint alike: Rao's score test for giving each cutpoint a slope
 * of its own (Peterson and Harrell 1990). The ordinal family has those slopes, held at 0. */
#include <string.h>

#include "base/distribution.h"
#include "kernel/kernel.h"
#include "linalg/cholesky.h"
#include "train/stages.h"

enum { FEWEST_FREED = 256 };
static const double LEAST_PIVOT = 1e-11;

/* One pass serves several effects. Its parameters are the fitted ones, and then each effect's. */
typedef struct {
    int32_t *parameters, fitted, count;
    double *gradient;
    Matrix hessian, factor; /* of them all; of the fitted ones */
} Information;

static int32_t free_effect(const Estimate *estimate, const Effect *effect, int32_t *parameters) {
    int32_t scores = estimate->frame->family->scores, count = 0;
    for (int32_t term = effect->first; term < effect->first + effect->width; term++)
        for (int k = 1; k < scores && !estimate->held[term]; k++)
            parameters[count++] = term * scores + k;
    return count;
}

static odds_status take_pass(Job *job, const Estimate *estimate, Information *information) {
    Arena *arena = &job->scratch;
    Rows *rows = estimate->rows;
    double *centre = NEW(arena, double, rows->parameters);
    information->gradient = NEW(arena, double, rows->parameters);
    information->hessian = matrix_new(arena, information->count);
    information->factor = matrix_new(arena, information->fitted);
    CHECK_MEMORY(job, arena);
    TRY(rows->sum(job, rows,
                  &(Sums){estimate->solution.theta, .gradient = information->gradient,
                          .hessian = &information->hessian,
                          .block = {information->parameters, information->count, centre}}));
    for (int a = 0; a < information->fitted; a++)
        memcpy(matrix_row(&information->factor, a), matrix_row(&information->hessian, a),
               (size_t)(a + 1) * sizeof(double));
    return cholesky_factor(job, &information->factor, LEAST_PIVOT, centre);
}

/* gᵀ·S⁻¹·g for the parameters from `first`, whose gradient and Hessian are taken net of what the
 * fitted ones explain: S is the Schur complement. */
static odds_status find_statistic(Job *job, const Information *information, int first, int df,
                                  double *statistic) {
    Arena *arena = &job->scratch, mark = *arena;
    int fitted = information->fitted;
    Matrix schur = matrix_new(arena, df);
    double *explained = NEW(arena, double, fitted), *pivots = NEW(arena, double, df);
    double *net = NEW(arena, double, df), *solved = NEW(arena, double, df);
    CHECK_MEMORY(job, arena);
    bool determined = false;
    for (int a = 0; a < df; a++) {
        const double *row = matrix_row(&information->hessian, first + a);
        memcpy(explained, row, (size_t)fitted * sizeof *row);
        cholesky_solve(&information->factor, explained);
        for (int b = 0; b <= a; b++)
            matrix_row(&schur, a)[b] =
                row[first + b] -
                kernels()->dot(fitted, explained, matrix_row(&information->hessian, first + b));
        determined |= !(matrix_row(&schur, a)[a] > LEAST_PIVOT * row[first + a]);
        net[a] = information->gradient[information->parameters[first + a]];
        for (int b = 0; b < fitted; b++)
            net[a] -= explained[b] * information->gradient[information->parameters[b]];
        solved[a] = net[a];
    }
    TRY(cholesky_factor(job, &schur, LEAST_PIVOT, pivots));
    cholesky_solve(&schur, solved);
    *statistic = 0;
    for (int a = 0; a < df; a++)
        *statistic += pivots[a] > 0 && !determined ? solved[a] * net[a] : (double)NAN;
    arena_release(arena, mark);
    return ODDS_OK;
}

/* Tests the effects from *next on, until their parameters are as many as the fitted ones. */
static odds_status test_some(Job *job, const Estimate *estimate, Information *information,
                             int32_t *next, Fit *fit) {
    const Encoding *encoding = &fit->model->encoding;
    JointTest *tests = fit->proportional_odds + fit->proportional_odds_count, *end = tests;
    int32_t fitted = information->count = information->fitted;
    for (; *next < encoding->effect_count; ++*next) {
        const Effect *effect = &encoding->effects[*next];
        int32_t df = free_effect(estimate, effect, information->parameters + information->count);
        int32_t freed = information->count - fitted + df;
        if (end > tests && freed > fitted && freed > FEWEST_FREED) break;
        if (end > tests && fitted + freed > MOST_UNPENALISED_TERMS) break;
        if (df == 0) continue;
        *end++ =
            (JointTest){arena_text(&job->kept, effect_column_name(&job->kept, encoding, effect)),
                        .statistic = NAN, .df = df, .p_value = NAN, .method = "score"};
        fit->proportional_odds_count++;
        information->count += df;
    }
    if (end == tests || information->count > MOST_UNPENALISED_TERMS) return ODDS_OK;
    Arena mark = job->scratch;
    TRY(take_pass(job, estimate, information));
    for (int first = fitted; tests < end; first += (int)tests++->df) {
        TRY(find_statistic(job, information, first, (int)tests->df, &tests->statistic));
        tests->p_value = chi_squared_tail(tests->statistic, tests->df);
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

odds_status test_proportional_odds(Job *job, const Estimate *estimate, Fit *fit) {
    int32_t effects = fit->model->encoding.effect_count, parameters = estimate->rows->parameters;
    Information information = {.parameters = NEW(&job->scratch, int32_t, parameters)};
    fit->proportional_odds = NEW(&job->kept, JointTest, effects);
    CHECK_MEMORY(job, &job->scratch);
    CHECK_MEMORY(job, &job->kept);
    for (int32_t p = 0; p < parameters; p++)
        if (!estimate->problem.held[p]) information.parameters[information.fitted++] = p;
    for (int32_t next = 0; next < effects;) TRY(test_some(job, estimate, &information, &next, fit));
    return ODDS_OK;
}
