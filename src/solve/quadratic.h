/* The step d of proximal Newton: minimises  ½·dᵀ(H + ridge)·d + slope·d + Σ lassoₖ·|startₖ + dₖ|
 * with each |dₖ| ≤ reachₖ. H has the intercept eliminated, and is given as a Gram matrix, by its
 * columns, or both. */
#ifndef ODDS_SOLVE_QUADRATIC_H
#define ODDS_SOLVE_QUADRATIC_H

#include "base/rows.h"

/* √h times a term's predictor. A dense one is centred; for a sparse one that is left to `mean`. */
typedef struct {
    const int32_t *rows; /* NULL for every row */
    double *values;
    int64_t count;
    double mean;
} WeightedColumn;

typedef struct {
    int first, size; /* earlier variables take no part */
    double *start, *slope, *ridge, *lasso, *reach;
    double *diagonal; /* of H */
    double *value;    /* start + d */

    const Matrix *gram; /* both triangles; sweeps do without it, given: */
    const WeightedColumn *columns;
    int64_t rows;
    double total; /* Σ h */

    double budget;     /* the cycles that the rest of a step costs */
    double least;      /* cycles, before slow progress counts as none */
    double negligible; /* a gain */
    bool thorough;     /* rough steps have proved slow */

    double cycles; /* what it took */
    bool finished;
    bool singular; /* its support's Hessian is, or nearly */
} Quadratic;

odds_status quadratic_minimise(Job *job, Quadratic *quadratic);

/* For support.c, given the step's image: entry k of H·d; and a variable's move to `value`. */
double quadratic_bend(const Quadratic *quadratic, const double *image, int k);
void quadratic_move(const Quadratic *quadratic, double *image, int k, double value);

/* Of a Gram matrix: goes toward the minimum at which no variable has changed its sign. */
odds_status solve_on_support(Job *job, Quadratic *quadratic, double *image);

static inline bool is_at_reach(const Quadratic *quadratic, int k) {
    return !(fabs(quadratic->value[k] - quadratic->start[k]) < 0.999 * quadratic->reach[k]);
}

static inline bool in_support(const Quadratic *quadratic, int k) {
    return (quadratic->value[k] != 0 || quadratic->lasso[k] == 0) && !is_at_reach(quadratic, k);
}

#endif
