/* The inner folds' fits, as they go together from one C to another. */
#ifndef ODDS_VALIDATE_WALK_H
#define ODDS_VALIDATE_WALK_H

#include "validate/validate.h"

typedef struct Walker Walker;

/* It lives in job->scratch. */
typedef struct {
    Backend *backend;
    Walker *walkers;
    int32_t count;
    int32_t scouts;     /* the first few, whose unseen rows are enough to show a fall in the loss */
    double strongest_c; /* at which every penalised term is 0, or next to it */
    double light_c;     /* past which no term's penalty is over 1 */
    const Rows *rows;   /* of the first */
} Walk;

/* What some of the folds make of one C. Losses are for a unit of weight. */
typedef struct {
    PathPoint point;
    double scouts_loss;
    double training_loss;
    const Estimate *unfinished; /* NULL if all converged */
} Visit;

odds_status walk_open(Job *job, const Learner *learner, Folds *folds, Walk *walk);

/* Takes the first `count` folds to `c`. */
odds_status walk_to(Job *job, Walk *walk, double c, int32_t count, Visit *visit);

#endif
