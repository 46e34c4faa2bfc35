/* One fit to a subset of the rows, with an encoding learnt from those rows alone. */
#ifndef ODDS_ESTIMATE_ESTIMATE_H
#define ODDS_ESTIMATE_ESTIMATE_H

#include "additive/additive.h"
#include "backend/backend.h"
#include "binning/binning.h"
#include "solve/solve.h"

/* Coefficients to start from. A NULL `encoding` is none. */
typedef struct {
    const Encoding *encoding;
    const double *coefficients;
} Start;

/* It lives in job->scratch. */
typedef struct {
    const EstimationSpec *spec;
    const ModelFrame *frame;
    const ModelMatrix *matrix; /* and its parts: */
    Encoding *encoding;
    const TermStatistics *terms;
    Rows *rows;

    /* By term. */
    bool *exempt; /* from the penalty */
    bool *held;   /* at 0 */
    bool *listed; /* false for a held term that is exempt */
    bool *aliased;

    double *ridge, *lasso; /* by parameter */
    Penalty penalty;
    double c;
    bool wants_intervals;

    Problem problem;
    const Problem *deferred; /* as it was asked, while rough fits settle the learnt bins; or NULL */
    Solver *solver;
    Solution solution;
    double *coefficients; /* by parameter, in the user's units */

    /* Once it is bent, all that is by term follows this fit's encoding. `matrix`, `problem` and the
     * reductions of `rows` still belong to the plain one. */
    const AdditiveFit *additive;

    Binning binning; /* zeroed unless bins are learnt; `frame` is then its backend's */

    const Covariance *pooled; /* over imputations, where intervals are wanted; or NULL */
} Estimate;

/* Of all the rows, it refuses what a fold has to put up with. */
odds_status estimate_prepare(Job *job, Backend *backend, const EstimationSpec *spec, Subset rows,
                             Estimate *estimate);

/* bins.c: from a solved estimate, joins the learnt bins that go against their trend, and solves
 * again, until none does. */
odds_status estimate_join_bins(Job *job, Estimate *estimate);

/* As estimate_prepare, for bins that are learnt already. */
odds_status estimate_prepare_binned(Job *job, Binning binning, const EstimationSpec *spec,
                                    Subset rows, Estimate *estimate);

/* What the option "prior" adds to the intercept. */
double estimate_prior_shift(const Estimate *estimate);

/* An unsolved copy, on the same rows, in which just these terms are held. It keeps `held`. */
odds_status estimate_holding(Job *job, const Estimate *from, bool *held, Estimate *copy);

/* The backend's guess, if it has one. */
odds_status estimate_guess(Job *job, const Estimate *estimate, Start *start);

/* Called again with another C, it goes on from its last solution. */
odds_status estimate_solve(Job *job, Estimate *estimate, double c, Start start);

/* The same, but separated rows get Firth's fit, or a penalty on every term, and a notice. `whole`
 * has seen the held-out rows, so it is the start only where that leaves no trace. If it `bends`,
 * estimate_bend follows. */
odds_status estimate_solve_fold(Job *job, Estimate *estimate, double c, Start whole, bool bends);

/* bend.c: from a solved estimate, fits the curves, pairs and constraints that the frame asks for.
 * It does nothing if there are none, or no optimum even with them. */
odds_status estimate_bend(Job *job, Estimate *estimate);

static inline bool estimate_is_done(const Estimate *estimate) {
    return estimate->solution.ending == SOLVED || estimate->spec->solver == SOLVER_GD;
}

static inline bool estimate_has_intervals(const Estimate *estimate) {
    bool reached = estimate->problem.wants_hessian
                       ? estimate->solution.curvature || estimate->pooled
                       : estimate->solution.ending == SOLVED;
    return estimate->wants_intervals && reached;
}

/* For one that is not: what to try, as words for ADVICE; and a fold's notice. */
const char *estimate_remedy(const Estimate *estimate);
odds_status estimate_notice_unfinished(Job *job, const Estimate *estimate);

/* As the backend's `score`. */
odds_status estimate_score_fold(Job *job, Backend *backend, const Estimate *estimate, Loss *loss);

/* A C at which the penalised terms are all 0, or next to it. */
odds_status estimate_strongest_c(Job *job, Estimate *estimate, double *c);

/* The penalty on θⱼ is that on θⱼ times this. */
static inline double penalty_scale(const Estimate *estimate, int32_t term) {
    return estimate->frame->scaled ? 1 : 1 / estimate->terms->unit[term];
}

static inline Start start_from(const Estimate *estimate) {
    return (Start){estimate->encoding, estimate->coefficients};
}

static inline bool has_no_optimum(const Estimate *estimate) {
    return estimate->solution.ending == SEPARATED || estimate->solution.ending == UNDECIDED;
}

static inline int32_t term_of_parameter(const Estimate *estimate, int32_t parameter) {
    return parameter / estimate->frame->family->scores;
}

#endif
