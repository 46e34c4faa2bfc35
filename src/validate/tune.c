/* Chooses C by cross-validation: every fold walks the same grid from a strong penalty to a light
 * one, warm-started, until the loss on unseen rows has clearly turned. */
#include <math.h>

#include "base/number.h"
#include "validate/validate.h"

enum { POINTS_PER_DECADE = 6, MOST_POINTS = 150, POINTS_PAST_THE_BEST = 6 };

typedef struct {
    Estimate estimate;
    double loss, weight; /* of its unseen rows: the mean, and their total */
    double training_loss;
} Walker;

typedef struct {
    const Learner *learner;
    Folds *folds;
    Walker *walkers;
} Walk;

/* *moving is false once no fold's fit changes any more. */
static odds_status visit(Job *job, const Walk *walk, double c, PathPoint *point, bool *moving) {
    double total = 0, mean = 0, squares = 0;
    *moving = false;
    for (int32_t fold = 0; fold < walk->folds->count; fold++) {
        Walker *walker = &walk->walkers[fold];
        TRY(estimate_solve_fold(job, &walker->estimate, c, (Start){0}));
        Loss loss = {0}; /* with any class weights, which would else count as the model's fault */
        TRY(estimate_score_fold(job, walk->learner->backend, &walker->estimate, &loss));
        walker->loss = loss.weight > 0 ? loss.sum / loss.weight : 0;
        walker->weight = loss.weight;
        *moving |= fabs(walker->estimate.solution.loss - walker->training_loss) > 1e-3;
        walker->training_loss = walker->estimate.solution.loss;
        total += walker->weight;
        mean += walker->weight * walker->loss;
    }
    mean /= total;
    for (const Walker *w = walk->walkers; w < walk->walkers + walk->folds->count; w++)
        squares += w->weight * (w->loss - mean) * (w->loss - mean);
    *point = (PathPoint){c, mean, sqrt(squares / total / (walk->folds->count - 1))};
    return ODDS_OK;
}

/* *strongest is where the grid starts; past *light, no term's penalty is over 1. */
static odds_status open_walk(Job *job, Walk *walk, double *strongest, double *light) {
    walk->walkers = NEW(&job->scratch, Walker, walk->folds->count);
    CHECK_MEMORY(job, &job->scratch);
    *strongest = INFINITY;
    *light = 1;
    for (int32_t fold = 0; fold < walk->folds->count; fold++) {
        double c;
        Estimate *estimate = &walk->walkers[fold].estimate;
        TRY(estimate_prepare(job, walk->learner->backend, walk->learner->spec,
                             (Subset){walk->folds, fold}, estimate));
        TRY(estimate_strongest_c(job, estimate, &c));
        *strongest = fmin(*strongest, c);
        for (int32_t j = 1; j < estimate->encoding->terms; j++)
            *light = fmax(*light, penalty_scale(estimate, j) * penalty_scale(estimate, j));
    }
    return ODDS_OK;
}

odds_status tune_c(Job *job, const Learner *learner, Subset rows, Tuning *tuning) {
    Strength strength = learner->spec->strength;
    *tuning = (Tuning){.c = strength.c};
    if (strength.choice == C_FIXED) return ODDS_OK;
    Arena mark = job->scratch;
    Walk walk = {.learner = learner};
    TRY(learner->backend->split(job, learner->backend, rows, learner->inner, &walk.folds));
    if (!walk.folds->count)
        return job_notice(job, "not-tuned", NULL,
                          "%s too few rows of one class to choose C by folds, so it is 1",
                          rows.folds ? "a fold leaves" : "there are");
    double strongest, light;
    TRY(open_walk(job, &walk, &strongest, &light));

    PathPoint path[MOST_POINTS];
    int count = 0, best = 0;
    for (bool going = true; going && count < MOST_POINTS; count++) {
        double place = floor(POINTS_PER_DECADE * log10(strongest)) + count, next = 1;
        (void)number_parse(number_rounded(pow(10, place / POINTS_PER_DECADE), 3).text, &next);
        bool moving;
        TRY(visit(job, &walk, next, &path[count], &moving));
        if (path[count].log_loss < path[best].log_loss) best = count;
        bool turned = count >= best + POINTS_PAST_THE_BEST &&
                      path[count].log_loss > path[best].log_loss * (1 + 1e-4);
        going = !turned && (moving || next < light);
    }
    /* The one-standard-error rule is Breiman and others' (1984). */
    int chosen = strength.choice == C_1SE ? 0 : best;
    while (path[chosen].log_loss > path[best].log_loss + path[best].std_error) chosen++;
    tuning->c = path[chosen].c;
    if (!rows.folds) {
        tuning->path = COPY(&job->kept, PathPoint, path, count);
        tuning->path_count = count;
        CHECK_MEMORY(job, &job->kept);
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
