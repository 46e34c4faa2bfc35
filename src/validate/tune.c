/* Chooses C by cross-validation. Every fold walks the same grid from a strong penalty to a light
 * one, warm-started. The held-out loss may fall again after it has turned, as when the signal is in
 * a column of small units or in the difference of two alike. So the walk then goes on a decade at a
 * time, and slows down wherever the loss falls. */
#include <math.h>

#include "base/number.h"
#include "validate/validate.h"

enum { POINTS_PER_DECADE = 6, MOST_POINTS = 300 };
static const double CLEAR_CHANGE = 1e-4;  /* of the held-out loss, relative */
static const double NEARLY_FITTED = 0.02; /* of the first training loss: nothing is left to learn */

typedef struct {
    Estimate estimate;
    double loss, weight; /* of its unseen rows: the mean, and their total */
    double training_loss;
} Walker;

typedef struct {
    const Learner *learner;
    Folds *folds;
    Walker *walkers;
    double strongest,
        light; /* the grid's start; and the C past which no term's penalty is over 1 */

    /* At the last point. */
    bool moving; /* some fold's fit changed */
    double training_loss;
    const Estimate *unfinished;
} Walk;

static odds_status visit(Job *job, Walk *walk, int index, PathPoint *point) {
    double total = 0, mean = 0, squares = 0, c = 1;
    double power = (floor(POINTS_PER_DECADE * log10(walk->strongest)) + index) / POINTS_PER_DECADE;
    (void)number_parse(number_rounded(pow(10, power), 3).text, &c);
    walk->moving = false;
    walk->training_loss = 0;
    walk->unfinished = NULL;
    for (int32_t fold = 0; fold < walk->folds->count; fold++) {
        Walker *walker = &walk->walkers[fold];
        TRY(estimate_solve_fold(job, &walker->estimate, c, (Start){0}));
        Loss loss = {0}; /* with any class weights, which would else count as the model's fault */
        TRY(estimate_score_fold(job, walk->learner->backend, &walker->estimate, &loss));
        walker->loss = loss.weight > 0 ? loss.sum / loss.weight : 0;
        walker->weight = loss.weight;
        walk->moving |= fabs(walker->estimate.solution.loss - walker->training_loss) > 1e-3;
        walker->training_loss = walker->estimate.solution.loss;
        walk->training_loss += walker->training_loss;
        if (!estimate_is_done(&walker->estimate)) walk->unfinished = &walker->estimate;
        total += walker->weight;
        mean += walker->weight * walker->loss;
    }
    mean /= total;
    for (const Walker *w = walk->walkers; w < walk->walkers + walk->folds->count; w++)
        squares += w->weight * (w->loss - mean) * (w->loss - mean);
    *point = (PathPoint){c, mean, sqrt(squares / total / (walk->folds->count - 1))};
    return ODDS_OK;
}

static odds_status open_walk(Job *job, Walk *walk) {
    walk->walkers = NEW(&job->scratch, Walker, walk->folds->count);
    CHECK_MEMORY(job, &job->scratch);
    walk->strongest = INFINITY;
    walk->light = 1;
    for (int32_t fold = 0; fold < walk->folds->count; fold++) {
        double c;
        Estimate *estimate = &walk->walkers[fold].estimate;
        TRY(estimate_prepare(job, walk->learner->backend, walk->learner->spec,
                             (Subset){walk->folds, fold}, estimate));
        TRY(estimate_strongest_c(job, estimate, &c));
        walk->strongest = fmin(walk->strongest, c);
        for (int32_t j = 1; j < estimate->encoding->terms; j++)
            walk->light =
                fmax(walk->light, penalty_scale(estimate, j) * penalty_scale(estimate, j));
    }
    return ODDS_OK;
}

/* The points of the slow stretches, in rising C. */
static odds_status walk_grid(Job *job, Walk *walk, PathPoint *path, int *count) {
    /* Without a whole Hessian, fits under a light penalty are dear. */
    bool dear = walk->walkers->estimate.rows->parameters > MOST_DENSE_TERMS;
    double lightest = fmin(walk->light * (dear ? 1e2 : 1e8), 1e290), first_training_loss = 0;
    for (int index = 0, slow_until = 0;;) {
        double lowest = INFINITY;
        PathPoint point;
        for (int lowest_at = index;; index++) {
            TRY(visit(job, walk, index, &point));
            if (walk->unfinished) TRY(estimate_notice_unfinished(job, walk->unfinished));
            if (!index) first_training_loss = walk->training_loss;
            path[(*count)++] = point;
            if (*count == MOST_POINTS) return ODDS_OK;
            if (point.log_loss < lowest) lowest = point.log_loss, lowest_at = index;
            bool turned = index >= lowest_at + POINTS_PER_DECADE &&
                          point.log_loss > lowest * (1 + CLEAR_CHANGE);
            if (index >= slow_until && (turned || !walk->moving)) break;
        }
        for (double before = 0; !(point.log_loss < before * (1 - CLEAR_CHANGE));) {
            if (point.c >= lightest || walk->unfinished ||
                walk->training_loss < NEARLY_FITTED * first_training_loss)
                return ODDS_OK;
            before = point.log_loss;
            TRY(visit(job, walk, index += POINTS_PER_DECADE, &point));
        }
        slow_until = index;
        index -= POINTS_PER_DECADE - 1;
    }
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
    PathPoint path[MOST_POINTS];
    int count = 0, best = 0;
    TRY(open_walk(job, &walk));
    TRY(walk_grid(job, &walk, path, &count));
    for (int k = 1; k < count; k++)
        if (path[k].log_loss < path[best].log_loss) best = k;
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
