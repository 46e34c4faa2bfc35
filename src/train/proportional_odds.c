/* Tests that a column moves every cutpoint alike: Rao's score test for giving each cutpoint a slope
 * of its own (Peterson and Harrell 1990). The ordinal family has those slopes, held at 0. */
#include "base/distribution.h"
#include "linalg/cholesky.h"
#include "train/stages.h"

/* gᵀ·H⁻¹·g over the free parameters and an effect's own; the others' slopes are 0 at the optimum.
 */
static odds_status test_effect(Job *job, const Estimate *estimate, const Effect *effect,
                               JointTest *test) {
    Arena *arena = &job->scratch, mark = *arena;
    Rows *rows = estimate->rows;
    int32_t scores = estimate->frame->family->scores,
            *chosen = NEW(arena, int32_t, rows->parameters), count = 0;
    double *centre = NEW(arena, double, rows->parameters),
           *gradient = NEW(arena, double, rows->parameters);
    CHECK_MEMORY(job, arena);
    for (int32_t p = 0; p < rows->parameters; p++) {
        int32_t term = p / scores;
        bool freed = p % scores && term >= effect->first && term < effect->first + effect->width &&
                     !estimate->held[term];
        if (freed || !estimate->problem.held[p]) chosen[count++] = p;
        test->df += freed;
    }
    test->statistic = NAN;
    if (test->df == 0 || count > MOST_UNPENALISED_TERMS) return ODDS_OK;
    Matrix hessian = matrix_new(arena, count);
    double *solved = NEW(arena, double, count), *pivots = NEW(arena, double, count);
    CHECK_MEMORY(job, arena);
    TRY(rows->sum(job, rows,
                  &(Sums){estimate->solution.theta, .gradient = gradient, .hessian = &hessian,
                          .block = {chosen, count, centre}}));
    TRY(cholesky_factor(job, &hessian, 1e-11, pivots));
    for (int a = 0; a < count; a++) solved[a] = gradient[chosen[a]];
    cholesky_solve(&hessian, solved);
    test->statistic = 0;
    for (int a = 0; a < count; a++)
        test->statistic += pivots[a] > 0 ? solved[a] * gradient[chosen[a]] : (double)NAN;
    arena_release(arena, mark);
    return ODDS_OK;
}

odds_status test_proportional_odds(Job *job, const Estimate *estimate, Fit *fit) {
    const Encoding *encoding = &fit->model->encoding;
    fit->proportional_odds = NEW(&job->kept, JointTest, encoding->effect_count);
    CHECK_MEMORY(job, &job->kept);
    for (const Effect *effect = encoding->effects;
         effect < encoding->effects + encoding->effect_count; effect++) {
        JointTest test = {arena_text(&job->kept, effect_column_name(&job->kept, encoding, effect)),
                          .method = "score"};
        TRY(test_effect(job, estimate, effect, &test));
        test.p_value = chi_squared_tail(test.statistic, test.df);
        if (test.df > 0) fit->proportional_odds[fit->proportional_odds_count++] = test;
    }
    return ODDS_OK;
}
