/* L-BFGS from the rows' own preconditioner, where a Hessian has too many parameters to pay. */
#include <math.h>
#include <string.h>

#include "kernel/kernel.h"
#include "solve/solver.h"

/* A step that changes the scores by less, in mean square, hardly changes the Hessian. */
static const double QUADRATIC = 1e-5;

/* Liu and Nocedal's (1989) scaling: the last secant says how far off the preconditioner is. */
static odds_status find_step(Solver *solver) {
    Job *job = solver->job;
    const Rows *rows = solver->problem.rows;
    const Kernels *kernel = kernels();
    Secants *secants = &solver->secants;
    double *step = solver->step, factor = 1;
    if (secants->count) {
        memcpy(solver->work, secants->change[0], (size_t)solver->size * sizeof *step);
        TRY(rows->steer(job, solver->preconditioner, solver->work));
        double foreseen = kernel->dot(solver->size, secants->change[0], solver->work);
        if (foreseen > 0) factor = secants->product[0] / foreseen;
    }
    for (int32_t j = 0; j < solver->size; j++) step[j] = -solver->here.gradient[j];
    secants_unwind(secants, step);
    TRY(rows->steer(job, solver->preconditioner, step));
    kernel->add_scaled(solver->size, factor - 1, step, step);
    secants_rewind(secants, step);
    solver->decrement = solver->partial_decrement =
        fmax(-kernel->dot(solver->size, solver->here.gradient, step), 0);
    return ODDS_OK;
}

/* Rough passes have done what they can. The stopping test, and any steps left, are exact. */
static odds_status sharpen(Solver *solver) {
    solver->rough = false;
    return point_evaluate(solver, &solver->here, false);
}

odds_status preconditioned_run(Solver *solver) {
    Ending ending = UNFINISHED;
    const Problem *problem = &solver->problem;
    /* Ten steps count as one. Where there may be no optimum, they only give Newton a start. */
    int64_t most = problem->may_separate ? problem->max_iter / 10 : 10 * problem->max_iter;
    bool needs_hessian = problem->may_separate || problem->wants_hessian, precise = solver->precise;
    bool hands_over = needs_hessian || solver->cheap; /* to Newton's method */
    solver->secants.count = 0;
    solver->last_decrement = INFINITY;
    solver->precise = false;
    solver->preconditions = true;
    solver->rough = problem->rows->gains_by_rough;
    solver->misled = 0;
    TRY(point_evaluate(solver, &solver->here, true));
    for (int64_t due = 1; solver->solution.iterations < most;) {
        TRY(find_step(solver));
        if (solver->cheap && solver->decrement < QUADRATIC * solver->here.curvature) break;
        if (solver->rough && is_near(solver)) {
            if (hands_over) break;
            TRY(sharpen(solver));
            continue;
        }
        Margins margins = {.most_raised = INFINITY};
        if (is_near(solver)) TRY(step_margins(solver, &margins));
        if (margins.most_raised < 0.5) ending = SOLVED;
        if (ending == SOLVED) break;

        /* The curvature moves fast at first, and then ever more slowly. */
        bool renews = solver->solution.iterations >= due, moved, afresh = !solver->secants.count;
        if (renews) due = 2 * due + 2;
        TRY(line_search(solver, renews, &moved));
        if (moved) TRY(remember_step(solver));
        else if (solver->rough) TRY(sharpen(solver));
        else if (afresh) break;
        else solver->secants.count = 0;
    }
    if (solver->rough && !hands_over) TRY(sharpen(solver));
    solver->preconditions = solver->rough = false;
    solver->solution.method = "lbfgs";
    if (!problem->may_separate && (!hands_over || solver->solution.iterations >= most))
        return conclude(solver, ending);
    if (needs_hessian) effort_make_exact(solver);
    solver->precise = solver->cheap && precise;
    solver->light_steps = solver->solution.iterations;
    solver->has_curvature = false;
    return newton_run(solver);
}
