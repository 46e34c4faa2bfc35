/* The step of proximal Newton: minimises ½·dᵀ(G + ridge)·d + slope·d + Σ lassoⱼ·|startⱼ + dⱼ|. */
#ifndef ODDS_SOLVE_QUADRATIC_H
#define ODDS_SOLVE_QUADRATIC_H

#include "base/job.h"
#include "base/matrix.h"

typedef struct {
    const Matrix *gram; /* both triangles */
    int first;          /* earlier variables take no part */
    const double *ridge, *lasso;
    double *value; /* the start, and then start + d */
    double *slope; /* of the smooth part, kept up to date */
} Quadratic;

/* Stops when a sweep gains under `negligible`, or next to nothing of what has been gained.
 * *finished is false if it gave up first. */
odds_status quadratic_minimise(Job *job, const Quadratic *quadratic, double negligible,
                               bool *finished);

#endif
