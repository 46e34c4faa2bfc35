/* Finds the terms that earlier terms determine, from the Hessian at θ = 0. */
#include "solve/solve.h"

enum { ROWS_PER_TERM = 20, FEWEST_ROWS = 20000 };
static const double ALIASED_PIVOT = 1e-11, CLEAR_PIVOT = 1e-6;

odds_status hold_aliased_terms(Job *job, Rows *rows, const bool *candidates, bool *held) {
    Arena mark = job->scratch;
    bool *outside = NEW(&job->scratch, bool, rows->parameters);
    const double *zeros = NEW(&job->scratch, double, rows->parameters);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 0; j < rows->parameters; j++) outside[j] = held[j] || !candidates[j];
    Curvature curvature;
    TRY(curvature_open(job, rows, outside, MOST_UNPENALISED_TERMS, &curvature));

    /* Terms that are independent in a sample are so in all the rows. */
    curvature.sample_rows = FEWEST_ROWS + ROWS_PER_TERM * (double)curvature.free_count;
    for (bool sure = false; !sure; curvature.sample_rows = 0) {
        Sums sums = {.theta = zeros};
        TRY(curvature_measure(job, &curvature, rows, &sums));
        TRY(curvature_factor(job, &curvature, rows, NULL, ALIASED_PIVOT));
        sure = curvature.exact || curvature.smallest_pivot > CLEAR_PIVOT;
    }
    for (int k = 0; k < curvature.block.count; k++)
        if (curvature.pivots[k] == 0) held[curvature.terms[k]] = true;
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
