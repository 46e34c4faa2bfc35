/* What the files of this folder share while a fit is under way. */
#ifndef ODDS_ADDITIVE_STATE_H
#define ODDS_ADDITIVE_STATE_H

#include "additive/additive.h"
#include "additive/evidence.h"
#include "design/tile.h"

enum {
    MOST_PAIRED_COLUMNS = 100,
    MOST_SURFACES = 100,
    MOST_PAIRS_TAKEN = 2 * MOST_SURFACES,
    MOST_SURFACE_VALUES = 30000,
    MOST_DETAILS = 16,
    MOST_BEND_VALUES = 1800,    /* of all bends together, since they are in the core */
    MOST_MONOTONE_VALUES = 1000 /* likewise, of the surfaces that are constrained */
};

/* A log Bayes factor under this speaks against a component. */
static const double AGAINST = -1;

/* The axes of a number, each with all the knots of the coarser ones: four for surfaces, one for its
 * bend and one for its detail. */
enum { SURFACE_RESOLUTIONS = 4, BEND_AXIS = SURFACE_RESOLUTIONS, FINEST_AXIS, AXES };

typedef struct {
    Bending bending;
    const Effect *effect; /* its first in the plain encoding; NULL for the offset */
    Axis *axes[AXES];     /* NULL if it can have no grid; alike ones are one */
    int tries[2];         /* how often its bend, and its detail, were taken in */
    double design_effect; /* less 1: that of groups on what is learnt along it */
} Feature;

/* Those of a kind draw their variances toward each other's. A column's shape is the sum of its
 * line, a smooth bend, and any detail, which is rough and finer. */
typedef enum { LINE, INDICATORS, BEND, DETAIL, SURFACE, KINDS } Kind;

/* Parameters that share a variance: a plain effect's terms, or a grid's values. */
typedef struct {
    Kind kind;
    int32_t input; /* of a plain effect */
    int32_t first, size;
    double variance;
    double freedom, square; /* its effective degrees of freedom; βᵀ·prior·β over the dispersion */
    double support;         /* the log of its Bayes factor */

    Grid grid;
    int resolution;
    bool in_core;
    Band prior, hessian, factor; /* the last two outside the core */
    double prior_log_determinant;
} Component;

/* The parameters whose whole Hessian is kept. It steers, and gives the variances. */
typedef struct {
    Arena arena;
    int32_t *terms, term_count; /* the plain ones that may be in it */
    int32_t *positions;         /* by parameter; NONE outside */
    Matrix gram, factor, inverse;
    double *pivots, *work;
    bool current; /* the parameters are still those of `gram` */
    double drift; /* of the scores since then */
} Core;

/* Moves of the parameters that change no score: those of parameter j lie from starts[j] on. */
typedef struct {
    Arena arena;
    int32_t *starts, *moves;
    double *weights, *work;
    Matrix factor;
} Overlap;

/* Row c is Σ weights[k]·β[parameters[k]] ≥ 0, for k from starts[c] up to starts[c + 1]. */
typedef struct {
    int32_t count;
    int32_t *starts, *parameters, *inputs;
    double *weights;
    double *slacks, *multipliers, *changes; /* the last is the step's to each slack */
    double barrier;                         /* the objective has -barrier·Σ log slack */
} Constraints;

static inline double constraint_value(const Constraints *constraints, int32_t c, const double *x) {
    double sum = 0;
    for (int32_t k = constraints->starts[c]; k < constraints->starts[c + 1]; k++)
        sum += constraints->weights[k] * x[constraints->parameters[k]];
    return sum;
}

typedef struct {
    Job *job;
    Arena arena; /* of all that lasts until the fit ends */
    const AdditiveProblem *problem;
    const Design *design;
    Feature *features;
    double dispersion, events; /* the latter of the rarer class */

    /* The parameters are the plain terms, the grids' values, and then the constraints' own. */
    int32_t plain, size, room;
    bool *held;
    double *unit_ridge, *ridge, *diagonal; /* by plain term; the last is the Hessian's */
    double *beta, *gradient, *step, *work[4];

    Component *components; /* the plain ones first */
    int32_t plain_components, component_count;
    double pooled[KINDS];
    int32_t taken_pairs[MOST_PAIRS_TAKEN][2], pairs_taken; /* some have since been dropped */
    Evidence *evidence;                                    /* by worker */

    double *z, *residual, *curvature, *change; /* by row; the last is the step's to z */
    double loss, total_curvature, decrement, tol;
    Core core;
    Overlap overlap;
    Constraints constraints;
    int64_t passes, iterations;
} Additive;

// NOLINTBEGIN(bugprone-macro-parentheses): `component` is a name being declared
#define FOR_GRIDS(component, additive)                                                             \
    for (Component *component = (additive)->components + (additive)->plain_components;             \
         (component) < (additive)->components + (additive)->component_count; (component)++)
// NOLINTEND(bugprone-macro-parentheses)

/* ---- features.c ---- */

odds_status features_open(Additive *additive);

/* ---- dispersion.c ---- */

double dispersion_of_classes(const Design *design);

/* From the residuals of the last pass_measure. */
odds_status dispersion_measure(Additive *additive, bool first);

double dispersion_of_input(const Additive *additive, int32_t input);
double dispersion_of_grid(const Additive *additive, Grid grid);

/* ---- components.c ---- */

odds_status components_open(Additive *additive);

/* For grid_prior: a bend is nearly a random walk, and a detail nearly white noise. */
double prior_range(Kind kind);

/* With `values`, or zeros if that is NULL. */
odds_status component_add(Additive *additive, Kind kind, Grid grid, int resolution, double variance,
                          const double *values);
void component_remove(Additive *additive, Component *component);

/* The first grid of this kind that reads an input, or NULL. */
Component *component_of(const Additive *additive, Kind kind, int32_t input);

static inline bool grid_is_monotone(const Additive *additive, Grid grid) {
    return additive->features[grid.inner->input].bending.direction ||
           (grid.outer && additive->features[grid.outer->input].bending.direction);
}

/* y += the penalty's Hessian times x. */
void penalty_multiply(const Additive *additive, const double *x, double *y);

/* ---- passes.c ---- */

/* Sets the rows' arrays, the loss, its gradient, and the Hessians outside the core. */
odds_status pass_measure(Additive *additive);

/* y = the loss's Hessian times x. */
odds_status pass_multiply(Additive *additive, const double *x, double *y);

/* The loss after a step of this length. The first call for a step sets `change`. */
odds_status pass_try(Additive *additive, double length, bool first, double *loss);

/* Sets the gradient and the Hessian of a grid, from these arrays by row. Any thread may call it. */
void pass_grid(const Additive *additive, Grid grid, const double *residual, const double *curvature,
               Evidence *room, double *gradient, Band hessian);

/* ---- core.c ---- */

/* Chooses its plain terms: `all` that are free, or else those that matter most. */
odds_status core_choose(Additive *additive, bool all);

/* Takes the loss's Hessian, from about so many rows. */
odds_status core_measure(Additive *additive, double rows);

/* Factors the objective's Hessian: the core's, and each other grid's own. */
odds_status core_factor(Additive *additive);
odds_status core_invert(Additive *additive);

/* Replaces a gradient by the step that those factors give. */
void core_steer(const Additive *additive, double *vector);

/* ---- overlap.c ---- */

/* Once the grids have changed; once the penalties have; and adds its part to a step. */
odds_status overlap_list(Additive *additive);
odds_status overlap_factor(Additive *additive);
void overlap_steer(const Additive *additive, const double *gradient, double *step);

/* ---- newton.c ---- */

/* One step. `forcing` is the share of the decrement that it may leave unsolved. */
static const double FINE_STEP = 1e-4;
odds_status newton_step(Additive *additive, double forcing);

/* Steps to the optimum. */
odds_status newton_finish(Additive *additive, Ending *ending);

/* ---- variances.c ---- */

/* One update of each, after a step. *moved is how far the degrees of freedom would shift. */
odds_status variances_update(Additive *additive, double *moved);

/* Drops the grids that the rows speak against; and if `plain`, such plain effects too. */
void variances_prune(Additive *additive, bool plain);

/* ---- search.c, pairs.c ---- */

/* Each adds what the residuals speak for, and counts it in *added. */
odds_status search_bends(Additive *additive, int *added);
odds_status search_details(Additive *additive, int *added);
odds_status search_pairs(Additive *additive, int *added);

/* Where some columns bend, others likely do: adds each bend that the rows do not speak against. */
odds_status presume_bends(Additive *additive, int *added);

/* ---- refine.c ---- */

/* Moves each surface to a finer grid if the rows speak for that. */
odds_status refine_surfaces(Additive *additive, int *refined);

/* Lets each steep surface, and each bend with a step, change most where it does so already. */
odds_status sharpen_grids(Additive *additive, int *sharpened);

/* ---- monotone.c ---- */

/* Moves an optimum to the constrained one, and marks the inputs whose constraints bind. */
odds_status monotone_finish(Additive *additive, bool *bound, Ending *ending);

/* ---- assemble.c, errors.c ---- */

odds_status assemble_fit(Additive *additive, AdditiveFit *fit);
odds_status assemble_errors(Additive *additive, AdditiveFit *fit);

#endif
