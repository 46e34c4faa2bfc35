/* How much the rows speak for one grid, while all else stays: the log of its Bayes factor, by
 * Laplace's approximation. What the model can already fit does not count: a curve's straight line,
 * and a surface's curve along either axis, are integrated out. Any thread may ask. */
#ifndef ODDS_ADDITIVE_EVIDENCE_H
#define ODDS_ADDITIVE_EVIDENCE_H

#include "additive/grid.h"

enum { MOST_GRID_VALUES = 1200, MOST_LEVELS_IN_PAIRS = 64, MOST_SURFACE_KNOTS = 33 };

/* The loss, as a quadratic in the grid's values v: ½·vᵀ·hessian·v - vᵀ·pull. */
typedef struct {
    Grid grid;
    Band hessian, prior;
    double *pull;
    double *moments, *stencils; /* room for the sums of a grid */
    double dispersion;          /* of the rows, over that of counts; the caller's to set */

    double prior_log_determinant, weight, without;
    int margins;
    Band factor, corner, known_corner;
    double *known, *solved;
} Evidence;

/* With room for any grid. */
Evidence evidence_new(Arena *arena);

/* Clears the sums. The caller then fills `hessian` and `pull`, and closes. */
void evidence_open(Evidence *evidence, Grid grid, double range);

/* The sums were taken at `values`, or at zeros if that is NULL, and `pull` held the gradient. */
void evidence_close(Evidence *evidence, const double *values);

typedef struct {
    double variance;
    double fit, complexity; /* the log Bayes factor is half their difference */
} Verdict;

static inline double log_bayes_factor(Verdict verdict) {
    return (verdict.fit - verdict.complexity) / 2;
}

Verdict evidence_at(Evidence *evidence, double variance);

/* The best, to a factor of about 2, of the variances up to `most`. A `start` of 0 is no guess. */
Verdict evidence_best(Evidence *evidence, double start, double most);

/* The mode at a variance, with what the model could already fit. */
void evidence_mode(Evidence *evidence, double variance, double *values);

/* The margins that come nearest to a surface's values, where `squares` weighs the distance. */
void evidence_margins(Evidence *evidence, Grid grid, Band squares, const double *values,
                      double *margins);

#endif
