/* How much to spend on the Hessian. It only steers, so these choices cost time and never change the
 * answer. Each depends on counts alone, never on a clock or on the threads. */
#include <math.h>

#include "solve/solver.h"

enum {
    ROWS_PER_TERM = 40,       /* a sampled Hessian leaves about terms / rows of the decrement */
    ROWS_PER_RARE_TERM = 150, /* each has rows of its own, so their errors do not average */
    FEWEST_SAMPLED_ROWS = 4000,
    BLOCK_TERMS = 1000
};
static const double CHEAP_CYCLES = 2e7;       /* a few milliseconds */
static const double ROUND_TRIP_CYCLES = 1e12; /* past any Hessian's price */
static const double STALE_DRIFT = 0.3, FRESH_DRIFT = 0.02;

static double pass_cycles(const Solver *solver) {
    const Rows *rows = solver->problem.rows;
    return (double)rows->count * row_pass_cost(&rows->x) + 50.0 * solver->size +
           rows->remote * ROUND_TRIP_CYCLES;
}

static double hessian_cycles(const Rows *rows, double size, double sample_rows, bool single) {
    double taken = sample_rows > 0 ? fmin(sample_rows, (double)rows->count) : (double)rows->count;
    return taken * row_hessian_cost(&rows->x, (int)size, single) + size * size * (10 + size / 30);
}

static void update_cost(Solver *solver) {
    const Curvature *curvature = &solver->curvature;
    solver->hessian_cost = hessian_cycles(solver->problem.rows, curvature->block.count,
                                          curvature->sample_rows, curvature->single) /
                           pass_cycles(solver);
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
    bool cheap = hessian_cycles(rows, size, 0, false) <= CHEAP_CYCLES;
    solver->precise =
        curvature_is_whole(curvature) ? cheap : 10 * pass_cycles(solver) <= CHEAP_CYCLES;
    solver->exact_only = false;
    curvature->single = rows->x.entries == 0;
    double affordable =
        pass_cycles(solver) / 4 / row_hessian_cost(&rows->x, size, curvature->single);
    double needed = (rows->x.entries > 0 && curvature_is_whole(curvature) ? ROWS_PER_RARE_TERM
                                                                          : ROWS_PER_TERM) *
                    size;
    curvature->sample_rows = fmax(affordable, fmax(needed, FEWEST_SAMPLED_ROWS));
    solver->cheap = cheap && curvature_is_whole(curvature);
    if (solver->cheap || rows->exact_hessians) curvature->sample_rows = 0;
    if (rows->exact_hessians) curvature->single = false;
    if (solver->cheap && (problem->lasso || problem->may_separate)) effort_make_exact(solver);
    if (rows->remote) solver->precise = false;
    if (rows->remote && (curvature_is_whole(curvature) || (problem->lasso && !solver->by_orthants)))
        effort_make_exact(solver);
    update_cost(solver);
}

/* The block that a diagonal is next widened to. A block of only some dense terms does harm. */
static int block_size(const Solver *solver) {
    int32_t free_count = solver->curvature.free_count;
    if (free_count <= MOST_DENSE_TERMS) return free_count;
    return solver->problem.rows->x.dense_count < BLOCK_TERMS ? BLOCK_TERMS : 0;
}

static bool may_widen(const Solver *solver) {
    return !solver->problem.lasso && solver->curvature.block.count < block_size(solver);
}

/* Dense terms first, and then the commonest. */
static odds_status widen(Solver *solver) {
    const Rows *rows = solver->problem.rows;
    for (int32_t j = 0; j < solver->size; j++) {
        double square = rows->x.mean[j] * rows->x.mean[j];
        solver->work[j] = rows->x.dense[j] ? 2 : square / (square + rows->x.variance[j] + 1e-300);
    }
    TRY(curvature_choose(solver->job, &solver->curvature, solver->size, solver->work,
                         block_size(solver)));
    bool precise = solver->precise;
    effort_plan(solver);
    solver->precise |= precise;
    return ODDS_OK;
}

double effort_price_of_whole(const Solver *solver) {
    const Rows *rows = solver->problem.rows;
    int32_t size = solver->curvature.free_count;
    if (size > MOST_DENSE_TERMS || rows->remote) return INFINITY;
    return hessian_cycles(rows, size, 0, false) / pass_cycles(solver);
}

odds_status effort_raise(Solver *solver, bool *raised) {
    Curvature *curvature = &solver->curvature;
    double rows = (double)solver->problem.rows->count;
    *raised = true;
    if (may_widen(solver)) return widen(solver);
    if (curvature->sample_rows > 0 && curvature->sample_rows < rows) curvature->sample_rows *= 4;
    else if (curvature->single) curvature->single = false;
    else *raised = false;
    update_cost(solver);
    return ODDS_OK;
}

odds_status effort_wants_hessian(Solver *solver, bool *wanted) {
    const Curvature *curvature = &solver->curvature;
    bool whole = curvature_is_whole(curvature);
    double drift = solver->drift + sqrt(solver->decrement / solver->here.curvature);
    bool slow = solver->decrement > 0.1 * solver->last_decrement;
    bool eager = solver->cheap || ((whole || solver->by_orthants) && solver->hessian_cost < 0.5);
    bool due =
        !(drift < STALE_DRIFT) && (eager || 3 * (solver->reuses + 1) >= solver->hessian_cost);
    *wanted = solver->exact_only || due || (eager && drift > FRESH_DRIFT);
    if (solver->exact_only || !slow) return ODDS_OK;

    /* Buy a better one once as much has been spent on doing without. */
    if (may_widen(solver)) {
        double price = hessian_cycles(solver->problem.rows, block_size(solver),
                                      ROWS_PER_TERM * block_size(solver), curvature->single);
        if ((double)solver->solution.iterations * pass_cycles(solver) < price) return ODDS_OK;
        *wanted = true;
        return widen(solver);
    }
    if (!(drift < STALE_DRIFT) || solver->reuses + 0.5 < solver->hessian_cost) return ODDS_OK;
    if (!whole && !solver->problem.lasso) return ODDS_OK; /* the terms outside are the cause */
    bool raised = false;
    if (!solver->by_orthants) TRY(effort_raise(solver, &raised));
    *wanted |= raised || (!solver->by_orthants && drift > 1e-3);
    return ODDS_OK;
}
