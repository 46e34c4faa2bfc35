/* Grids that the model lacks, and whether to take them in. */
#ifndef ODDS_ADDITIVE_SEARCH_H
#define ODDS_ADDITIVE_SEARCH_H

#include "additive/state.h"

typedef struct {
    Kind kind;
    int32_t inputs[2]; /* a curve's are the same */
    int resolution;
    Verdict verdict;
    bool presumed; /* it is judged at the variance that it comes with, not at its best */
} Candidate;

/* A newcomer is judged by a quadratic, which a larger variance would take too far. */
static const double MOST_FIRST_VARIANCE = 4;

Grid candidate_grid(const Additive *additive, const Candidate *candidate);

/* At `values`, which the scores hold already, unless that is NULL. Any thread may call it. */
Verdict candidate_judge(const Additive *additive, Evidence *evidence, const Candidate *candidate,
                        const double *values);

/* Whether the model has room for a grid, in place of so many values. */
bool has_room(const Additive *additive, Kind kind, Grid grid, int32_t freed);

/* refine.c: moves a surface to the next resolution, if that is finer and allowed; and whether the
 * rows then prefer it. */
bool candidate_refine(const Additive *additive, Candidate *candidate);
bool prefers_finer(Verdict finer, Verdict coarser);

/* Sets each one's verdict and a surface's resolution, and sorts them with the best first. */
odds_status candidates_judge(Additive *additive, Candidate *candidates, int64_t count);
void candidates_sort(Candidate *candidates, int64_t count);

/* Takes it in if its log Bayes factor is still over `least`, now that others have been. */
odds_status candidate_admit(Additive *additive, Candidate *candidate, double least, bool *admitted);

/* Gives an input its bend, whatever the rows say, if it can have one. */
odds_status require_bend(Additive *additive, int32_t input);

#endif
