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
    bool *held = COPY(&job->scratch, bool, problem->held, problem->rows->parameters);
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
    test->p_value = test->df > 0 ? chi_squared_tail(test->statistic, test->df) : (double)NAN;
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* An optimum with the contrast held at `value`. */
typedef struct {
    double value, *theta;
    double *tangent; /* how the optimum moves for each unit of the contrast */
} ProfilePoint;

/* A walk along one contrast's profile. */
typedef struct {
    Job *job;
    Problem problem;
    const Solution *best;
    ProfilePoint top, inside,
        here;           /* the estimate; the furthest point within the interval; the last */
    double root, slope; /* here: √(twice the rise), and the objective's slope */
} Walk;

static ProfilePoint profile_point_new(Arena *arena, int32_t terms) {
    return (ProfilePoint){0, NEW(arena, double, terms), NEW(arena, double, terms)};
}

static void profile_point_copy(const Walk *walk, ProfilePoint *to, const ProfilePoint *from) {
    size_t size = (size_t)walk->problem.rows->parameters * sizeof(double);
    to->value = from->value;
    memcpy(to->theta, from->theta, size);
    memcpy(to->tangent, from->tangent, size);
}

/* The refit starts along the tangent, which then becomes the chord of this move. */
static odds_status walk_to(Walk *walk, double value) {
    Arena mark = walk->job->scratch;
    ProfilePoint *here = &walk->here;
    int32_t terms = walk->problem.rows->parameters;
    double move = value - here->value;
    kernels()->add_scaled(terms, move, here->tangent, here->theta);
    Solution refit;
    TRY(solve(walk->job, &walk->problem, here->theta, &refit));
    for (int32_t j = 0; j < terms; j++) {
        if (move != 0) here->tangent[j] += (refit.theta[j] - here->theta[j]) / move;
        here->theta[j] = refit.theta[j];
    }
    here->value = value;
    walk->root = sqrt(twice_the_rise(walk->best, &refit));
    walk->slope = refit.multiplier;
    arena_release(&walk->job->scratch, mark);
    return ODDS_OK;
}

/* Newton's method on the root, which is nearly linear in the contrast, kept inside a bracket. It
 * starts `here`, within the interval. The distances are in units of `stride`, a signed standard
 * error.
 *
 * Firth's objective is not convex, so a refit after a long move may fail or find a worse optimum.
 * A step that falls outside the bracket therefore goes on from inside, and the far end is given up
 * when a step from just inside still points past it. */
static odds_status find_bound(Walk *walk, double stride, double critical, double *bound) {
    double estimate = walk->top.value, near = (walk->here.value - estimate) / stride;
    double far = INFINITY, distance = fmax(critical, 1.1 * near);
    profile_point_copy(walk, &walk->inside, &walk->here);
    *bound = NAN;
    for (int refits = 0; refits < MOST_REFITS && isnan(*bound); refits++) {
        TRY(walk_to(walk, estimate + distance * stride));
        double change = (critical - walk->root) * walk->root / (walk->slope * stride);
        if (fabs(change) < 1e-5 * distance) *bound = estimate + (distance + change) * stride;
        if (walk->root < critical) {
            near = distance;
            profile_point_copy(walk, &walk->inside, &walk->here);
            if (far < 1.1 * near && !(change > 0 && near + change < far)) far = INFINITY;
        } else {
            far = distance;
        }
        double limit = fmin(far, 2 * distance);
        distance += change;
        if (distance > near && distance < limit) continue;
        distance = isinf(far) ? limit : (near + far) / 2;
        profile_point_copy(walk, &walk->here, &walk->inside);
    }
    return ODDS_OK;
}

/* A far target is reached in stages, so that each refit starts near its optimum. */
static odds_status walk_to_zero(Walk *walk, double error) {
    double start = walk->here.value;
    int stages = (int)fmin(1 + fabs(start / error) / 4, 10);
    for (int stage = stages - 1; stage >= 0; stage--) TRY(walk_to(walk, start * stage / stages));
    return ODDS_OK;
}

/* The test of 0 and the bound on its side. Each goes on from a better optimum that the other has
 * found, so that they agree. */
static odds_status face_zero(Walk *walk, double stride, double critical, double *bound,
                             double *p_value) {
    profile_point_copy(walk, &walk->here, &walk->top);
    TRY(walk_to_zero(walk, stride));
    double root = walk->root;
    if (!(root < critical)) profile_point_copy(walk, &walk->here, &walk->top);
    TRY(find_bound(walk, stride, critical, bound));
    if (isnan(root) || (root >= critical && *bound * stride > 0)) {
        profile_point_copy(walk, &walk->here, &walk->inside);
        TRY(walk_to_zero(walk, stride));
        root = fmin(root, walk->root);
    }
    *p_value = normal_two_tails(root);
    return ODDS_OK;
}

odds_status profile_contrast(Job *job, const Problem *problem, const Solution *solution,
                             const Covariance *covariance, Contrast contrast, double critical,
                             Profile *profile) {
    Arena *arena = &job->scratch, mark = *arena;
    int32_t terms = problem->rows->parameters;
    double *constraint = NEW(arena, double, terms);
    Walk walk = {.job = job,
                 .problem = narrowed(problem),
                 .best = solution,
                 .top = profile_point_new(arena, terms),
                 .inside = profile_point_new(arena, terms),
                 .here = profile_point_new(arena, terms)};
    CHECK_MEMORY(job, arena);
    double variance = contrast_variance(covariance, contrast), error = sqrt(variance);
    for (int32_t k = 0; k < contrast.count; k++) {
        constraint[contrast.terms[k]] = contrast.weights[k];
        walk.top.tangent[contrast.terms[k]] = contrast.weights[k] / variance;
    }
    curvature_solve(solution->curvature, terms, walk.top.tangent);
    walk.problem.constraint = constraint;
    walk.problem.steering = solution->curvature;

    walk.top.value = contrast_value(contrast, solution->theta);
    memcpy(walk.top.theta, solution->theta, (size_t)terms * sizeof(double));
    bool positive = walk.top.value > 0;
    double outward = positive ? error : -error;
    TRY(face_zero(&walk, -outward, critical, positive ? &profile->low : &profile->high,
                  &profile->p_value));
    profile_point_copy(&walk, &walk.here, &walk.top);
    TRY(find_bound(&walk, outward, critical, positive ? &profile->high : &profile->low));
    arena_release(arena, mark);
    return ODDS_OK;
}
