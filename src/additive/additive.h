/* An additive model (Hastie and Tibshirani 1986): the plain terms of a design, plus curves and
 * surfaces whose penalties are learnt from the rows, and any monotone constraints. docs/shapes.md
 * gives the method. */
#ifndef ODDS_ADDITIVE_ADDITIVE_H
#define ODDS_ADDITIVE_ADDITIVE_H

#include "design/design.h"
#include "infer/infer.h"
#include "measure/measure.h"

enum { MOST_ADDITIVE_NUMBERS = 2000 };

/* What is asked of one input. */
typedef struct {
    bool shaped, pairable;
    int direction; /* 1 if the score must never fall along it, -1 if never rise, else 0 */
} Bending;

/* Arrays are by term of the plain encoding, and in the units of θ. */
typedef struct {
    const Design *design;
    const Encoding *encoding;
    const Bending *bendings; /* by input */
    const bool *held;
    const double *ridge; /* where it is learnt, a term's is a multiple of this */
    const double *start;
    Groups groups; /* of rows that are alike; or none */
    bool learns_ridge, wants_errors;
    int64_t most_pairs;
    double tol;
    int64_t max_iter;
} AdditiveProblem;

/* It lives in job->scratch. Arrays are by term of its own encoding, which has the plain one's
 * effects in their places, shapes for some of them, and then the surfaces. */
typedef struct {
    Encoding encoding;
    TermStatistics terms;
    double *coefficients; /* in the user's units */
    int32_t *plain_terms; /* NONE for a knot */
    double *strengths;    /* by effect: the deviation of what a shape or surface adds; else NaN */
    bool *bound;          /* by input: its constraint changed the fit */
    bool constrained, smoothed; /* some constraint did; some penalty was learnt */
    double freedom;             /* the effective degrees of freedom */

    Solution solution; /* its θ is that of `terms` */
    int64_t passes;

    /* If errors are wanted: of θ, whose knots it has only up to MOST_COVARIED terms; and of the
     * intercept and the knots. */
    Covariance covariance;
    double *errors;
} AdditiveFit;

odds_status additive_fit(Job *job, const AdditiveProblem *problem, AdditiveFit *fit);

#endif
