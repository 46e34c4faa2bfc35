/* The state that the methods of this folder share, and the moves that they have in common. */
#ifndef ODDS_SOLVE_SOLVER_H
#define ODDS_SOLVE_SOLVER_H

#include "solve/secants.h"
#include "solve/solve.h"

typedef struct {
    double *theta;
    double loss, *loss_gradient, curvature;
    double firth;                /* -½·log det H, whose gradient is in loss_gradient */
    double objective, *gradient; /* the gradient leaves the lasso out, and is 0 where held */
} Point;

enum { WINDOW = 3 }; /* steps, over which progress is judged */

/* A lasso that takes more steps is a hard one, and takes more care if it has few enough terms. */
enum { USUAL_LASSO_STEPS = 15, MOST_THOROUGH_TERMS = 500 };

/* What steers the lasso: the Gram matrix of a working set, its columns, or a diagonal. */
typedef enum { BY_GRAM, BY_COLUMNS, BY_ORTHANTS } LassoModel;

typedef struct RowSpace RowSpace;

struct Solver {
    Job *job;
    Problem problem;
    int32_t size;   /* of θ */
    bool warm;      /* here.theta is a start */
    bool evaluated; /* and the rest of `here` belongs to it */
    Point here, trial;
    double *step, *work, *answer;

    double tol;
    bool precise; /* passes are so cheap that it goes on to full precision */
    double decrement, last_decrement;
    double partial_decrement; /* the decrement by a partial Hessian alone, once it is small */
    double best_length;       /* of the last step, in hindsight */
    double taken_length;
    double falls[2 * WINDOW]; /* of the objective in the last steps, the newest first */

    Curvature curvature;
    bool has_curvature;
    bool cheap;          /* a Hessian of every row costs next to nothing */
    bool exact_only;     /* every pass takes the exact Hessian */
    double drift;        /* root mean square change of the scores since the last Hessian */
    int reuses;          /* steps since then; one that was cut short counts for more */
    double hessian_cost; /* in passes */
    int64_t widened_at;  /* the step at which the block last grew */
    int64_t light_steps; /* taken on a partial one */
    Secants secants;

    Preconditioner *preconditioner;
    bool preconditions; /* a pass "with its Hessian" renews the rows' preconditioner instead */
    bool rough;         /* passes need only steer */
    int misled;         /* steps that failed where rough objectives could not be told apart */

    const Columns *columns; /* the rows', once a method has asked for them */
    RowSpace *row_space;
    bool rows_failed; /* to give the optimum */

    LassoModel model;
    double *heavier;        /* a penalty on the way to the problem's */
    double *row_curvatures; /* of the last pass, if the model may be BY_COLUMNS */
    double step_cycles;     /* that the last step took to find */
    double sweep_cycles;    /* and all of them */
    bool needs_solves;      /* sweeps alone have proved slow */
    double reach;           /* how far one term may move its rows' scores in a step */
    double furthest;        /* and how far one did */

    Curvature information; /* Firth's */
    Matrix spare;

    Solution solution;
    double *trace;
};

/* ---- search.c ---- */

/* One pass at point->theta, which may take the Hessian too. */
odds_status point_evaluate(Solver *solver, Point *point, bool with_hessian);

/* Sets the objective and its gradient from the loss's. */
void point_penalise(const Solver *solver, Point *point);

/* Moves `here` along `step`, leaving the old point in `trial`. *moved is false when no length
 * lowers the objective. */
odds_status line_search(Solver *solver, bool with_hessian, bool *moved);

/* The objective over a usual one, at which the tolerance is meant. */
double objective_size(const Solver *solver);

/* What the objective will yet fall by, as a geometric series; NaN before there are steps enough. */
double falls_to_come(const Solver *solver);

/* And about how many steps it will take to fall to the tolerance; 0 before then. */
double steps_to_come(const Solver *solver);

/* The decrement is small enough, or shrinks so fast that one more step makes it so. */
bool is_near(const Solver *solver);

/* How `step` changes the margins. Where a bound shows that none rises by ½, it makes no pass. */
odds_status step_margins(Solver *solver, Margins *margins);

/* Fills the solution. One that is SOLVED takes `step` first, which needs no pass. */
odds_status conclude(Solver *solver, Ending ending);

/* ---- effort.c ---- */

/* Rough processor cycles: of a pass, and of a Cholesky factor. */
double effort_of_pass(const Solver *solver);
double effort_of_factor(double size);

/* Of a step of the lasso that takes a Gram matrix of its working set, and factors it. */
double effort_of_solved_step(const Solver *solver);

/* Chooses the first block, and plans for it. */
odds_status effort_start(Solver *solver);

/* Whether to solve the problem in the space of the rows: `at_once`, or now that steps are slow. */
bool effort_wants_rows(const Solver *solver, bool at_once);

/* Chooses how many rows, and what precision, Hessians of the present block get at first. */
void effort_plan(Solver *solver);

/* Whether the next pass should take a new Hessian. It may raise the effort, as effort_raise. */
odds_status effort_wants_hessian(Solver *solver, bool *wanted);

/* Of a Hessian of every free parameter, in passes; infinite if there is no room for one. */
double effort_price_of_whole(const Solver *solver);

/* Makes the next Hessian a better one. *raised is false if it is as good as it can be. */
odds_status effort_raise(Solver *solver, bool *raised);
void effort_make_exact(Solver *solver);

/* ---- the methods ---- */

odds_status newton_run(Solver *solver);

/* Evaluates `here` with its Hessian, and factors that. */
odds_status newton_measure(Solver *solver);

/* Sets `step` and `decrement` from the factored curvature and the secants. */
void newton_direction(Solver *solver);

/* A step on a partial Hessian, or on a dear one that is reused, is like an inner step of another
 * solver, and counts for a tenth. */
bool is_out_of_steps(const Solver *solver);

/* Adds the last step to the secants. */
odds_status remember_step(Solver *solver);

odds_status preconditioned_run(Solver *solver);
odds_status lasso_run(Solver *solver);

/* Moves `here` to the optimum, or near it, without evaluating it. */
odds_status row_space_solve(Solver *solver);

/* Sets `columns`. */
odds_status solver_open_columns(Solver *solver);

/* As newton_direction, on the working set. *finished is false if it only went some of the way. */
odds_status lasso_direction(Solver *solver, bool *finished);

/* The slope of the whole objective, in the direction in which it falls; or 0. */
static inline double lasso_slope(double gradient, double theta, double lasso) {
    if (theta > 0 || (theta == 0 && gradient < -lasso)) return gradient + lasso;
    if (theta < 0 || gradient > lasso) return gradient - lasso;
    return 0;
}

/* As newton_direction, for a solver that goes BY_ORTHANTS. */
odds_status orthant_direction(Solver *solver);

/* Adds Firth's penalty to a point whose loss is known. */
odds_status firth_add(Solver *solver, Point *point);

#endif
