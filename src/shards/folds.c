/* Folds of rows on other machines, whose scores come back pooled in a histogram. They are never
 * nested, and no fold's loss or calls are asked for: the options that need those are refused. */
#include "base/distribution.h"
#include "shards/class_histogram.h"
#include "shards/driver.h"
#include "shards/histogram.h"

typedef struct {
    Folds folds;
    double share; /* of the rows in each, unless they have names */
    ShardRequest cells;
    Answer pooled;
} ShardFolds;

odds_status driver_split(Job *job, Backend *backend, Subset rows, Resampling how, Folds **folds) {
    (void)rows;
    const ModelFrame *frame = &backend->frame;
    const Driver *driver = (const Driver *)backend;
    const MeasureSpec *spec = driver->measure;
    ShardFolds *own = NEW(&job->scratch, ShardFolds, 1);
    CHECK_MEMORY(job, &job->scratch);
    *folds = &own->folds;
    own->folds.count = how.holdout > 0 ? 1 : (int32_t)how.count;
    own->share = how.holdout > 0 ? how.holdout : 1 / (double)how.count;
    const Column *column =
        frame->fold_column == NONE ? NULL : &frame->table->columns[frame->fold_column];
    if (column && column->level_count > 1)
        own->folds = (Folds){column->level_count, .names = column->levels};
    double *centres;
    TRY(driver_class_totals(job, driver, &driver->census, &centres));
    for (int64_t k = 0; k < frame->outcome.classes.count; k++)
        centres[k] = logit(fmin(fmax(centres[k] / frame->outcome.rows, 1e-15), 1 - 1e-15));
    own->cells = (ShardRequest){.task = TASK_SCORES,
                                .classes = frame->outcome.classes,
                                .class_centres = centres,
                                .centre = logit(frame->outcome.positives / frame->outcome.rows),
                                .threshold = spec->threshold.value,
                                .bins = spec->bins};
    return answer_open(job, &own->cells, &own->pooled);
}

HeldOut held_out_of(Subset rows) {
    const ShardFolds *own = (const ShardFolds *)rows.folds;
    if (!own) return (HeldOut){0};
    if (own->folds.names) return (HeldOut){.level = own->folds.names[rows.fold]};
    return (HeldOut){NULL, own->share * rows.fold, own->share * (rows.fold + 1)};
}

odds_status driver_score(Job *job, Backend *backend, const ModelMatrix *matrix, const double *theta,
                         Loss *loss) {
    (void)loss;
    ShardFolds *own = (ShardFolds *)matrix->subset.folds;
    ShardRequest request = remote_request(matrix->rows, TASK_SCORES, theta);
    request.centre = own->cells.centre;
    request.class_centres = own->cells.class_centres;
    request.threshold = own->cells.threshold;
    request.bins = own->cells.bins;
    Answer answer;
    TRY(driver_ask(job, (Driver *)backend, &request, &answer));
    answer_add(&own->pooled, &answer);
    if (request.classes.count) return ODDS_OK;
    Scores cells;
    TRY(histogram_cells(job, &own->cells, &answer, &cells));
    return measure_pairs(job, &cells, &own->folds.pairs);
}

odds_status driver_measure(Job *job, Backend *backend, Folds *folds, const MeasureSpec *spec,
                           double threshold, const bool *called, Evaluation *evaluation) {
    (void)backend, (void)threshold, (void)called;
    ShardFolds *own = (ShardFolds *)folds;
    if (own->cells.classes.count)
        return class_histogram_measure(job, spec, &own->cells, &own->pooled, evaluation);
    return histogram_measure(job, spec, &own->cells, &own->pooled, &folds->scores, evaluation);
}
