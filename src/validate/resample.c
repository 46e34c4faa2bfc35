#include "validate/resample.h"

#include <stddef.h>

#include "backend/local.h"
#include "base/random.h"
#include "base/subjobs.h"

/* ---- Repeats --------------------------------------------------------------------------------- */

#define FIGURE(member)                                                                             \
    { #member, offsetof(Evaluation, member) }

static const struct {
    const char *name;
    size_t offset;
} REPEATED[] = {FIGURE(auc),
                FIGURE(calibration_slope),
                FIGURE(log_loss),
                FIGURE(brier),
                FIGURE(accuracy),
                FIGURE(recall),
                FIGURE(precision),
                FIGURE(specificity),
                FIGURE(f1),
                FIGURE(average_precision),
                FIGURE(balanced_accuracy),
                FIGURE(macro_f1)};
enum { REPEATED_COUNT = sizeof REPEATED / sizeof *REPEATED };

typedef struct {
    const Learner *learner;
    const MeasureSpec *spec;
    Resampling how;
    double threshold;
    double (*figures)[REPEATED_COUNT]; /* by run */
} Repetition;

static void note_figures(const Evaluation *evaluation, double *figures) {
    for (int k = 0; k < REPEATED_COUNT; k++)
        figures[k] = *(const double *)((const char *)evaluation + REPEATED[k].offset);
}

static odds_status repeat_once(Job *job, void *context, int64_t index) {
    const Repetition *repetition = context;
    Learner learner = *repetition->learner;
    Resampling how = repetition->how;
    learner.inner.seed = how.seed += index + 1;
    Folds *folds;
    TRY(learner.backend->split(job, learner.backend, (Subset){0}, how, &folds));
    FoldVerdicts verdicts;
    TRY(cross_validate(job, &learner, folds, &verdicts));
    Evaluation evaluation;
    TRY(learner.backend->measure(job, learner.backend, folds, repetition->spec,
                                 repetition->threshold, verdicts.called, &evaluation));
    note_figures(&evaluation, repetition->figures[index + 1]);
    return ODDS_OK;
}

odds_status repeat_validation(Job *job, const Learner *learner, const MeasureSpec *spec,
                              Resampling how, int64_t runs, const Evaluation *first,
                              Repeats *repeats) {
    Repetition repetition = {learner, spec, how, first->threshold,
                             arena_alloc(&job->scratch, runs, sizeof *repetition.figures)};
    *repeats = (Repeats){(double)runs, NEW(&job->kept, RepeatedFigure, REPEATED_COUNT), 0};
    CHECK_MEMORY(job, &job->scratch);
    CHECK_MEMORY(job, &job->kept);
    note_figures(first, repetition.figures[0]);
    TRY(run_subjobs(job, "repeating", runs - 1, fits_side_by_side(&learner->backend->frame),
                    repeat_once, &repetition));
    for (int k = 0; k < REPEATED_COUNT; k++) {
        RepeatedFigure figure = {REPEATED[k].name, 0, NAN, NAN};
        double defined = 0;
        for (int64_t run = 0; run < runs; run++) {
            double value = repetition.figures[run][k];
            if (isnan(value)) continue;
            figure = (RepeatedFigure){figure.figure, figure.mean + value, fmin(figure.low, value),
                                      fmax(figure.high, value)};
            defined++;
        }
        figure.mean = fmin(fmax(figure.mean / defined, figure.low), figure.high);
        if (defined > 0) repeats->figures[repeats->count++] = figure;
    }
    return ODDS_OK;
}

/* ---- The bootstrap --------------------------------------------------------------------------- */

/* Efron (1983), as Harrell, Lee and Mark (1996) apply it: by how much a fit to a resample does
 * better on that resample than on the original rows. */
typedef struct {
    Learner learner;
    int64_t seed;
    double (*optimism)[BRIEF_FIGURES]; /* by resample */
} Bootstrapping;

static odds_status resample_once(Job *job, void *context, int64_t index) {
    const Bootstrapping *all = context;
    Backend *backend = all->learner.backend;
    Resampling how = {.resamples = true,
                      .seed = (int64_t)(random_mix((uint64_t)all->seed) >> 2) + index};
    Folds *folds;
    TRY(backend->split(job, backend, (Subset){0}, how, &folds));
    double c = NAN, trained[BRIEF_FIGURES], tested[BRIEF_FIGURES];
    TRY(score_fold(job, &all->learner, (Subset){folds, 0}, &c));
    Scores drawn = folds->scores;
    drawn.weights = folds->drawn;
    TRY(measure_briefly(job, &drawn, trained));
    TRY(measure_briefly(job, &folds->scores, tested));
    for (int k = 0; k < BRIEF_FIGURES; k++) all->optimism[index][k] = trained[k] - tested[k];
    return ODDS_OK;
}

odds_status bootstrap_optimism(Job *job, const Learner *learner, const Estimate *whole,
                               const ValidationSpec *spec, Bootstrap *bootstrap) {
    const ModelFrame *frame = whole->frame;
    Arena mark = job->scratch;
    EstimationSpec hurried = *learner->spec;
    hurried.bare = SWITCH_ON;
    Bootstrapping all = {*learner, spec->seed,
                         arena_alloc(&job->scratch, spec->bootstrap, sizeof *all.optimism)};
    all.learner.spec = &hurried;
    double *z = NEW(&job->scratch, double, frame->length), apparent[BRIEF_FIGURES];
    CHECK_MEMORY(job, &job->scratch);
    TRY(local_score_terms(job, whole->frame, (Subset){0}, whole->encoding, whole->coefficients, z));
    TRY(measure_briefly(job,
                        &(Scores){frame->length, z, true, frame->outcome.outcomes,
                                  .weights = frame->outcome.weights},
                        apparent));
    TRY(run_subjobs(job, "resampling", spec->bootstrap, fits_side_by_side(&learner->backend->frame),
                    resample_once, &all));
    bootstrap->resamples = (double)spec->bootstrap;
    for (int k = 0; k < BRIEF_FIGURES; k++) {
        double sum = 0, defined = 0;
        for (int64_t b = 0; b < spec->bootstrap; b++)
            if (!isnan(all.optimism[b][k])) sum += all.optimism[b][k], defined++;
        double optimism = 2 * defined >= bootstrap->resamples ? sum / defined : (double)NAN;
        bootstrap->figures[k] = (Corrected){apparent[k], optimism, apparent[k] - optimism};
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
