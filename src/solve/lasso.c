/* Proximal Newton on a working set: the terms that are not 0, and those nearest to leaving it. Its
 * Gram matrix is kept for as long as it steers well, from one penalty to the next too. Every pass
 * checks the optimality conditions of all the terms. */
#include <math.h>
#include <string.h>

#include "solve/gram.h"
#include "solve/quadratic.h"
#include "solve/solver.h"

enum { FEWEST_CANDIDATES = 128 };
static const double LONGEST_STEP = 1e9;

/* Gives up the Hessian when the terms that are not 0 leave no room in it. */
static odds_status choose_working_set(Solver *solver) {
    const Point *here = &solver->here;
    const double *lasso = solver->problem.lasso;
    Curvature *curvature = &solver->curvature;
    int32_t needed = 0, leaving = 0;
    for (int32_t j = 0; j < solver->size; j++) {
        bool in_use = here->theta[j] != 0 || solver->step[j] != 0 || lasso[j] == 0;
        solver->work[j] = in_use ? (double)INFINITY : fabs(here->gradient[j]) / lasso[j];
        needed += in_use && !solver->problem.held[j];
        leaving += solver->work[j] > 1;
    }
    int32_t size = needed + (needed > FEWEST_CANDIDATES ? needed : FEWEST_CANDIDATES);
    if (size > MOST_DENSE_TERMS) size = MOST_DENSE_TERMS;
    solver->by_orthants = curvature->free_count > size && needed + FEWEST_CANDIDATES > size;
    solver->by_orthants |= solver->problem.rows->x.entries > 0 && leaving > 2 * MOST_DENSE_TERMS;
    if (solver->by_orthants) size = !solver->problem.held[0];
    int before = curvature->block.count;
    if (size < before && solver->has_curvature && !solver->by_orthants) size = before;
    TRY(curvature_choose(solver->job, curvature, solver->size, solver->work, size));
    if (curvature->block.count != before) effort_plan(solver);
    return ODDS_OK;
}

static void prepare_gram(Solver *solver) {
    gram_eliminate_intercept(&solver->curvature);
    solver->has_curvature = true;
}

static odds_status measure_here(Solver *solver) {
    memset(solver->step, 0, (size_t)solver->size * sizeof(double));
    TRY(choose_working_set(solver));
    if (solver->by_orthants) return ODDS_OK;
    TRY(point_evaluate(solver, &solver->here, true));
    solver->last_decrement = INFINITY;
    prepare_gram(solver);
    return ODDS_OK;
}

/* Sets `step` and `decrement`, which is the fall of the objective's linear part. */
static odds_status find_step(Solver *solver, bool *finished) {
    Arena *arena = &solver->job->scratch, mark = *arena;
    const Problem *problem = &solver->problem;
    const Point *here = &solver->here;
    const Curvature *curvature = &solver->curvature;
    const Matrix *gram = &curvature->matrix;
    int first = !problem->held[0], size = gram->size;
    double *ridge = NEW(arena, double, size), *lasso = NEW(arena, double, size);
    double *means = NEW(arena, double, size);
    Quadratic q = {gram, first, ridge, lasso, NEW(arena, double, size), NEW(arena, double, size)};
    CHECK_MEMORY(solver->job, arena);
    for (int k = first; k < size; k++) {
        int32_t j = curvature->terms[k];
        means[k] = gram_mean(curvature, k);
        /* The rows of a separating term give it no curvature, and so no bound on its step. */
        ridge[k] = problem->ridge[j] + fabs(here->gradient[j]) / LONGEST_STEP;
        lasso[k] = problem->lasso[j];
        q.value[k] = here->theta[j];
        q.slope[k] = here->gradient[j] - means[k] * here->gradient[0];
    }
    TRY(quadratic_minimise(solver->job, &q, (solver->precise ? 1e-12 : 1e-4) * solver->tol,
                           finished));

    memset(solver->step, 0, (size_t)solver->size * sizeof(double));
    if (first) solver->step[0] = -here->gradient[0] / fmax(gram->cells[0], 1e-300);
    double fall = 0;
    for (int k = first; k < size; k++) {
        int32_t j = curvature->terms[k];
        double old = here->theta[j], step = solver->step[j] = q.value[k] - old;
        solver->step[0] -= means[k] * step;
        fall -= old * q.value[k] > 0
                    ? (here->gradient[j] + copysign(lasso[k], old)) * step
                    : here->gradient[j] * step + lasso[k] * (fabs(q.value[k]) - fabs(old));
    }
    solver->decrement = fmax(fall - here->gradient[0] * solver->step[0], 0);
    arena_release(arena, mark);
    return ODDS_OK;
}

/* About what the terms outside the working set would add to the decrement. */
static double decrement_outside(const Solver *solver) {
    const Point *here = &solver->here;
    const Problem *problem = &solver->problem;
    const Block *block = &solver->curvature.block;
    double sum = 0;
    for (int32_t j = 0, k = 0; j < solver->size; j++) {
        if (k < block->count && block->terms[k] == j) {
            k++;
            continue;
        }
        double excess = fabs(here->gradient[j]) - problem->lasso[j];
        if (excess > 1e-9 * problem->lasso[j])
            sum += excess * excess /
                   (here->curvature * problem->rows->x.variance[j] + problem->ridge[j] + 1e-300);
    }
    return sum;
}

/* *stuck becomes true when neither this step nor a better Hessian can lower the objective. */
static odds_status advance(Solver *solver, bool *stuck) {
    bool with_hessian, moved, raised, stale = solver->drift > 0;
    TRY(effort_wants_hessian(solver, &with_hessian));
    if (with_hessian) TRY(choose_working_set(solver));
    if (solver->by_orthants) return ODDS_OK;
    TRY(line_search(solver, with_hessian, &moved));
    if (moved && with_hessian) prepare_gram(solver);
    else if (moved && solver->last_decrement > solver->tol)
        TRY(gram_learn_step(solver->job, &solver->curvature, &solver->trial, &solver->here));
    if (moved) return ODDS_OK;
    TRY(effort_raise(solver, &raised));
    *stuck = !raised && !stale;
    return measure_here(solver);
}

odds_status lasso_run(Solver *solver) {
    if (solver->evaluated) point_penalise(solver, &solver->here);
    else TRY(point_evaluate(solver, &solver->here, false));
    solver->evaluated = true;
    solver->last_decrement = INFINITY;
    if (!solver->has_curvature) TRY(measure_here(solver));

    Ending ending = UNFINISHED;
    for (bool stuck = false, widened = false; !stuck && !solver->by_orthants;) {
        bool finished;
        TRY(find_step(solver, &finished));
        double outside = decrement_outside(solver);
        bool complete = outside <= (solver->precise ? 1e-7 : 1) * solver->tol;
        widened = !widened && !complete && outside > solver->decrement / 4;
        if (widened) {
            TRY(measure_here(solver));
            continue;
        }
        Margins margins = {.most_raised = INFINITY};
        if (finished && complete && is_near(solver)) TRY(step_margins(solver, &margins));
        if (margins.most_raised < 0.5) ending = SOLVED;
        if (ending == SOLVED || solver->solution.iterations >= solver->problem.max_iter) break;
        TRY(advance(solver, &stuck));
    }
    if (solver->by_orthants) {
        solver->has_curvature = false;
        return newton_run(solver);
    }
    solver->solution.method = "proximal-newton";
    return conclude(solver, ending);
}
