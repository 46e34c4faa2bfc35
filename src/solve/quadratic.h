/* The step d of proximal Newton: minimises  ½·dᵀ(H + ridge)·d + slope·d + Σ lassoₖ·|startₖ + dₖ|.
 * H has the intercept eliminated, and is given as a Gram matrix or by its columns. */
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
    double *start, *slope, *ridge, *lasso;
    double *diagonal; /* of H */
    double *value;    /* start + d */

    const Matrix *gram; /* both triangles; or NULL, and: */
    const WeightedColumn *columns;
    int64_t rows;
    double total; /* Σ h */

    double budget;     /* the cycles that the rest of a step costs */
    double negligible; /* a gain */

    double cycles; /* what it took */
    bool finished;
    bool singular; /* its support's Hessian is, or nearly */
} Quadratic;

odds_status quadratic_minimise(Job *job, Quadratic *quadratic);

/* For support.c: sets a variable, and keeps `image` equal to H·d. */
void quadratic_move(const Quadratic *quadratic, double *image, int k, double value);

/* Of a Gram matrix: goes toward the minimum at which no variable has changed its sign. */
odds_status solve_on_support(Job *job, Quadratic *quadratic, double *image);

static inline bool in_support(const Quadratic *quadratic, int k) {
    return quadratic->value[k] != 0 || quadratic->lasso[k] == 0;
}

#endif
