/* These fits only rank values of C, so they stop early. Each keeps its Hessian, and a C whose
 * optimum is one short Newton step away costs no pass over the training rows. */
#include "validate/walk.h"

#include <math.h>

static const double SCORE_TOL = 0.02;
static const double UNMOVED = 1e-8;       /* of the training loss, relative */
static const double LOSS_TO_SCOUT = 1000; /* the null model's, over the scouts' unseen rows */

struct Walker {
    Estimate estimate;
    Loss unseen;          /* with any class weights, which would else count as the model's fault */
    double training_loss; /* when that was scored */
};

odds_status walk_open(Job *job, const Learner *learner, Folds *folds, Walk *walk) {
    *walk = (Walk){learner->backend, NEW(&job->scratch, Walker, folds->count), folds->count,
                   .strongest_c = INFINITY, .light_c = 1};
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t fold = 0; fold < folds->count; fold++) {
        Estimate *estimate = &walk->walkers[fold].estimate;
        TRY(estimate_prepare(job, learner->backend, learner->spec, (Subset){folds, fold},
                             estimate));
        estimate->problem.hurried = estimate->problem.reruns = true;
        estimate->problem.score_tol = SCORE_TOL;
        for (int32_t j = 1; j < estimate->encoding->terms; j++)
            walk->light_c = fmax(walk->light_c, pow(penalty_scale(estimate, j), 2));
    }
    const Rows *rows = walk->rows = walk->walkers->estimate.rows;
    double each = rows->fit_null(rows, NULL) * fmin((double)rows->count / rows->weight, 1) /
                  (folds->count - 1);
    /* Of any two, one trains on a given far-out row. */
    walk->scouts = (int32_t)fmin(fmax(ceil(LOSS_TO_SCOUT / each), 2), folds->count);
    for (int32_t fold = 0; fold < walk->scouts; fold++) {
        double c;
        TRY(estimate_strongest_c(job, &walk->walkers[fold].estimate, &c));
        walk->strongest_c = fmin(walk->strongest_c, c);
    }
    return ODDS_OK;
}

static odds_status move(Job *job, Walk *walk, Walker *walker, double c) {
    Estimate *estimate = &walker->estimate;
    if (estimate->solver && estimate->c == c) return ODDS_OK;
    bool follows = !estimate->solver && walker > walk->walkers;
    TRY(estimate_solve_fold(job, estimate, c,
                            follows ? start_from(&walk->walkers->estimate) : (Start){0}, false));
    double loss = estimate->solution.loss;
    if (fabs(loss - walker->training_loss) < UNMOVED * loss) return ODDS_OK;
    walker->training_loss = loss;
    walker->unseen = (Loss){0};
    return estimate_score_fold(job, walk->backend, estimate, &walker->unseen);
}

odds_status walk_to(Job *job, Walk *walk, double c, int32_t count, Visit *visit) {
    *visit = (Visit){.point.c = c};
    Loss unseen = {0}, training = {0};
    for (int32_t fold = 0; fold < count; fold++) {
        Walker *walker = &walk->walkers[fold];
        TRY(move(job, walk, walker, c));
        if (!estimate_is_done(&walker->estimate)) visit->unfinished = &walker->estimate;
        unseen.sum += walker->unseen.sum;
        unseen.weight += walker->unseen.weight;
        training.sum += walker->training_loss;
        training.weight += walker->estimate.rows->weight;
        if (fold < walk->scouts) visit->scouts_loss = unseen.sum / unseen.weight;
    }
    double mean = visit->point.log_loss = unseen.sum / unseen.weight, squares = 0;
    for (const Walker *w = walk->walkers; w < walk->walkers + count; w++)
        if (w->unseen.weight > 0)
            squares += w->unseen.weight * pow(w->unseen.sum / w->unseen.weight - mean, 2);
    visit->point.std_error = sqrt(squares / unseen.weight / (walk->count - 1));
    visit->training_loss = training.sum / training.weight;
    return ODDS_OK;
}
