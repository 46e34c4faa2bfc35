/* The Hessian as coordinate descent wants it: both triangles, with the intercept eliminated. Row 0
 * then holds Σ hᵢ, and each term's mean under those weights, less its centre. */
#ifndef ODDS_SOLVE_GRAM_H
#define ODDS_SOLVE_GRAM_H

#include "solve/solver.h"

/* Puts the Hessian that the last pass took into that form. */
void gram_eliminate_intercept(Curvature *curvature);

static inline double gram_mean(const Curvature *curvature, int k) {
    if (curvature->held[0]) return 0;
    return curvature->centre[curvature->terms[k]] + curvature->matrix.cells[k];
}

/* Corrects it by how the gradient changed between two points that differ in its terms alone. */
odds_status gram_learn_step(Job *job, Curvature *curvature, const Point *before, const Point *now);

#endif
