/* Intervals and tests from refits: how far the objective rises when some terms are fixed. */
#include <math.h>
#include <string.h>

#include "base/distribution.h"
#include "infer/infer.h"
#include "kernel/kernel.h"

enum { MOST_REFITS = 60 };

/* The same objective, of which an optimum is known to exist. */
static Problem narrowed(const Problem *problem) {
    Problem copy = *problem;
    copy.may_separate = copy.wants_hessian = false;
    return copy;
}

static double twice_the_rise(const Solution *best, const Solution *refit) {
    return refit->ending == SOLVED ? 2 * fmax(refit->objective - best->objective, 0) : (double)NAN;
}

odds_status likelihood_ratio_test(Job *job, const Problem *problem, const Solution *solution,
                                  int32_t first, int32_t count, Test *test) {
    Arena mark = job->scratch;
    bool *held = COPY(&job->scratch, bool, problem->held, problem->rows->terms);
    CHECK_MEMORY(job, &job->scratch);
    test->df = 0;
    for (int32_t j = first; j < first + count; j++) {
        test->df += !held[j];
        held[j] = true;
    }
    Problem without = narrowed(problem);
    without.held = held;
    Solution refit;
    TRY(solve(job, &without, NULL, &refit));
    test->statistic = twice_the_rise(solution, &refit);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* A walk along one contrast's profile. */
typedef struct {
    Job *job;
    Problem problem;
    const Solution *best;
    double *tangent; /* how the optimum moves for each unit of the contrast, at first */
    double *theta, value;
    double root, slope; /* there: √(twice the rise), and the objective's slope */
} Walk;

static odds_status walk_to(Walk *walk, double value) {
    Arena mark = walk->job->scratch;
    int32_t terms = walk->problem.rows->terms;
    kernels()->add_scaled(terms, value - walk->value, walk->tangent, walk->theta);
    Solution refit;
    TRY(solve(walk->job, &walk->problem, walk->theta, &refit));
    memcpy(walk->theta, refit.theta, (size_t)terms * sizeof(double));
    walk->value = value;
    walk->root = sqrt(twice_the_rise(walk->best, &refit));
    walk->slope = refit.multiplier;
    arena_release(&walk->job->scratch, mark);
    return ODDS_OK;
}

static void walk_from_best(Walk *walk, double estimate) {
    memcpy(walk->theta, walk->best->theta, (size_t)walk->problem.rows->terms * sizeof(double));
    walk->value = estimate;
}

/* Newton's method on the root, which is nearly linear in the contrast, kept inside a bracket. The
 * distances are in units of `stride`, a signed standard error. */
static odds_status find_bound(Walk *walk, double estimate, double stride, double critical,
                              double *bound) {
    double near = 0, far = INFINITY, distance = critical;
    walk_from_best(walk, estimate);
    *bound = NAN;
    for (int refits = 0; refits < MOST_REFITS && isnan(*bound); refits++) {
        TRY(walk_to(walk, estimate + distance * stride));
        if (walk->root < critical) near = distance;
        else far = distance;
        if (isnan(walk->root)) walk_from_best(walk, estimate);
        double change = (critical - walk->root) * walk->root / (walk->slope * stride);
        if (fabs(change) < 1e-5 * distance) *bound = estimate + (distance + change) * stride;
        double limit = fmin(far, 2 * distance);
        distance += change;
        if (!(distance > near && distance < limit))
            distance = isinf(far) ? limit : (near + far) / 2;
    }
    return ODDS_OK;
}

/* A far target is reached in stages, so that each refit starts near its optimum. */
static odds_status test_zero(Walk *walk, double estimate, double error, double *p_value) {
    int stages = (int)fmin(1 + fabs(estimate / error) / 4, 10);
    walk_from_best(walk, estimate);
    for (int stage = stages - 1; stage >= 0; stage--) TRY(walk_to(walk, estimate * stage / stages));
    *p_value = normal_two_tails(walk->root);
    return ODDS_OK;
}

odds_status profile_contrast(Job *job, const Problem *problem, const Solution *solution,
                             const Covariance *covariance, Contrast contrast, double critical,
                             Profile *profile) {
    Arena *arena = &job->scratch, mark = *arena;
    int32_t terms = problem->rows->terms;
    double *constraint = NEW(arena, double, terms);
    Walk walk = {.job = job,
                 .problem = narrowed(problem),
                 .best = solution,
                 .tangent = NEW(arena, double, terms),
                 .theta = NEW(arena, double, terms)};
    CHECK_MEMORY(job, arena);
    double variance = contrast_variance(covariance, contrast), error = sqrt(variance);
    for (int32_t k = 0; k < contrast.count; k++) {
        constraint[contrast.terms[k]] = contrast.weights[k];
        walk.tangent[contrast.terms[k]] = contrast.weights[k] / variance;
    }
    curvature_solve(solution->curvature, terms, walk.tangent);
    walk.problem.constraint = constraint;

    double estimate = contrast_value(contrast, solution->theta);
    TRY(find_bound(&walk, estimate, -error, critical, &profile->low));
    TRY(find_bound(&walk, estimate, error, critical, &profile->high));
    TRY(test_zero(&walk, estimate, error, &profile->p_value));
    arena_release(arena, mark);
    return ODDS_OK;
}
