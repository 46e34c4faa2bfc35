/* How much to spend on the Hessian. It only steers, so these choices cost time and never change the
 * answer. Each depends on counts alone, never on a clock or on the threads. */
#include <math.h>

#include "solve/solver.h"

enum {
    ROWS_PER_TERM = 40,       /* a sampled Hessian leaves about terms / rows of the decrement */
    ROWS_PER_RARE_TERM = 150, /* each has rows of its own, so their errors do not average */
    FEWEST_SAMPLED_ROWS = 2000,
    MOST_PARTIAL_TERMS = 1000,
    FEWEST_SINGLE_TERMS = 16,
    MOST_BESIDE_LEVELS = 16,
    FACTORS_IN_ROW_SPACE = 8
};
static const double CHEAP_CYCLES = 2e7;       /* a few milliseconds */
static const double FREE_CYCLES = 1e5;        /* less than any caller spends around a fit */
static const double ROUND_TRIP_CYCLES = 1e12; /* past any Hessian's price */
static const double STALE_DRIFT = 0.3, FRESH_DRIFT = 0.02;

/* A first Hessian that costs more passes than this waits until the diagonal has proved slow. For
 * one column of levels the diagonal is nearly exact, and the limit is a tenth. */
static const double DEAREST_FIRST_HESSIAN = 30;

double effort_of_pass(const Solver *solver) {
    const Rows *rows = solver->problem.rows;
    return (double)rows->count * row_pass_cost(&rows->x) + 20.0 * solver->size +
           rows->remote * ROUND_TRIP_CYCLES;
}

double effort_of_factor(double size) {
    return size * size * (10 + size / 40);
}

static double rows_to_sample(const Solver *solver, int size) {
    const Rows *rows = solver->problem.rows;
    bool rare =
        rows->x.entries > 0 && (size == solver->curvature.free_count || solver->problem.lasso);
    double each = row_hessian_cost(&rows->x, size, solver->curvature.single);
    double affordable = effort_of_pass(solver) / 4 / each;
    return fmax(fmax(affordable, FEWEST_SAMPLED_ROWS),
                (rare ? ROWS_PER_RARE_TERM : ROWS_PER_TERM) * size);
}

/* The lasso's is not factored. */
static double hessian_cycles(const Solver *solver, int size, double sample_rows, bool single) {
    const Rows *rows = solver->problem.rows;
    double taken = sample_rows > 0 ? fmin(sample_rows, (double)rows->count) : (double)rows->count;
    return taken * row_hessian_cost(&rows->x, size, single) +
           (solver->problem.lasso ? 10.0 * size * size : effort_of_factor(size));
}

static double price_of_block(const Solver *solver, int size) {
    return hessian_cycles(solver, size, rows_to_sample(solver, size), solver->curvature.single) /
           effort_of_pass(solver);
}

double effort_of_solved_step(const Solver *solver) {
    int size = solver->curvature.block.count;
    return hessian_cycles(solver, size, 0, false) + 2 * effort_of_factor(size);
}

static void update_cost(Solver *solver) {
    const Curvature *curvature = &solver->curvature;
    solver->hessian_cost =
        hessian_cycles(solver, curvature->block.count, curvature->sample_rows, curvature->single) /
        (effort_of_pass(solver) + solver->step_cycles);
}

void effort_make_exact(Solver *solver) {
    solver->exact_only = true;
    solver->curvature.sample_rows = 0;
    solver->curvature.single = false;
    update_cost(solver);
}

void effort_plan(Solver *solver) {
    const Problem *problem = &solver->problem;
    const Rows *rows = problem->rows;
    Curvature *curvature = &solver->curvature;
    int size = curvature->block.count;
    bool whole = curvature_is_whole(curvature);
    double spare = problem->hurried && !problem->wants_hessian && !problem->may_separate &&
                           !rows->exact_hessians
                       ? FREE_CYCLES
                       : CHEAP_CYCLES;
    bool cheap = hessian_cycles(solver, size, 0, false) <= spare;
    solver->precise = whole || problem->lasso ? cheap : 10 * effort_of_pass(solver) <= spare;
    solver->exact_only = false;
    curvature->single = (rows->x.entries == 0 || rows->x.dense_count >= FEWEST_SINGLE_TERMS) &&
                        !rows->exact_hessians && !solver->needs_solves;
    solver->cheap = cheap && whole;
    curvature->sample_rows = rows_to_sample(solver, size);
    if (solver->cheap || rows->exact_hessians || curvature->sample_rows > 0.7 * (double)rows->count)
        curvature->sample_rows = 0;
    if (solver->cheap && (problem->lasso || problem->may_separate)) effort_make_exact(solver);
    if (rows->remote) solver->precise = false;
    if (rows->remote && (whole || (problem->lasso && solver->model != BY_ORTHANTS)))
        effort_make_exact(solver);
    update_cost(solver);
}

/* In passes; infinite unless every term but the intercept has a ridge, and nothing else. */
static double price_of_rows(const Solver *solver) {
    const Problem *problem = &solver->problem;
    double rows = (double)problem->rows->count, terms = solver->curvature.free_count;
    if (!problem->rows->columns || problem->lasso || problem->firth || problem->constraint ||
        problem->wants_hessian || problem->may_separate || rows > fmin(terms, MOST_DENSE_TERMS))
        return INFINITY;
    for (int32_t j = 1; j < solver->size; j++)
        if (!problem->held[j] && !(problem->ridge[j] > 0)) return INFINITY;
    double products = solver->row_space ? 0 : rows * terms * (3 + rows / 16);
    return (products + FACTORS_IN_ROW_SPACE * effort_of_factor(rows)) / effort_of_pass(solver);
}

bool effort_wants_rows(const Solver *solver, bool at_once) {
    if (solver->rows_failed || curvature_is_whole(&solver->curvature)) return false;
    if (at_once) return price_of_rows(solver) <= 2 * DEAREST_FIRST_HESSIAN;
    double remaining = steps_to_come(solver);
    return remaining > 0 &&
           price_of_rows(solver) <= fmin(remaining, 2 * (double)solver->solution.iterations);
}

/* A remote Hessian has to travel. */
static bool has_room_for_whole(const Solver *solver) {
    return solver->curvature.free_count <=
           (solver->problem.rows->remote ? MOST_DENSE_TERMS : MOST_STEERING_TERMS);
}

odds_status effort_start(Solver *solver) {
    const Problem *problem = &solver->problem;
    Curvature *curvature = &solver->curvature;
    effort_plan(solver);
    if (problem->firth) effort_make_exact(solver);
    if (problem->may_separate || problem->wants_hessian || problem->firth || problem->lasso ||
        problem->steering)
        return ODDS_OK;
    const Predictors *x = &problem->rows->x;
    bool one_factor = x->group_count == 1 && solver->size - x->groups->count < MOST_BESIDE_LEVELS;
    double by_rows = price_of_rows(solver);
    double dearest = fmin(DEAREST_FIRST_HESSIAN / (one_factor ? 10 : 1), by_rows / 4);
    bool pays =
        solver->hessian_cost <= dearest || (solver->cheap && by_rows > 2 * DEAREST_FIRST_HESSIAN);
    if (has_room_for_whole(solver) && pays) return ODDS_OK;
    TRY(curvature_choose(solver->job, curvature, solver->size, solver->work, 1));
    effort_plan(solver);
    return ODDS_OK;
}

/* The block that a partial one is next widened to, or 0. Its factor may cost as much as its rows,
 * or as the steps so far. A block of only some dense terms does harm. */
static int wider_block(const Solver *solver) {
    const Curvature *curvature = &solver->curvature;
    if (solver->problem.lasso || curvature_is_whole(curvature)) return 0;
    double pass = effort_of_pass(solver), spent = pass * (double)solver->solution.iterations;
    int size = MOST_PARTIAL_TERMS, whole = curvature->free_count;
    while (size > 1 &&
           effort_of_factor(size) > fmax(spent, price_of_block(solver, size) * pass / 2))
        size = size * 7 / 8;
    if (size < 2 * curvature->block.count || size < solver->problem.rows->x.dense_count + 8 ||
        solver->problem.rows->scores > 1)
        size = 0;
    if (!has_room_for_whole(solver)) return size;
    return !size || price_of_block(solver, whole) <= 2 * price_of_block(solver, size) ? whole
                                                                                      : size;
}

/* Dense terms first, and then the commonest. */
static odds_status widen(Solver *solver, int size) {
    const Rows *rows = solver->problem.rows;
    for (int32_t j = 0; j < solver->size; j++) {
        double square = rows->x.mean[j] * rows->x.mean[j];
        solver->work[j] =
            rows->x.dense[j] ? 2 : 1e-300 + square / (square + rows->x.variance[j] + 1e-300);
    }
    TRY(curvature_choose(solver->job, &solver->curvature, solver->size, solver->work, size));
    bool precise = solver->precise;
    effort_plan(solver);
    solver->precise |= precise;
    solver->widened_at = solver->solution.iterations;
    return ODDS_OK;
}

double effort_price_of_whole(const Solver *solver) {
    int32_t size = solver->curvature.free_count;
    if (size > MOST_DENSE_TERMS || solver->problem.rows->remote) return INFINITY;
    return hessian_cycles(solver, size, 0, false) / effort_of_pass(solver);
}

odds_status effort_raise(Solver *solver, bool *raised) {
    Curvature *curvature = &solver->curvature;
    double rows = (double)solver->problem.rows->count;
    *raised = true;
    if (wider_block(solver)) return widen(solver, wider_block(solver));
    if (curvature->sample_rows > 0) curvature->sample_rows *= 4;
    else if (curvature->single) curvature->single = false;
    else *raised = false;
    if (curvature->sample_rows > 0.7 * rows) curvature->sample_rows = 0;
    update_cost(solver);
    return ODDS_OK;
}

/* A wider block is bought once the steps to come would cost much more; or once as much has been
 * spent on doing without, and they would cost as much again. */
static bool widening_pays(const Solver *solver, int size) {
    double price = price_of_block(solver, size), remaining = steps_to_come(solver);
    double spent = (double)(solver->solution.iterations - solver->widened_at);
    if (solver->widened_at && spent < 2 * WINDOW) return false;
    if (isnan(falls_to_come(solver))) return spent >= 2 * price;
    return price <= fmax(remaining / 3, fmin(spent, remaining)) || spent >= 3 * price;
}

odds_status effort_wants_hessian(Solver *solver, bool *wanted) {
    const Curvature *curvature = &solver->curvature;
    bool whole = curvature_is_whole(curvature), by_orthants = solver->model == BY_ORTHANTS;
    update_cost(solver);
    double drift = solver->drift + sqrt(solver->decrement / solver->here.curvature);
    bool slow = solver->decrement > 0.1 * solver->last_decrement;
    bool eager = solver->cheap || ((whole || solver->problem.lasso) && solver->hessian_cost < 0.5);
    bool due =
        !(drift < STALE_DRIFT) && (eager || 2 * (solver->reuses + 1) >= solver->hessian_cost);
    *wanted = solver->exact_only || due || (eager && drift > FRESH_DRIFT);
    if (solver->exact_only || !slow) return ODDS_OK;

    int wider = wider_block(solver);
    if (wider && widening_pays(solver, wider)) {
        *wanted = true;
        return widen(solver, wider);
    }
    if (!whole && !solver->problem.lasso) return ODDS_OK; /* the terms outside are the cause */
    if (!(drift < STALE_DRIFT) || solver->reuses + 0.5 < solver->hessian_cost) return ODDS_OK;
    bool raised = false;
    if (!by_orthants) TRY(effort_raise(solver, &raised));
    *wanted |= raised || (!by_orthants && drift > 1e-3);
    return ODDS_OK;
}
