/* Newton's method, which turns into L-BFGS for as long as it reuses a Hessian. */
#include <math.h>
#include <string.h>

#include "kernel/kernel.h"
#include "solve/solver.h"

enum {
    STEPS_BEFORE_SUSPICION = 8, /* an optimum that exists is nearly always reached by then */
    MOST_SEPARATION_TESTS = 80,
    DEAR_HESSIAN = 10 /* passes */
};
static const double DEPENDENT_PIVOT = 1e-14, TRUSTED_PIVOT = 1e-12, SINGLE_PIVOT = 1e-5;

/* Factors the Hessian that the last pass took, at `here`. */
static odds_status factor(Solver *solver) {
    Curvature *curvature = &solver->curvature;
    const Problem *problem = &solver->problem;
    TRY(curvature_factor(solver->job, curvature, problem->rows, problem->ridge, DEPENDENT_PIVOT));
    if (curvature->single && curvature->smallest_pivot < SINGLE_PIVOT) {
        curvature->single = false;
        TRY(point_evaluate(solver, &solver->here, true));
        TRY(curvature_factor(solver->job, curvature, problem->rows, problem->ridge,
                             DEPENDENT_PIVOT));
    }
    solver->has_curvature = true;
    /* The secants still hold the curvature of Firth's term, or what a diagonal misses. */
    if (!problem->firth && curvature_is_whole(curvature)) solver->secants.count = 0;
    return ODDS_OK;
}

odds_status newton_measure(Solver *solver) {
    TRY(point_evaluate(solver, &solver->here, true));
    solver->evaluated = true;
    solver->last_decrement = INFINITY;
    return factor(solver);
}

/* With a constraint a, takes from H⁻¹·v the multiple of H⁻¹·a that leaves a·θ alone. */
static void apply_inverse(Solver *solver, double *vector) {
    const double *a = solver->problem.constraint;
    const Kernels *kernel = kernels();
    curvature_solve(&solver->curvature, solver->size, vector);
    if (!a) return;
    memcpy(solver->work, a, (size_t)solver->size * sizeof *a);
    curvature_solve(&solver->curvature, solver->size, solver->work);
    double size = kernel->dot(solver->size, a, solver->work);
    kernel->add_scaled(solver->size, -kernel->dot(solver->size, a, vector) / size, solver->work,
                       vector);
    solver->solution.multiplier =
        kernel->dot(solver->size, solver->here.gradient, solver->work) / size;
}

/* vᵀ·H⁻¹·v, without the secants. */
static double inverse_square(Solver *solver, const double *v) {
    memcpy(solver->work, v, (size_t)solver->size * sizeof *v);
    curvature_solve(&solver->curvature, solver->size, solver->work);
    return kernels()->dot(solver->size, v, solver->work);
}

/* What H⁻¹ is multiplied by. An old Hessian is mostly off by one factor, which the total curvature
 * shows. A partial one misses how terms overlap, which the last secant shows. */
static double inverse_factor(Solver *solver) {
    const Secants *secants = &solver->secants;
    if (curvature_is_whole(&solver->curvature)) {
        double factor = solver->curvature.total / solver->here.curvature;
        return factor > 1 && factor < 4 ? factor : 1;
    }
    if (!secants->count) return 1;
    double foreseen = inverse_square(solver, secants->change[0]);
    return foreseen > 0 ? secants->product[0] / foreseen : 1;
}

void newton_direction(Solver *solver) {
    const Kernels *kernel = kernels();
    const double *gradient = solver->here.gradient, *a = solver->problem.constraint;
    const int32_t size = solver->size;
    double *step = solver->step, factor = inverse_factor(solver);
    for (int32_t j = 0; j < size; j++) step[j] = -gradient[j];
    if (a) kernel->add_scaled(size, solver->solution.multiplier, a, step);
    secants_unwind(&solver->secants, step);
    apply_inverse(solver, step);
    kernel->add_scaled(size, factor - 1, step, step);
    secants_rewind(&solver->secants, step);
    solver->decrement = -kernel->dot(size, gradient, step);
    if (a) solver->decrement += solver->solution.multiplier * kernel->dot(size, a, step);
    if (solver->decrement < 0) solver->decrement = 0;
    solver->partial_decrement = 0;
    if (!curvature_is_whole(&solver->curvature) &&
        solver->decrement <= 1e2 * solver->tol * fmax(objective_size(solver), 1))
        solver->partial_decrement = inverse_square(solver, gradient);
}

/* Few secants do nearly as well as many, until the steps are many too. */
static int secants_worth_keeping(const Solver *solver) {
    double affordable = effort_of_pass(solver) / solver->size / 8;
    return (int)fmin(fmax(affordable, 4 + (double)solver->solution.iterations / 8), MOST_SECANTS);
}

odds_status remember_step(Solver *solver) {
    Secants *secants = &solver->secants;
    const Point now = solver->here, before = solver->trial;
    const int32_t size = solver->size;
    if (!secants_make_room(&solver->job->scratch, secants, secants_worth_keeping(solver)))
        return OUT_OF_MEMORY(solver->job);
    double *restrict step = secants->step[0], *restrict change = secants->change[0];
    for (int32_t j = 0; j < size; j++) step[j] = now.theta[j] - before.theta[j];
    for (int32_t j = 0; j < size; j++) change[j] = now.gradient[j] - before.gradient[j];
    for (int32_t j = 0; j < size && solver->model == BY_ORTHANTS; j++)
        if (step[j] == 0) change[j] = 0;
    secants_accept(secants);
    return ODDS_OK;
}

static bool hessian_is_exact(const Solver *solver) {
    return solver->curvature.exact && solver->drift == 0;
}

static bool needs_exact_hessian(const Solver *solver) {
    return solver->problem.may_separate || solver->problem.wants_hessian;
}

/* Decides whether to stop, and how. Let u be the exact Newton step's change to the margins. An
 * optimum exists if no u reaches ½. None does if θ puts every row on its own side, or if u raises
 * some margins and lowers none. */
static odds_status judge(Solver *solver, int *tests, Ending *ending) {
    const Rows *rows = solver->problem.rows;
    bool near = is_near(solver), testing = solver->problem.may_separate &&
                                           hessian_is_exact(solver) &&
                                           solver->decrement < rows->weight / (double)rows->count;
    *ending = UNFINISHED;
    if (!near && !testing) return ODDS_OK;
    Margins margins;
    TRY(step_margins(solver, &margins));
    bool settled = margins.most_raised < 0.5;
    if (testing) {
        solver->solution.direction = margins.lowest > 0 ? solver->here.theta : solver->step;
        if (margins.lowest > 0 ||
            (!settled && margins.least_raised >= -1e-10 * margins.most_raised))
            *ending = SEPARATED;
        else if (++*tests > MOST_SEPARATION_TESTS ||
                 (near && settled && solver->curvature.smallest_pivot <= TRUSTED_PIVOT))
            *ending = UNDECIDED;
    }
    if (*ending == UNFINISHED && near && settled) *ending = SOLVED;
    return ODDS_OK;
}

/* *stuck becomes true when neither this step nor a better Hessian can lower the objective. */
static odds_status advance(Solver *solver, bool *stuck) {
    double decrement = solver->decrement;
    bool last = decrement * fmin(decrement / solver->last_decrement, 1) <= solver->tol &&
                isfinite(solver->last_decrement);
    if (needs_exact_hessian(solver) && last) effort_make_exact(solver);
    if (solver->problem.may_separate && solver->solution.iterations >= STEPS_BEFORE_SUSPICION)
        effort_make_exact(solver);

    bool with_hessian, moved;
    TRY(effort_wants_hessian(solver, &with_hessian));
    bool could_do_better = solver->drift > 0 || solver->secants.count > 0;
    TRY(line_search(solver, with_hessian, &moved));
    if (moved) {
        solver->light_steps += !curvature_is_whole(&solver->curvature) ||
                               (!with_hessian && solver->hessian_cost > DEAR_HESSIAN);
        TRY(remember_step(solver));
        return with_hessian ? factor(solver) : ODDS_OK;
    }
    bool raised;
    TRY(effort_raise(solver, &raised));
    *stuck = !raised && !could_do_better;
    solver->secants.count = 0;
    return newton_measure(solver);
}

static odds_status jump_by_rows(Solver *solver) {
    solver->rows_failed = true; /* if there is more to do after this */
    solver->secants.count = 0;
    memset(solver->falls, 0, sizeof solver->falls);
    TRY(row_space_solve(solver));
    TRY(newton_measure(solver));
    const Rows *rows = solver->problem.rows;
    if (solver->here.objective < 2 * rows->fit_null(rows, NULL)) return ODDS_OK;
    /* Columns in huge units have left the rows' products no digits for the others. */
    memset(solver->here.theta, 0, (size_t)solver->size * sizeof(double));
    rows->fit_null(rows, solver->here.theta);
    return newton_measure(solver);
}

/* A Hessian that an earlier run kept only needs the new ridge. */
static odds_status resume(Solver *solver) {
    if (!solver->evaluated || !curvature_unfactor(&solver->curvature))
        return newton_measure(solver);
    point_penalise(solver, &solver->here);
    return factor(solver);
}

odds_status newton_run(Solver *solver) {
    const Problem *problem = &solver->problem;
    solver->last_decrement = INFINITY;
    if (!solver->has_curvature)
        TRY(effort_wants_rows(solver, true) ? jump_by_rows(solver) : resume(solver));
    Ending ending = UNFINISHED;
    bool stuck = false;
    for (int tests = 0; !stuck;) {
        if (solver->model == BY_ORTHANTS) TRY(orthant_direction(solver));
        else newton_direction(solver);
        if (is_near(solver) && needs_exact_hessian(solver) && !hessian_is_exact(solver)) {
            effort_make_exact(solver);
            TRY(newton_measure(solver));
            continue;
        }
        TRY(judge(solver, &tests, &ending));
        if (ending != UNFINISHED || is_out_of_steps(solver)) break;
        TRY(effort_wants_rows(solver, false) ? jump_by_rows(solver) : advance(solver, &stuck));
    }
    if (stuck && problem->may_separate) {
        ending = UNDECIDED;
        solver->solution.direction = solver->here.theta;
    }
    if (!isfinite(solver->decrement))
        memset(solver->step, 0, (size_t)solver->size * sizeof(double));
    bool whole = curvature_is_whole(&solver->curvature);
    solver->solution.method = whole || solver->row_space ? "newton" : "lbfgs";
    solver->has_curvature = false; /* another run has another ridge */
    return conclude(solver, ending);
}
