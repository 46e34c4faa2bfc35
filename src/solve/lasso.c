/* Proximal Newton on a working set: the terms that are not 0, and those nearest to leaving it. A Gram
 * matrix is kept for as long as it steers well, from one penalty to the next too. Every pass checks
 * the optimality conditions of all the terms. */
#include <math.h>
#include <string.h>

#include "solve/gram.h"
#include "solve/solver.h"

enum { FEWEST_CANDIDATES = 128, ROWS_PER_SURE_TERM = 20 };
static const double LIGHTENING = 4;
static const double NEAR_FOR_GRAM = 0.5, NEAR_FOR_COLUMNS = 0.9; /* of the penalty, in a gradient */

/* Sweeps go through the smaller of the two, but only a Gram matrix can be factored. */
static LassoModel model_for(const Solver *solver, int32_t needed, int32_t size, int32_t leaving) {
    const Rows *rows = solver->problem.rows;
    bool fits = solver->curvature.free_count <= MOST_DENSE_TERMS ||
                needed + FEWEST_CANDIDATES <= MOST_DENSE_TERMS;
    if (!rows->columns)
        return fits && (rows->x.entries == 0 || leaving <= 2 * MOST_DENSE_TERMS) ? BY_GRAM
                                                                                 : BY_ORTHANTS;
    double entries = (double)rows->count * (rows->x.entries + fmin(rows->x.dense_count, size));
    bool smaller = (double)size * size <= 2 * entries || size <= 2 * FEWEST_CANDIDATES;
    return fits && (smaller || solver->needs_solves || rows->x.entries == 0) ? BY_GRAM : BY_COLUMNS;
}

static odds_status choose_model(Solver *solver, int32_t needed, int32_t size, int32_t leaving) {
    solver->model = model_for(solver, needed, size, leaving);
    if (solver->model != BY_COLUMNS) return ODDS_OK;
    solver->damped = true;
    TRY(solver_open_columns(solver));
    if (solver->row_curvatures) return ODDS_OK;
    solver->row_curvatures = NEW(&solver->job->scratch, double, solver->columns->length);
    CHECK_MEMORY(solver->job, &solver->job->scratch);
    return point_evaluate(solver, &solver->here, false);
}

static odds_status choose_working_set(Solver *solver) {
    const double *theta = solver->here.theta, *gradient = solver->here.gradient;
    const double *lasso = solver->problem.lasso;
    Curvature *curvature = &solver->curvature;
    double *priority = solver->answer;
    int32_t needed = 0, leaving = 0, near = 0;
    for (int32_t j = 0; j < solver->size; j++) {
        bool in_use = theta[j] != 0 || solver->step[j] != 0 || lasso[j] == 0;
        priority[j] = in_use ? (double)INFINITY : fabs(gradient[j]) / lasso[j] + 1e-300;
        needed += in_use && !solver->problem.held[j];
        leaving += priority[j] > 1;
        near += priority[j] > NEAR_FOR_GRAM;
    }
    int32_t size = needed + (needed > FEWEST_CANDIDATES ? needed : FEWEST_CANDIDATES);
    if (size > near && curvature->free_count > FEWEST_CANDIDATES) size = near + 8;
    TRY(choose_model(solver, needed, size, leaving));
    int before = curvature->block.count;
    if (solver->model == BY_ORTHANTS) size = !solver->problem.held[0];
    if (solver->model == BY_GRAM && size > MOST_DENSE_TERMS) size = MOST_DENSE_TERMS;
    if (solver->model == BY_COLUMNS) size += leaving / 4;
    double least = solver->model == BY_COLUMNS ? NEAR_FOR_COLUMNS : NEAR_FOR_GRAM / 2;
    for (int32_t j = 0; j < solver->size && curvature->free_count > FEWEST_CANDIDATES; j++)
        priority[j] = priority[j] > least ? priority[j] : 0;
    TRY(curvature_choose(solver->job, curvature, solver->size, priority, size));
    if (curvature->block.count != before) effort_plan(solver);
    if (solver->model == BY_COLUMNS) solver->precise = solver->has_curvature = false;
    return ODDS_OK;
}

static void prepare_gram(Solver *solver) {
    gram_eliminate_intercept(&solver->curvature);
    solver->has_curvature = true;
}

static odds_status model_here(Solver *solver) {
    memset(solver->step, 0, (size_t)solver->size * sizeof(double));
    TRY(choose_working_set(solver));
    if (solver->model != BY_GRAM) return ODDS_OK;
    TRY(point_evaluate(solver, &solver->here, true));
    solver->last_decrement = INFINITY;
    prepare_gram(solver);
    return ODDS_OK;
}

/* About what the terms outside the working set would add to the decrement. */
static double decrement_outside(const Solver *solver) {
    const Point *here = &solver->here;
    const Problem *problem = &solver->problem;
    const Block *block = &solver->curvature.block;
    double sum = 0;
    for (int32_t j = 0, k = 0; j < solver->size; j++) {
        double excess = fabs(here->gradient[j]) - problem->lasso[j];
        if (!(excess > 1e-9 * problem->lasso[j])) continue;
        while (k < block->count && block->terms[k] < j) k++;
        if (k < block->count && block->terms[k] == j) continue;
        sum += excess * excess /
               (here->curvature * problem->rows->x.variance[j] + problem->ridge[j] + 1e-300);
    }
    return sum;
}

/* *stuck becomes true when neither this step nor a better Hessian can lower the objective. While the
 * working set is `growing`, the next one is chosen after the step. */
static odds_status advance(Solver *solver, bool growing, bool *stuck) {
    bool with_hessian = false, moved, raised = false, by_gram = solver->model == BY_GRAM;
    bool stale = by_gram && solver->drift > 0;
    if (by_gram) TRY(effort_wants_hessian(solver, &with_hessian));
    if (with_hessian && !growing) TRY(choose_working_set(solver));
    if (solver->model == BY_ORTHANTS) return ODDS_OK;
    if (with_hessian && (growing || solver->model != BY_GRAM))
        with_hessian = solver->has_curvature = false;
    TRY(line_search(solver, with_hessian, &moved));
    solver->damped |= !moved || solver->taken_length < 0.5;
    if (moved && with_hessian) prepare_gram(solver);
    else if (moved && solver->has_curvature && solver->last_decrement > solver->tol)
        TRY(gram_learn_step(solver->job, &solver->curvature, &solver->trial, &solver->here));
    solver->light_steps += moved && (stale || !by_gram);
    if (moved) return ODDS_OK;
    if (by_gram) TRY(effort_raise(solver, &raised));
    *stuck = !raised && !stale;
    solver->has_curvature = false;
    return by_gram ? ODDS_OK : point_evaluate(solver, &solver->here, false);
}

/* Unless `to_the_end`, it takes one step. */
static odds_status take_steps(Solver *solver, bool to_the_end, Ending *ending) {
    for (bool stuck = false, widened = false; !stuck;) {
        bool fresh = !solver->has_curvature, finished;
        if (fresh) TRY(model_here(solver));
        if (solver->model == BY_ORTHANTS) break;
        TRY(lasso_direction(solver, &finished));
        double outside = decrement_outside(solver);
        bool complete = outside <= (solver->precise ? 1e-7 : 0.1) * solver->tol *
                                       fmin(1e3 * objective_size(solver), 1);
        bool growing = !complete && outside > solver->decrement / 16;
        widened = !widened && !fresh && !complete && outside > solver->decrement / 4;
        if (widened) {
            solver->has_curvature = false;
            continue;
        }
        Margins margins = {.most_raised = INFINITY};
        complete |= outside <= pow(solver->problem.score_tol, 2) * solver->here.curvature / 4;
        if (to_the_end && finished && complete && is_near(solver))
            TRY(step_margins(solver, &margins));
        if (margins.most_raised < 0.5) *ending = SOLVED;
        if (*ending == SOLVED || is_out_of_steps(solver)) break;
        TRY(advance(solver, growing || !to_the_end, &stuck));
        if (!to_the_end) break;
    }
    return ODDS_OK;
}

/* Where terms are many for the rows, a step under a light penalty lets in far too many, which are
 * slow to leave. So the penalty starts heavier, and is lightened at each step. */
static odds_status come_from_heavier(Solver *solver) {
    Problem *problem = &solver->problem;
    const double *lasso = problem->lasso;
    int32_t terms = solver->curvature.free_count;
    if (terms <= FEWEST_CANDIDATES || problem->rows->remote || problem->rows->scores > 1 ||
        problem->rows->count > (int64_t)ROWS_PER_SURE_TERM * terms)
        return ODDS_OK;
    double excess = 0;
    for (int32_t j = 0; j < solver->size; j++)
        if (fabs(solver->here.gradient[j]) > excess * lasso[j] && lasso[j] > problem->ridge[j] / 4)
            excess = fabs(solver->here.gradient[j]) / lasso[j];
    int stages = (int)fmin(log(excess + 1) / log(LIGHTENING) - 0.5, 40);
    if (stages < 1) return ODDS_OK;
    if (!solver->heavier) solver->heavier = NEW(&solver->job->scratch, double, solver->size);
    CHECK_MEMORY(solver->job, &solver->job->scratch);
    problem->lasso = solver->heavier;
    for (Ending ending = UNFINISHED; stages > 0 && solver->model != BY_ORTHANTS; stages--) {
        double factor = pow(LIGHTENING, stages);
        for (int32_t j = 0; j < solver->size; j++) solver->heavier[j] = factor * lasso[j];
        point_penalise(solver, &solver->here);
        solver->has_curvature = false;
        TRY(take_steps(solver, false, &ending));
    }
    problem->lasso = lasso;
    point_penalise(solver, &solver->here);
    solver->has_curvature = false;
    return ODDS_OK;
}

odds_status lasso_run(Solver *solver) {
    if (solver->evaluated) point_penalise(solver, &solver->here);
    else TRY(point_evaluate(solver, &solver->here, false));
    solver->evaluated = true;
    solver->last_decrement = INFINITY;
    TRY(come_from_heavier(solver));
    Ending ending = UNFINISHED;
    if (solver->model != BY_ORTHANTS) TRY(take_steps(solver, true, &ending));
    if (solver->model == BY_ORTHANTS) {
        solver->has_curvature = false;
        return newton_run(solver);
    }
    solver->solution.method = "proximal-newton";
    return conclude(solver, ending);
}
