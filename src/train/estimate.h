/* One fit to some of a model frame's rows, with an encoding learnt from those rows alone. */
#ifndef ODDS_TRAIN_ESTIMATE_H
#define ODDS_TRAIN_ESTIMATE_H

#include "family/family.h"
#include "solve/solve.h"
#include "train/frame.h"

/* Coefficients to start from. A NULL `encoding` is none. */
typedef struct {
    const Encoding *encoding;
    const double *coefficients;
} Start;

/* It lives in job->scratch, and must not move. */
typedef struct {
    const ModelFrame *frame;
    Encoding encoding;
    Design design;
    Rows *rows;

    /* By term. */
    bool *exempt; /* from the penalty */
    bool *held;   /* at 0 */
    bool *listed; /* false for a held term that is exempt */
    bool *aliased;
    double *ridge, *lasso;

    Penalty penalty;
    double c;
    Problem problem;
    Solver *solver;
    Solution solution;
    double *coefficients; /* in the user's units */
} Estimate;

/* NULL `weights` are all 1. `is_final` refuses what a fold has to put up with. */
odds_status estimate_prepare(Job *job, const ModelFrame *frame, const double *weights,
                             bool is_final, Estimate *estimate);

/* Its second half, for an estimate that has its model frame, penalty, encoding and design. */
odds_status estimate_pose(Job *job, bool is_final, Estimate *estimate);

/* Called again with another C, it goes on from its last solution. */
odds_status estimate_solve(Job *job, Estimate *estimate, double c, Start start);

/* The same, but separated rows get Firth's fit, or a penalty on every term, and a notice. */
odds_status estimate_solve_fold(Job *job, Estimate *estimate, double c, Start start);

/* z for every row of the table, those of weight 0 too. */
odds_status estimate_scores(Job *job, Estimate *estimate, double *z);

/* A C at which the penalised terms are all 0, or next to it. */
odds_status estimate_strongest_c(Job *job, Estimate *estimate, double *c);

/* The penalty on θⱼ is that on θⱼ times this. */
static inline double penalty_scale(const Estimate *estimate, int32_t term) {
    return estimate->frame->scaled ? 1 : 1 / estimate->design.terms.unit[term];
}

static inline Start start_from(const Estimate *estimate) {
    return (Start){&estimate->encoding, estimate->coefficients};
}

static inline bool has_no_optimum(const Estimate *estimate) {
    return estimate->solution.ending == SEPARATED || estimate->solution.ending == UNDECIDED;
}

/* The share of the penalty that is L1. */
double l1_ratio_of(const Options *options);

#endif
