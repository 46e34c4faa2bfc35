/* Out-of-fold probabilities of several classes. A fold keeps its θ in place of its rows' scores,
 * and is opened again each time that they are wanted. */
#include "backend/local.h"

static void end_arena(void *arena) {
    arena_free(arena);
}

odds_status local_keep_room(Job *job, LocalFolds *folds) {
    folds->thetas = NEW(&job->scratch, const double *, folds->folds.count);
    folds->arena = arena_defer(&job->scratch, end_arena, sizeof(Arena));
    CHECK_MEMORY(job, &job->scratch);
    return ODDS_OK;
}

typedef struct {
    const ModelFrame *frame;
    const Rows *rows;
    const double *weights;
    Loss *loss;
} LossVisit;

static void add_loss(void *context, int64_t row, const double *probabilities) {
    const LossVisit *visit = context;
    int own = (int)visit->frame->outcome.outcomes[row];
    double weight =
        weight_at(visit->weights, row) * visit->frame->family->class_weight(visit->rows, own);
    visit->loss->sum -= weight * log(fmax(probabilities[own], 1e-300));
    visit->loss->weight += weight;
}

odds_status local_score_classes(Job *job, Backend *backend, const ModelMatrix *matrix,
                                const double *theta, Loss *loss) {
    LocalFolds *folds = (LocalFolds *)matrix->subset.folds;
    LossVisit visit = {&backend->frame, matrix->rows, folds->weights, loss};
    if (loss)
        return classes_visit(job, matrix->rows, theta, folds->of_row, matrix->subset.fold,
                             (RowVisitor){add_loss, &visit});
    folds->thetas[matrix->subset.fold] =
        COPY(folds->arena, double, theta, matrix->rows->parameters);
    CHECK_MEMORY(job, folds->arena);
    return ODDS_OK;
}

odds_status local_sweep(Job *job, void *source, RowVisitor visitor) {
    LocalFolds *folds = source;
    for (int32_t fold = 0; fold < folds->folds.count; fold++) {
        Arena mark = job->scratch;
        ModelMatrix matrix = {.subset = {&folds->folds, fold}};
        TRY(folds->backend->open(job, folds->backend, matrix.subset, false, &matrix));
        TRY(classes_visit(job, matrix.rows, folds->thetas[fold], folds->of_row, fold, visitor));
        arena_release(&job->scratch, mark);
    }
    return ODDS_OK;
}
