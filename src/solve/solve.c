/* Sets a solver up, finds it a start, and picks its method. */
#include <math.h>
#include <string.h>

#include "solve/solver.h"

enum {
    SAMPLE_FRACTION = 16,
    SAMPLE_ROWS_PER_TERM = 8,
    FEWEST_SAMPLE_ROWS = 1000,
    SAMPLE_STEPS = 20,
    FEWEST_PRECONDITIONED = 32
};

static Point point_new(Arena *arena, int32_t terms) {
    return (Point){.theta = NEW(arena, double, terms),
                   .loss_gradient = NEW(arena, double, terms),
                   .gradient = NEW(arena, double, terms)};
}

static double tolerance(const Problem *problem) {
    const Rows *rows = problem->rows;
    return fmax(problem->tol * fmin(1, rows->weight / (double)rows->count), 1e-20 * rows->weight);
}

/* A few rows that hold much of a term's variance also hold its curvature, until they saturate. An
 * older Hessian then hides all that the other rows have to gain. */
static bool has_far_out_cells(const Rows *rows) {
    double far = fmax((double)rows->count / 30, 100);
    for (int32_t j = 0; j < rows->parameters; j++)
        if (rows->x.dense[j] && pow(rows->x.extent[j], 2) > far * rows->x.variance[j] &&
            rows->x.variance[j] > 0)
            return true;
    return false;
}

static odds_status open_curvature(Solver *solver) {
    Job *job = solver->job;
    const Problem *problem = &solver->problem;
    Curvature *curvature = &solver->curvature;
    TRY(curvature_open(job, problem->rows, problem->held,
                       problem->lasso ? solver->size : MOST_UNPENALISED_TERMS, curvature));
    curvature->keeps_unfactored = problem->reruns && !problem->lasso;
    if (problem->firth) {
        TRY(curvature_open(job, problem->rows, problem->firth, MOST_UNPENALISED_TERMS,
                           &solver->information));
        solver->spare = matrix_new(&job->scratch, solver->information.block.count);
        CHECK_MEMORY(job, &job->scratch);
    }
    if (!problem->held[0]) {
        curvature->groups = problem->rows->x.groups;
        curvature->group_count = problem->rows->x.group_count;
    }
    return effort_start(solver);
}

odds_status solver_open_columns(Solver *solver) {
    Rows *rows = solver->problem.rows;
    return solver->columns ? ODDS_OK : rows->columns(solver->job, rows, &solver->columns);
}

odds_status solver_open(Job *job, const Problem *problem, const double *start, Solver **opened) {
    Arena *arena = &job->scratch;
    int32_t terms = problem->rows->parameters;
    Solver *solver = *opened = NEW(arena, Solver, 1);
    CHECK_MEMORY(job, arena);
    *solver = (Solver){.job = job,
                       .problem = *problem,
                       .size = terms,
                       .warm = start != NULL,
                       .here = point_new(arena, terms),
                       .trial = point_new(arena, terms),
                       .step = NEW(arena, double, terms),
                       .work = NEW(arena, double, terms),
                       .answer = NEW(arena, double, terms),
                       .tol = tolerance(problem),
                       .secants.terms = terms};
    CHECK_MEMORY(job, arena);
    const Rows *rows = problem->rows;
    solver->problem.reruns = problem->reruns && !has_far_out_cells(rows);
    if (start) memcpy(solver->here.theta, start, (size_t)terms * sizeof *start);
    else rows->fit_null(rows, solver->here.theta);
    return open_curvature(solver);
}

static bool sample_pays(const Solver *solver, double count) {
    const Problem *problem = &solver->problem;
    return problem->rows->sample && !solver->warm && !solver->cheap && !solver->exact_only &&
           !problem->lasso && curvature_is_whole(&solver->curvature) &&
           count >= FEWEST_SAMPLE_ROWS &&
           count >= SAMPLE_ROWS_PER_TERM * (double)solver->curvature.free_count;
}

/* Fits a sample, as closely as its own noise deserves, and keeps its optimum and Hessian. An extra
 * ridge, a prior under which the scores have a deviation of 2, keeps it from overfitting. */
static odds_status fit_sample(Solver *solver, double count) {
    Job *job = solver->job;
    TRY(curvature_reserve(job, &solver->curvature));
    Arena mark = job->scratch;
    const Problem whole = solver->problem;
    double terms = solver->curvature.free_count, *ridge = NEW(&job->scratch, double, solver->size);
    double row_weight = whole.rows->weight / count;
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 1; j < solver->size; j++)
        ridge[j] = whole.ridge[j] + row_weight * terms / 8 * whole.rows->x.variance[j];
    solver->problem = (Problem){.held = whole.held, .ridge = ridge, .max_iter = SAMPLE_STEPS};
    TRY(whole.rows->sample(job, whole.rows, count, &solver->problem.rows));
    effort_plan(solver);
    solver->precise = false;
    solver->tol = 0.02 * row_weight * terms;
    TRY(newton_run(solver));

    memcpy(solver->here.theta, solver->answer, (size_t)solver->size * sizeof(double));
    solver->has_curvature = solver->solution.ending == SOLVED;
    solver->evaluated = false;
    solver->reuses = 0;
    solver->curvature.exact = false;
    solver->secants = (Secants){.terms = solver->size};
    solver->problem = whole;
    solver->tol = tolerance(&whole);
    effort_plan(solver);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* Goes back to the model of the intercept alone, unless a start was `fitted` and is about as good.
 */
static void forget_a_poor_start(Solver *solver, bool fitted) {
    const Rows *rows = solver->problem.rows;
    if (fitted && solver->here.objective < 1.1 * rows->fit_null(rows, NULL)) return;
    memset(solver->here.theta, 0, (size_t)solver->size * sizeof(double));
    rows->fit_null(rows, solver->here.theta);
    solver->has_curvature = solver->evaluated = false;
}

/* A start may come from other rows, or other knots. The pass that checks it is the method's first
 * anyway. */
static odds_status check_a_guess(Solver *solver) {
    if (solver->problem.constraint || !solver->warm || solver->evaluated ||
        effort_wants_rows(solver, true))
        return ODDS_OK;
    if (solver->problem.lasso) TRY(point_evaluate(solver, &solver->here, false));
    else TRY(newton_measure(solver));
    solver->evaluated = true;
    forget_a_poor_start(solver, true);
    return ODDS_OK;
}

static odds_status start_on_a_sample(Solver *solver) {
    double count = (double)solver->problem.rows->count / SAMPLE_FRACTION;
    if (!sample_pays(solver, count)) return ODDS_OK;
    TRY(fit_sample(solver, count));
    bool fitted = solver->has_curvature;
    if (fitted && solver->hessian_cost < 0.5) TRY(newton_measure(solver));
    else if (fitted) TRY(point_evaluate(solver, &solver->here, false));
    solver->evaluated = fitted;
    forget_a_poor_start(solver, fitted);
    return ODDS_OK;
}

/* Where Hessians are cheap, Newton's method still takes the last steps. */
static bool preconditioner_pays(const Solver *solver) {
    const Problem *problem = &solver->problem;
    const Rows *rows = problem->rows;
    if (!rows->precondition || rows->classes <= 2 || problem->lasso || problem->constraint)
        return false;
    return !solver->cheap || (!solver->warm && !problem->may_separate && !rows->remote &&
                              solver->curvature.free_count >= FEWEST_PRECONDITIONED);
}

static odds_status borrow_a_hessian(Solver *solver) {
    if (!solver->problem.steering || solver->evaluated || solver->exact_only) return ODDS_OK;
    curvature_borrow(&solver->curvature, solver->problem.steering, solver->size);
    solver->has_curvature = solver->evaluated = true;
    solver->cheap = solver->precise = false;
    solver->drift = 1e-300;
    return point_evaluate(solver, &solver->here, false);
}

odds_status solver_run(Solver *solver, Solution *solution) {
    solver->rows_failed = false;
    TRY(borrow_a_hessian(solver));
    TRY(check_a_guess(solver));
    TRY(start_on_a_sample(solver));
    bool preconditioned = preconditioner_pays(solver);
    solver->warm = true;
    solver->solution = (Solution){0};
    solver->light_steps = solver->widened_at = 0;
    solver->trace = NULL;
    if (preconditioned) TRY(preconditioned_run(solver));
    else
        TRY(solver->problem.lasso && solver->model != BY_ORTHANTS ? lasso_run(solver)
                                                                  : newton_run(solver));
    *solution = solver->solution;
    return ODDS_OK;
}

odds_status solve(Job *job, const Problem *problem, const double *start, Solution *solution) {
    Solver *solver;
    TRY(solver_open(job, problem, start, &solver));
    return solver_run(solver, solution);
}
