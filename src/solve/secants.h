/* L-BFGS: the last few steps, and how the gradient changed over each, correct a Hessian that is
 * old, sampled or partial (Nocedal, 1980). */
#ifndef ODDS_SOLVE_SECANTS_H
#define ODDS_SOLVE_SECANTS_H

#include "base/arena.h"

enum { MOST_SECANTS = 12 };

/* Starts zeroed but for `terms`. The newest is first. */
typedef struct {
    int32_t terms;
    int count;
    double *step[MOST_SECANTS], *change[MOST_SECANTS];
    double product[MOST_SECANTS], share[MOST_SECANTS];
} Secants;

/* Puts a pair first for the caller to fill, in place of the oldest once there are `most`. False
 * when out of memory. */
bool secants_make_room(Arena *arena, Secants *secants, int most);

/* Keeps that pair if it shows positive curvature, and otherwise forgets them all. */
void secants_accept(Secants *secants);

/* The two-loop recursion: unwind a gradient, apply the first guess of H⁻¹, and rewind. */
void secants_unwind(Secants *secants, double *vector);
void secants_rewind(const Secants *secants, double *vector);

#endif
