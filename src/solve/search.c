/* Evaluating the objective, moving along a step, and stopping. */
#include <math.h>

#include "kernel/kernel.h"
#include "solve/solver.h"

enum { MOST_BACKTRACKS = 50, MOST_MISLED = 4 };
static const double USUAL_OBJECTIVE = 1000;
static const double ROUGH_ERROR = 1e-6;
static const double SPREADING = 0.25; /* a step's mean squared change of the scores */

static double penalty_at(const Solver *solver, const double *theta) {
    const Problem *problem = &solver->problem;
    double squares = 0, sizes = 0;
    for (int32_t j = 0; j < solver->size; j++) {
        squares += problem->ridge[j] * theta[j] * theta[j];
        if (problem->lasso) sizes += problem->lasso[j] * fabs(theta[j]);
    }
    return squares / 2 + sizes;
}

void point_penalise(const Solver *solver, Point *point) {
    const Problem *problem = &solver->problem;
    point->objective = point->loss + point->firth + penalty_at(solver, point->theta);
    for (int32_t j = 0; j < solver->size; j++) {
        double slope = point->loss_gradient[j] + problem->ridge[j] * point->theta[j];
        point->gradient[j] = problem->held[j] ? 0 : slope;
    }
}

odds_status point_evaluate(Solver *solver, Point *point, bool with_hessian) {
    Rows *rows = solver->problem.rows;
    Sums sums = {.theta = point->theta, .gradient = point->loss_gradient, .rough = solver->rough};
    if (with_hessian && solver->preconditions) {
        TRY(rows->precondition(solver->job, rows, &sums, solver->problem.held,
                               solver->problem.ridge, &solver->preconditioner));
    } else if (with_hessian) {
        TRY(curvature_measure(solver->job, &solver->curvature, rows, &sums));
        solver->drift = 0;
        solver->reuses = 0;
    } else {
        TRY(rows->sum(solver->job, rows, &sums));
    }
    point->loss = sums.loss;
    point->curvature = sums.curvature;
    if (solver->problem.firth) TRY(firth_add(solver, point));
    point_penalise(solver, point);
    return ODDS_OK;
}

static void take_step(const Solver *solver, double length, double *theta) {
    const double *from = solver->here.theta;
    for (int32_t j = 0; j < solver->size; j++) theta[j] = from[j] + length * solver->step[j];
}

static odds_status record(Solver *solver, double objective) {
    Arena *arena = &solver->job->scratch;
    solver->trace = arena_grow(arena, solver->trace, solver->solution.trace_count, sizeof(double));
    CHECK_MEMORY(solver->job, arena);
    solver->trace[solver->solution.trace_count++] = objective;
    return ODDS_OK;
}

/* While the scores still spread fast, the curvature falls along each step, and Newton's length is
 * too short by about as much as it was the last time. */
static double first_length(const Solver *solver) {
    bool spreading = solver->decrement > SPREADING * solver->here.curvature;
    bool plain_newton = solver->drift == 0 && isfinite(solver->last_decrement) &&
                        !solver->problem.lasso && !solver->problem.firth && !solver->preconditions;
    return spreading && plain_newton ? fmin(fmax(solver->best_length, 1), 2) : 1;
}

odds_status line_search(Solver *solver, bool with_hessian, bool *moved) {
    Point *here = &solver->here, *trial = &solver->trial;
    double length = first_length(solver), rounding = 1e-12 * fabs(here->objective);
    *moved = false;
    for (int tries = 0; tries < MOST_BACKTRACKS && !*moved; tries++) {
        take_step(solver, length, trial->theta);
        TRY(point_evaluate(solver, trial, with_hessian));
        double hoped = length * solver->decrement, rise = trial->objective - here->objective;
        bool blurred = solver->rough && fabs(rise) < ROUGH_ERROR * here->objective;
        if (blurred) { /* the slopes still have their digits: the trapezoid rule */
            rise =
                (length * kernels()->dot(solver->size, trial->gradient, solver->step) - hoped) / 2;
            trial->objective = here->objective + rise;
            rounding = 0;
        }
        *moved = rise <= rounding - 1e-4 * hoped;
        if (*moved) break;
        if (blurred && ++solver->misled >= MOST_MISLED) break;
        /* To the lowest point of the parabola through what is known, within reason. */
        length *= rise < 1e6 * here->objective ? fmax(hoped / (2 * (rise + hoped)), 0.1) : 1e-3;
    }
    if (!*moved) return ODDS_OK;
    double slope_left = -kernels()->dot(solver->size, trial->gradient, solver->step);
    solver->best_length = length / fmax(1 - slope_left / solver->decrement, 0.1);
    if (!with_hessian) {
        solver->drift += length * sqrt(solver->decrement / here->curvature) + 1e-300;
        solver->reuses++;
    }
    Point old = *here;
    *here = *trial;
    *trial = old;
    solver->last_decrement = solver->decrement;
    solver->solution.iterations++;
    return record(solver, old.objective);
}

/* Rounding may keep the decrement this high. Firth's term loses digits as its pivots shrink. */
static double rounding_floor(const Solver *solver) {
    double noise = solver->problem.firth ? 1e-14 / solver->information.smallest_pivot : 0;
    return fmax(1e-5 * solver->tol, fmin(noise, solver->tol));
}

double objective_size(const Solver *solver) {
    const Rows *rows = solver->problem.rows;
    return solver->here.objective / fmin(1, rows->weight / (double)rows->count) / USUAL_OBJECTIVE;
}

bool is_near(const Solver *solver) {
    double decrement = fmax(solver->decrement, solver->partial_decrement);
    double shrinkage = decrement / solver->last_decrement;
    if (solver->precise) /* or until rounding stops the progress */
        return decrement <= (solver->problem.wants_hessian ? 1e-10 : 1e-7) * solver->tol ||
               (decrement <= rounding_floor(solver) && shrinkage > 0.5);
    /* The objective of a nearly separated fit is small, and the tolerance shrinks with it. */
    double tol = solver->tol * fmin(fmax(objective_size(solver), 1e-3), 1);
    if (decrement <= tol) return true;
    return !solver->problem.wants_hessian && solver->partial_decrement == 0 &&
           isfinite(solver->last_decrement) && decrement <= 1e4 * tol &&
           decrement * shrinkage <= tol;
}

odds_status step_margins(Solver *solver, Margins *margins) {
    Rows *rows = solver->problem.rows;
    int scores = rows->scores ? rows->scores : 1;
    double centre = fabs(kernels()->dot(solver->size, rows->x.mean, solver->step)), bound = 0;
    for (int k = 0; k < scores; k++) {
        double of_score = k ? 0 : centre;
        for (int32_t j = k ? k : scores; j < solver->size; j += scores)
            of_score += fabs(solver->step[j]) * rows->x.extent[j];
        if (!(of_score <= bound)) bound = of_score;
    }
    *margins = (Margins){-INFINITY, bound, -bound};
    if (bound < 0.5) return ODDS_OK;
    return rows->margins(solver->job, rows, solver->here.theta, solver->step, margins);
}

odds_status conclude(Solver *solver, Ending ending) {
    const Point *here = &solver->here;
    Solution *solution = &solver->solution;
    bool steps = ending == SOLVED;
    take_step(solver, steps, solver->answer);
    if (steps) TRY(record(solver, here->objective));
    solution->ending = ending;
    solution->theta = solver->answer;
    solution->iterations += steps;
    solution->objective = here->objective - (steps ? solver->decrement / 2 : 0);
    solution->loss = solution->objective - here->firth - penalty_at(solver, solver->answer);
    solution->curvature = solver->curvature.exact && steps ? &solver->curvature : NULL;
    TRY(record(solver, solution->objective));
    solution->trace = solver->trace;
    return ODDS_OK;
}
