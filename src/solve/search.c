/* Evaluating the objective, moving along a step, and stopping. */
#include <math.h>
#include <string.h>

#include "kernel/kernel.h"
#include "solve/solver.h"

enum { MOST_BACKTRACKS = 50, MOST_MISLED = 4 };
static const double USUAL_OBJECTIVE = 1000;
static const double ROUGH_ERROR = 1e-6;
static const double SPREADING = 0.25; /* a step's mean squared change of the scores */

static double penalty_at(const Solver *solver, const double *theta) {
    const double *ridge = solver->problem.ridge, *lasso = solver->problem.lasso;
    const int32_t size = solver->size;
    double *restrict pull = solver->work;
    for (int32_t j = 0; j < size; j++)
        pull[j] = ridge[j] * theta[j] / 2 + (lasso ? copysign(lasso[j], theta[j]) : 0);
    return kernels()->dot(size, pull, theta);
}

void point_penalise(const Solver *solver, Point *point) {
    const double *ridge = solver->problem.ridge, *theta = point->theta;
    const double *of_loss = point->loss_gradient;
    const bool *held = solver->problem.held;
    const int32_t size = solver->size;
    double *restrict gradient = point->gradient;
    point->objective = point->loss + point->firth + penalty_at(solver, theta);
    for (int32_t j = 0; j < size; j++) gradient[j] = of_loss[j] + ridge[j] * theta[j];
    for (int32_t j = 0; j < size && solver->curvature.free_count < size; j++)
        if (held[j]) gradient[j] = 0;
}

odds_status point_evaluate(Solver *solver, Point *point, bool with_hessian) {
    Rows *rows = solver->problem.rows;
    Sums sums = {.theta = point->theta,
                 .gradient = point->loss_gradient,
                 .rough = solver->rough,
                 .row_curvatures = solver->row_curvatures};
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
    const double *from = solver->here.theta, *step = solver->step;
    for (int32_t j = 0, size = solver->size; j < size; j++) theta[j] = from[j] + length * step[j];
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
    int tries = 0;
    for (; tries < MOST_BACKTRACKS; tries++) {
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
        length *=
            rise < 1e6 * fmax(here->objective, 1) ? fmax(hoped / (2 * (rise + hoped)), 0.1) : 1e-3;
    }
    if (!*moved) return ODDS_OK;
    double slope_left = -kernels()->dot(solver->size, trial->gradient, solver->step);
    solver->best_length = length / fmax(1 - slope_left / solver->decrement, 0.1);
    if (!with_hessian) {
        solver->drift += length * sqrt(solver->decrement / here->curvature) + 1e-300;
        solver->reuses += 1 + 2 * tries;
    }
    solver->taken_length = length;
    memmove(solver->falls + 1, solver->falls, sizeof solver->falls - sizeof *solver->falls);
    solver->falls[0] = fabs(here->objective - trial->objective);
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

/* Of the falls in the last WINDOW steps to those in the steps before. */
static double pace(const Solver *solver) {
    double recent = kernels()->sum(WINDOW, solver->falls);
    return fmin(recent / (kernels()->sum(WINDOW, solver->falls + WINDOW) + 1e-300), 0.9);
}

double falls_to_come(const Solver *solver) {
    if (solver->solution.iterations < 2 * WINDOW) return NAN;
    return kernels()->sum(WINDOW, solver->falls) * pace(solver) / (1 - pace(solver));
}

/* The objective of a nearly separated fit is small, and the tolerance shrinks with it. Where steps
 * are many and no standard errors wait on them, it also grows with the objective. */
static double tolerance_now(const Solver *solver) {
    bool grows = solver->problem.hurried && !curvature_is_whole(&solver->curvature);
    return solver->tol * fmin(fmax(objective_size(solver), 1e-12), grows ? INFINITY : 1);
}

double steps_to_come(const Solver *solver) {
    double excess = falls_to_come(solver) / tolerance_now(solver);
    return excess > 1 ? WINDOW * log(excess) / -log(pace(solver)) : 0;
}

bool is_near(const Solver *solver) {
    const Problem *problem = &solver->problem;
    const Curvature *curvature = &solver->curvature;
    double decrement = fmax(solver->decrement, solver->partial_decrement);
    double shrinkage = decrement / solver->last_decrement, tol = tolerance_now(solver);
    if (!solver->precise && decrement <= pow(problem->score_tol, 2) * solver->here.curvature)
        return true;
    if (solver->precise) /* or until rounding stops the progress */
        return decrement <= fmin((problem->wants_hessian ? 1e-10 : 1e-7) * solver->tol, tol) ||
               (decrement <= fmin(rounding_floor(solver), 10 * tol) && shrinkage > 0.5);

    /* Slow progress leaves many times the decrement to gain. */
    bool partial = problem->lasso ? solver->model != BY_GRAM : !curvature_is_whole(curvature);
    if (partial && problem->hurried && !problem->lasso && pace(solver) < 0.02 &&
        falls_to_come(solver) < 2 * tol)
        return decrement <= 4 * tol; /* the last step will leave a quarter at most */
    if (partial) return decrement <= (falls_to_come(solver) > tol / 2 ? 1e-2 : 1) * tol;
    if (decrement <= tol) return true;

    /* The last step is taken unchecked. Only a fresh Hessian of every row is trusted with much. */
    bool fresh = solver->drift == 0 && curvature->sample_rows == 0;
    double most = fresh ? 1e4 * tol : fmin(1e4 * tol, 5 * solver->tol * objective_size(solver));
    return !problem->wants_hessian && !solver->preconditions && isfinite(solver->last_decrement) &&
           decrement <= most && decrement * shrinkage <= tol;
}

bool is_out_of_steps(const Solver *solver) {
    int64_t light = solver->light_steps, heavy = solver->solution.iterations - light;
    return heavy + light / 10 >= solver->problem.max_iter;
}

/* One huge cell can hide from the decrement all that the other rows have to gain. It cannot where
 * the penalties alone show that little is left. */
static bool penalties_vouch(const Solver *solver) {
    const double *gradient = solver->here.gradient, *theta = solver->here.theta;
    const double *ridge = solver->problem.ridge, *lasso = solver->problem.lasso;
    double bound = 0;
    for (int32_t j = 1; j < solver->size; j++) {
        double slope = lasso ? lasso_slope(gradient[j], theta[j], lasso[j]) : gradient[j];
        if (slope != 0 && !(lasso && fabs(slope) < 1e-3 * lasso[j]))
            bound += slope * slope / ridge[j];
    }
    return bound <= 10 * tolerance_now(solver) && !solver->problem.may_separate;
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
    if (bound >= 0.5 && penalties_vouch(solver)) margins->most_raised = 0;
    if (margins->most_raised < 0.5) return ODDS_OK;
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
