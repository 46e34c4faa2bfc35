/* Plain gradient descent, as it is taught. */
#include <math.h>
#include <string.h>

#include "solve/solver.h"

static void step_down(const Solver *solver, const Descent *descent) {
    const Point *here = &solver->here;
    double rate = descent->rate / solver->problem.rows->weight, intercept_slope = here->gradient[0];
    here->theta[0] -= rate * intercept_slope;
    for (int32_t j = 1; j < solver->size; j++) {
        if (solver->problem.held[j]) continue;
        double scale = descent->scale[j], centre = descent->centre[j];
        double change = -rate * (here->gradient[j] - centre * intercept_slope) * scale * scale;
        here->theta[j] += change;
        here->theta[0] -= centre * change;
    }
}

/* It has converged if Newton's method would stop here too. */
static odds_status has_arrived(Solver *solver, bool *arrived) {
    Curvature *curvature = &solver->curvature;
    effort_make_exact(solver);
    TRY(point_evaluate(solver, &solver->here, true));
    TRY(curvature_factor(solver->job, curvature, solver->problem.rows, solver->problem.ridge,
                         1e-14));
    newton_direction(solver);
    *arrived = solver->decrement <= solver->tol;
    if (!*arrived) return ODDS_OK;
    Margins margins;
    TRY(step_margins(solver, &margins));
    *arrived =
        margins.most_raised < 0.5 && (!solver->problem.may_separate || !(margins.lowest > 0));
    return ODDS_OK;
}

odds_status descend(Job *job, const Problem *problem, const Descent *descent, Solution *solution) {
    const double *zeros = NEW(&job->scratch, double, problem->rows->parameters);
    double *trace = NEW(&job->scratch, double, descent->steps + 1);
    CHECK_MEMORY(job, &job->scratch);
    Solver *solver;
    TRY(solver_open(job, problem, zeros, &solver));
    Point *here = &solver->here;
    for (int64_t step = 0; step <= descent->steps; step++) {
        if (step) step_down(solver, descent);
        TRY(point_evaluate(solver, here, false));
        trace[step] = here->objective;
        if (!(here->objective < 1e250))
            return FAIL(
                job, ODDS_NO_FIT,
                "gradient descent ran off to infinity at step %lld; try a smaller {learning-rate}",
                (long long)step);
    }
    bool arrived;
    TRY(has_arrived(solver, &arrived));
    *solution =
        (Solution){.ending = arrived ? SOLVED : UNFINISHED,
                   .method = "gd",
                   .theta = here->theta,
                   .objective = here->objective,
                   .loss = here->loss,
                   .iterations = descent->steps,
                   .trace = trace,
                   .trace_count = descent->steps + 1,
                   .curvature = arrived && solver->curvature.exact ? &solver->curvature : NULL};
    return ODDS_OK;
}
