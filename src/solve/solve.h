/* Minimises  loss(θ) + Σ ridgeⱼ·θⱼ²/2 + Σ lassoⱼ·|θⱼ|,  or Firth's  loss(θ) - ½·log det H(θ). */
#ifndef ODDS_SOLVE_SOLVE_H
#define ODDS_SOLVE_SOLVE_H

#include "solve/curvature.h"

/* The most free terms for which a whole Hessian is formed: by choice, once steps without it have
 * proved slow, and out of need. */
enum { MOST_DENSE_TERMS = 2001, MOST_STEERING_TERMS = 4001, MOST_UNPENALISED_TERMS = 5001 };

/* Arrays are by parameter. The penalties may change between runs of one solver. */
typedef struct {
    Rows *rows;
    const bool *held;    /* these keep their starting values */
    const double *ridge; /* 0 for the intercept */
    const double *lasso; /* NULL for none */
    const bool *firth;   /* NULL for none; else true for the terms that H leaves out */

    const double *constraint; /* a, to keep a·θ at its starting value; or NULL */
    bool may_separate;        /* test that an optimum exists */
    bool wants_hessian;       /* finish on the exact Hessian, and keep it */
    bool hurried;             /* stop at `tol`, even where going on is cheap */
    bool reruns;              /* with other penalties, for which a Hessian may be kept */
    double tol;
    double score_tol; /* or stop once a step changes the scores this little, in root mean square */
    int64_t max_iter;
    const Curvature *steering; /* a factored Hessian from nearby, of the same terms; or NULL */
} Problem;

typedef enum { SOLVED, UNFINISHED, SEPARATED, UNDECIDED } Ending;

typedef struct {
    Ending ending;
    const char *method;
    const double *theta;
    double objective, loss;
    double multiplier; /* the objective's slope in a·θ */
    int64_t iterations;
    const double *trace; /* the objective before each iteration, and after the last */
    int64_t trace_count;

    const double *direction;    /* in which the loss falls for ever, when there is no optimum */
    const Curvature *curvature; /* exact and factored, if the problem wants it */
} Solution;

typedef struct Solver Solver;

/* The solver and its solutions live in job->scratch, and it keeps `problem`. A NULL `start` lets it
 * find one, with held terms at 0. */
odds_status solver_open(Job *job, const Problem *problem, const double *start, Solver **opened);

/* A later run goes on from where the last one stopped, and overwrites its solution. */
odds_status solver_run(Solver *solver, Solution *solution);

/* Opens a solver and runs it once. */
odds_status solve(Job *job, const Problem *problem, const double *start, Solution *solution);

/* Holds each term of `candidates` that earlier ones determine. */
odds_status hold_aliased_terms(Job *job, Rows *rows, const bool *candidates, bool *held);

/* Plain gradient steps from zero on the objective over the weight, in the variables
 * (xⱼ - centreⱼ)·scaleⱼ. */
typedef struct {
    const double *centre, *scale;
    double rate;
    int64_t steps;
} Descent;

odds_status descend(Job *job, const Problem *problem, const Descent *descent, Solution *solution);

#endif
