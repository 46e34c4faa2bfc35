/* A step for a lasso with too many terms for a Hessian. A proximal step on the diagonal settles
 * which terms are 0 and the signs of the others; the secants correct it within that orthant. */
#include <math.h>
#include <string.h>

#include "kernel/kernel.h"
#include "solve/solver.h"

enum { MOST_SHIFT_STEPS = 30 };
static const double WIDEST_SHIFT = 2; /* of the scores */

/* One term's part of the model, in centred variables: slope·δ + stiffness·δ²/2 + lasso·|θ + δ|. */
typedef struct {
    const double *theta, *lasso, *slope;
    double *inverse_diagonal; /* 1/stiffness; 0 for a held term */
} Diagonal;

/* Where the term goes when `pull` is taken from its slope. */
static double target(const Diagonal *model, int32_t j, double pull) {
    double free = model->theta[j] - (model->slope[j] - pull) * model->inverse_diagonal[j];
    double size = fabs(free) - model->lasso[j] * model->inverse_diagonal[j];
    return size > 0 ? copysign(size, free) : 0;
}

/* The few rows of a rare term can lose nearly all their curvature, and its Newton step is then
 * wild. This holds the change of their scores to about 2, but stiffens no term past h = ¼. */
static double damped_inverse_diagonal(const Solver *solver, int32_t j, double slope) {
    const Rows *rows = solver->problem.rows;
    double inverse_diagonal = solver->curvature.spread[j];
    if (inverse_diagonal == 0 || rows->x.dense[j]) return inverse_diagonal;
    double square = rows->x.variance[j] + rows->x.mean[j] * rows->x.mean[j];
    double usual_entry = square / (fabs(rows->x.mean[j]) + 1e-300);
    double entry = usual_entry < rows->x.extent[j] ? usual_entry : rows->x.extent[j];
    double added = fabs(slope) * entry / 2, most = rows->weight * square / 4;
    return inverse_diagonal / (1 + inverse_diagonal * (added < most ? added : most));
}

/* A group's centred Hessian is diagonal but for a shift s of all its scores, which pulls on term j
 * by s·Σhᵢxᵢⱼ. The best s is the mean change of the scores: the root of a rising broken line. */
static double group_shift(const Curvature *curvature, const Diagonal *model, TermGroup group) {
    double shift = 0, low = -WIDEST_SHIFT, high = WIDEST_SHIFT;
    for (int steps = 0; steps < MOST_SHIFT_STEPS; steps++) {
        double excess = shift, rise = 1;
        for (int32_t j = group.first; j < group.first + group.count; j++) {
            double share = curvature->mean[j], own = share * curvature->total;
            double value = target(model, j, shift * own);
            excess -= share * (value - model->theta[j]);
            rise -= value != 0 ? share * own * model->inverse_diagonal[j] : 0;
        }
        *(excess > 0 ? &high : &low) = shift;
        double next = shift - excess / fmax(rise, 1e-12);
        if (fabs(next - shift) <= 1e-6 * fabs(shift)) break;
        shift = next > low && next < high ? next : (low + high) / 2;
    }
    return shift;
}

/* Turns `step` from the way downhill, with the secants unwound, into the proximal step, and
 * leaves in `targets` where that leads. */
static void take_proximal_step(Solver *solver, const Diagonal *model, double *targets) {
    const Curvature *curvature = &solver->curvature;
    double *step = solver->step, intercept_step = step[0] / fmax(curvature->total, 1e-300);
    for (int32_t j = 1; j < solver->size; j++) targets[j] = target(model, j, 0);
    for (int32_t g = 0; g < curvature->group_count; g++) {
        TermGroup group = curvature->groups[g];
        double pull = group_shift(curvature, model, group) * curvature->total;
        for (int32_t j = group.first; j < group.first + group.count; j++)
            targets[j] = target(model, j, pull * curvature->mean[j]);
    }
    for (int32_t j = 1; j < solver->size; j++) step[j] = targets[j] - model->theta[j];
    step[0] = intercept_step - kernels()->dot(solver->size - 1, curvature->mean + 1, step + 1);
}

/* Sets `decrement`, the fall of the objective's linear part. */
static void keep_to_orthant(Solver *solver, const double *targets) {
    const double *theta = solver->here.theta, *gradient = solver->here.gradient;
    const double *lasso = solver->problem.lasso;
    double *step = solver->step, fall = 0;
    for (int32_t j = 1; j < solver->size; j++) {
        double value = theta[j] + step[j];
        if (lasso[j] > 0 && value * targets[j] <= 0) {
            step[0] += solver->curvature.mean[j] * value;
            step[j] = -theta[j];
            value = 0;
        }
        fall -= theta[j] * value > 0
                    ? (gradient[j] + copysign(lasso[j], value)) * step[j]
                    : gradient[j] * step[j] + lasso[j] * (fabs(value) - fabs(theta[j]));
    }
    solver->decrement = fall - gradient[0] * step[0];
}

static void find_step(Solver *solver, double *slope, double *inverse_diagonal) {
    const double *theta = solver->here.theta, *gradient = solver->here.gradient;
    const double *lasso = solver->problem.lasso, *mean = solver->curvature.mean;
    double *step = solver->step;
    for (int32_t j = 0; j < solver->size; j++) {
        step[j] = -lasso_slope(gradient[j], theta[j], lasso[j]);
        slope[j] = gradient[j] + step[j];
        inverse_diagonal[j] = damped_inverse_diagonal(solver, j, step[j] + mean[j] * gradient[0]);
    }
    secants_unwind(&solver->secants, step);
    for (int32_t j = 1; j < solver->size; j++) slope[j] -= step[j] - mean[j] * step[0];
    take_proximal_step(solver, &(Diagonal){theta, lasso, slope, inverse_diagonal}, solver->work);
    secants_rewind(&solver->secants, step);
    keep_to_orthant(solver, solver->work);
}

odds_status orthant_direction(Solver *solver) {
    Arena *arena = &solver->job->scratch, mark = *arena;
    double *slope = NEW(arena, double, solver->size),
           *inverse_diagonal = NEW(arena, double, solver->size);
    CHECK_MEMORY(solver->job, arena);
    find_step(solver, slope, inverse_diagonal);
    /* Stopping terms at 0 can spoil a corrected step, so only a plain one may end the search. */
    if (solver->secants.count > 0 && !(solver->decrement > solver->tol * 1e-3)) {
        solver->secants.count = 0;
        find_step(solver, slope, inverse_diagonal);
    }
    solver->decrement = fmax(solver->decrement, 0);
    arena_release(arena, mark);
    return ODDS_OK;
}
