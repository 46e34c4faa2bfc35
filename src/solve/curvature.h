/* What steers a step: the Hessian of some terms, and the diagonal of the others. */
#ifndef ODDS_SOLVE_CURVATURE_H
#define ODDS_SOLVE_CURVATURE_H

#include "base/rows.h"

typedef struct {
    double taken, gain, along;
} GroupFactor;

typedef struct {
    const bool *held;
    int32_t free_count;

    Block block;
    int32_t *terms;               /* the block's */
    double *centre, *next_centre; /* by term; 0 when the intercept is held */
    Matrix matrix;                /* the loss's Hessian, and then the factor of the objective's */
    int room;                     /* the largest block that its memory holds; 0 if it is lent */
    bool keeps_unfactored;
    Matrix unfactored;
    double *pivots, smallest_pivot, *work;

    double total;          /* Σ hᵢ */
    double *mean, *spread; /* outside the block: the centre, and then the diagonal's inverse */
    const double *ridge;
    const TermGroup *groups;
    int32_t group_count;
    double *lift;         /* by term; see factor_group */
    GroupFactor *factors; /* by group */

    double sample_rows; /* for the next Hessian; 0 takes every row */
    bool single;        /* single precision has been enough so far */
    double importance;
    bool exact; /* the last one was of every free term and row, in double precision */
} Curvature;

/* For a block of up to `capacity` terms, which starts with the first of the free ones. */
odds_status curvature_open(Job *job, const Rows *rows, const bool *held, int capacity,
                           Curvature *curvature);

/* Makes the block the intercept and the free terms of highest priority, `count` in all, or fewer if
 * the others' priority is 0. */
odds_status curvature_choose(Job *job, Curvature *curvature, int32_t terms, const double *priority,
                             int count);

/* Gives the matrix room for the block, in job->scratch. Measuring does so too. */
odds_status curvature_reserve(Job *job, Curvature *curvature);

/* Starts from the factor of another's whole Hessian, which it only reads. */
void curvature_borrow(Curvature *curvature, const Curvature *from, int32_t terms);

/* Makes the pass that `sums` asks for, and takes the Hessian in it. */
odds_status curvature_measure(Job *job, Curvature *curvature, Rows *rows, Sums *sums);

/* Adds the ridge, which may be NULL, and factors. See cholesky_factor for `floor`. */
odds_status curvature_factor(Job *job, Curvature *curvature, const Rows *rows, const double *ridge,
                             double floor);

/* Undoes that, for another ridge. False if the Hessian was not kept. */
bool curvature_unfactor(Curvature *curvature);

/* Replaces a gradient by H⁻¹ times it, with 0 for the held terms. */
void curvature_solve(const Curvature *curvature, int32_t terms, double *vector);

static inline bool curvature_is_whole(const Curvature *curvature) {
    return curvature->block.count == curvature->free_count;
}

#endif
