/* Chooses C: every fold walks the same grid from a strong penalty to a light one, warm-started,
 * until the loss on unseen rows has clearly turned. */
#include <math.h>

#include "base/number.h"
#include "train/folds.h"
#include "train/stages.h"

enum { POINTS_PER_DECADE = 6, MOST_POINTS = 150, POINTS_PAST_THE_BEST = 6 };

typedef struct {
    Estimate estimate;
    double loss, weight; /* of its unseen rows: the mean, and their total */
    double training_loss;
} Walker;

typedef struct {
    const ModelFrame *frame;
    const double *weights;
    Folds folds;
    Walker *walkers;
    double *z;
} Walk;

/* With class weights, if the fit has them: otherwise they would count as the model's fault. */
static odds_status judge(Job *job, const Walk *walk, int32_t fold) {
    Walker *walker = &walk->walkers[fold];
    const Design *design = &walker->estimate.design;
    TRY(estimate_scores(job, &walker->estimate, walk->z));
    Loss loss = {0};
    for (int64_t row = 0; row < design->length; row++)
        if (walk->folds.of_row[row] == fold)
            BINOMIAL.add_loss(walker->estimate.rows, walk->z + row, design->outcomes[row],
                              weight_at(walk->weights, row), &loss);
    walker->loss = loss.weight > 0 ? loss.sum / loss.weight : 0;
    walker->weight = loss.weight;
    return ODDS_OK;
}

/* *moving is false once no fold's fit changes any more. */
static odds_status visit(Job *job, const Walk *walk, double c, PathPoint *point, bool *moving) {
    double total = 0, mean = 0, squares = 0;
    *moving = false;
    for (int32_t fold = 0; fold < walk->folds.count; fold++) {
        Walker *walker = &walk->walkers[fold];
        TRY(estimate_solve_fold(job, &walker->estimate, c, (Start){0}));
        TRY(judge(job, walk, fold));
        *moving |= fabs(walker->estimate.solution.loss - walker->training_loss) > 1e-3;
        walker->training_loss = walker->estimate.solution.loss;
        total += walker->weight;
        mean += walker->weight * walker->loss;
    }
    mean /= total;
    for (const Walker *w = walk->walkers; w < walk->walkers + walk->folds.count; w++)
        squares += w->weight * (w->loss - mean) * (w->loss - mean);
    *point = (PathPoint){c, mean, sqrt(squares / total / (walk->folds.count - 1))};
    return ODDS_OK;
}

/* *strongest is where the grid starts; past *light, no term's penalty is over 1. */
static odds_status open_walk(Job *job, Walk *walk, double *strongest, double *light) {
    walk->walkers = NEW(&job->scratch, Walker, walk->folds.count);
    walk->z = NEW(&job->scratch, double, walk->frame->table->rows);
    *strongest = INFINITY;
    *light = 1;
    for (int32_t fold = 0; fold < walk->folds.count; fold++) {
        double c, *rest = weights_without_fold(job, walk->frame, walk->weights, &walk->folds, fold);
        CHECK_MEMORY(job, &job->scratch);
        Estimate *estimate = &walk->walkers[fold].estimate;
        TRY(estimate_prepare(job, walk->frame, rest, false, estimate));
        TRY(estimate_strongest_c(job, estimate, &c));
        *strongest = fmin(*strongest, c);
        for (int32_t j = 1; j < estimate->encoding.terms; j++)
            *light = fmax(*light, penalty_scale(estimate, j) * penalty_scale(estimate, j));
    }
    return ODDS_OK;
}

odds_status choose_c(Job *job, const ModelFrame *frame, const double *weights, Fit *fit,
                     double *c) {
    Strength strength = job->options->estimation.strength;
    *c = strength.c;
    if (strength.choice == C_FIXED) return ODDS_OK;
    Arena mark = job->scratch;
    Walk walk = {.frame = frame, .weights = weights};
    TRY(folds_for_choosing(job, frame, weights, &walk.folds));
    if (!walk.folds.count) {
        *c = 1;
        return job_notice(job, "not-tuned", NULL,
                          "%s too few rows of one class to choose C by folds, so it is 1",
                          fit ? "there are" : "a fold leaves");
    }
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
    int chosen = strength.choice == C_1SE ? 0 : best;
    while (path[chosen].log_loss > path[best].log_loss + path[best].std_error) chosen++;
    *c = path[chosen].c;
    if (fit) {
        fit->path = COPY(&job->kept, PathPoint, path, count);
        fit->path_count = count;
        CHECK_MEMORY(job, &job->kept);
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
