/* Proximal Newton on a working set: the terms that are not 0, and those nearest to leaving it. A
 * Gram matrix is kept for as long as it steers well, from one penalty to the next too. Every pass
 * checks the optimality conditions of all the terms. */
#include <math.h>
#include <string.h>

#include "solve/gram.h"
#include "solve/solver.h"

enum { FEWEST_CANDIDATES = 128, ROWS_PER_SURE_TERM = 8 };
static const double LIGHTENING = 6, LEAST_LIGHTENING = 2.5, FIRST_REACH = 3, LEAST_REACH = 1;
static const double NEAR_FOR_GRAM = 0.5, NEAR_FOR_COLUMNS = 0.9; /* of the penalty, in a gradient */

/* Sweeps go through the Gram matrix where that is much smaller than the columns. */
static LassoModel model_for(const Solver *solver, int32_t needed, int32_t leaving) {
    const Rows *rows = solver->problem.rows;
    double terms = solver->curvature.free_count;
    bool fits = terms <= MOST_DENSE_TERMS || needed + FEWEST_CANDIDATES <= MOST_DENSE_TERMS;
    if (!rows->columns)
        return fits && (rows->x.entries == 0 || leaving <= 2 * MOST_DENSE_TERMS) ? BY_GRAM
                                                                                 : BY_ORTHANTS;
    double cells = (double)rows->count * (rows->x.dense_count + 8 * rows->x.entries);
    bool smaller =
        terms <= FEWEST_CANDIDATES || 4 * terms * terms <= cells || rows->x.dense_count > terms / 2;
    return fits && smaller ? BY_GRAM : BY_COLUMNS;
}

static odds_status choose_model(Solver *solver, int32_t needed, int32_t leaving) {
    solver->model = model_for(solver, needed, leaving);
    if (solver->model != BY_COLUMNS) return ODDS_OK;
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
    if (size > near) size = near + 8;

    /* A term that others nearly explain shows little of what it could gain until it is let in. */
    bool hard = solver->solution.iterations > USUAL_LASSO_STEPS;
    bool takes_all = curvature->free_count <= (hard ? MOST_THOROUGH_TERMS : FEWEST_CANDIDATES);
    if (takes_all) size = curvature->free_count;
    TRY(choose_model(solver, needed, leaving));
    int before = curvature->block.count;
    if (solver->model == BY_ORTHANTS) size = !solver->problem.held[0];
    if (solver->model == BY_GRAM && size > MOST_DENSE_TERMS) size = MOST_DENSE_TERMS;
    if (solver->model == BY_COLUMNS) size = curvature->free_count;
    double least = solver->model == BY_COLUMNS ? NEAR_FOR_COLUMNS : NEAR_FOR_GRAM / 2;
    for (int32_t j = 0; j < solver->size && !takes_all; j++)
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
    if (solver->model == BY_ORTHANTS) return ODDS_OK;
    if (solver->model == BY_COLUMNS) {
        if (!solver->needs_solves || solver->curvature.block.count > MOST_DENSE_TERMS)
            return ODDS_OK;
        solver->curvature.sample_rows = 0;
    }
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

/* The few rows of a rare term can lose nearly all their curvature. Its Newton step is then wild,
 * and would shorten that of every other term. */
static void adjust_reach(Solver *solver) {
    if (solver->taken_length < 1)
        solver->reach = fmax(solver->furthest * fmax(solver->taken_length, 0.25), LEAST_REACH);
    else if (solver->furthest > solver->reach / 2) solver->reach *= 1.5;
}

/* *stuck becomes true when neither this step nor a better Hessian can lower the objective. While
 * the working set is `growing`, the next one is chosen after the step. */
static odds_status advance(Solver *solver, bool growing, bool *stuck) {
    bool with_hessian = false, moved = false, raised = false, by_gram = solver->model == BY_GRAM;
    bool stale = by_gram && solver->drift > 0;
    if (by_gram) TRY(effort_wants_hessian(solver, &with_hessian));
    else solver->has_curvature = false;
    if (with_hessian && !growing) TRY(choose_working_set(solver));
    if (solver->model == BY_ORTHANTS) return ODDS_OK;
    if (with_hessian && (growing || solver->model != BY_GRAM))
        with_hessian = solver->has_curvature = false;
    if (solver->decrement > 0) TRY(line_search(solver, with_hessian, &moved));
    if (moved) adjust_reach(solver);
    if (moved && with_hessian) prepare_gram(solver);
    else if (moved && solver->has_curvature && solver->last_decrement > solver->tol)
        TRY(gram_learn_step(solver->job, &solver->curvature, &solver->trial, &solver->here));
    solver->light_steps += moved && (stale || !by_gram || growing);
    if (moved) return ODDS_OK;
    if (by_gram) TRY(effort_raise(solver, &raised));
    *stuck = !raised && !stale;
    solver->has_curvature = false;
    return by_gram ? ODDS_OK : point_evaluate(solver, &solver->here, false);
}

/* A fit of many steps has flat directions, which an old or rounded Gram matrix can overlook. */
static bool is_doubtful(const Solver *solver) {
    return solver->model == BY_GRAM && solver->solution.iterations > USUAL_LASSO_STEPS &&
           (solver->drift > 1e-3 || solver->curvature.single) && solver->problem.score_tol == 0;
}

/* Unless `to_the_end`, it takes one step. */
static odds_status take_steps(Solver *solver, bool to_the_end, Ending *ending) {
    for (bool stuck = false, widened = false, doubted = false; !stuck;) {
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
        if (margins.most_raised < 0.5 && !doubted && is_doubtful(solver)) {
            doubted = solver->needs_solves = true;
            solver->has_curvature = solver->curvature.single = false;
            continue;
        }
        if (margins.most_raised < 0.5) *ending = SOLVED;
        if (*ending == SOLVED || is_out_of_steps(solver)) break;
        TRY(advance(solver, growing || !to_the_end, &stuck));
        if (!to_the_end) break;
    }
    return ODDS_OK;
}

/* How many times its penalty the steepest term's slope is. A term with much ridge needs no help. */
static double steepness(const Solver *solver, const double *lasso) {
    const double *gradient = solver->here.gradient, *ridge = solver->problem.ridge;
    double most = 0;
    for (int32_t j = 0; j < solver->size; j++)
        if (fabs(gradient[j]) > most * lasso[j] && lasso[j] > ridge[j] / 4)
            most = fabs(gradient[j]) / lasso[j];
    return most;
}

/* Where terms are many for the rows, a step under a light penalty lets in far too many, which are
 * slow to leave. So the penalty starts heavier, and is lightened as fast as the steps keep up. */
static odds_status come_from_heavier(Solver *solver) {
    Problem *problem = &solver->problem;
    const double *lasso = problem->lasso;
    int32_t terms = solver->curvature.free_count;
    if (terms <= FEWEST_CANDIDATES || problem->rows->remote || problem->rows->scores > 1 ||
        problem->rows->count > (int64_t)ROWS_PER_SURE_TERM * terms)
        return ODDS_OK;
    double factor = fmin(steepness(solver, lasso) / LIGHTENING, 1e20);
    if (!(factor > 2)) return ODDS_OK;
    if (!solver->heavier) solver->heavier = NEW(&solver->job->scratch, double, solver->size);
    CHECK_MEMORY(solver->job, &solver->job->scratch);
    problem->lasso = solver->heavier;
    for (Ending ending = UNFINISHED; factor > 1.5 && solver->model != BY_ORTHANTS;) {
        for (int32_t j = 0; j < solver->size; j++) solver->heavier[j] = factor * lasso[j];
        point_penalise(solver, &solver->here);
        solver->has_curvature = false;
        TRY(take_steps(solver, false, &ending));
        factor = fmin(steepness(solver, lasso) / LIGHTENING, factor / LEAST_LIGHTENING);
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
    solver->has_curvature &= solver->problem.reruns;
    solver->reach = FIRST_REACH;
    solver->step_cycles = solver->sweep_cycles = 0;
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
