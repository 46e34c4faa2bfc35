/* The backend of rows that are at hand, where a subset is a weight for each row. */
#ifndef ODDS_BACKEND_LOCAL_H
#define ODDS_BACKEND_LOCAL_H

#include "backend/backend.h"

typedef struct {
    Backend backend;
    const odds_data *data;
    int64_t row_bytes;
    const PackedColumns *packing; /* made when all the rows are opened, which they are first */
} LocalBackend;

typedef struct {
    Folds folds;
    const double *weights; /* of the rows that were split */
    int32_t *of_row;
    const double *cuts; /* of periods: the time at which each begins */
    double *z;          /* of the binomial family; the others keep each fold's θ */
    const double **thetas;
    Arena *arena;
    Backend *backend;
} LocalFolds;

odds_status local_summarise(Job *job, Backend *backend);
odds_status local_settle(Job *job, Backend *backend, bool drops);
odds_status local_split(Job *job, Backend *backend, Subset rows, Resampling how, Folds **made);

/* Two ways to fill in the folds that local_split has begun. */
odds_status local_cut_periods(Job *job, const ModelFrame *frame, Resampling how, LocalFolds *own);
odds_status local_resample(Job *job, const ModelFrame *frame, int64_t seed, LocalFolds *own);

/* Fails with the cell's place, if the summary left the search for bad cells to a design. */
odds_status local_find_bad_cell(Job *job, ModelFrame *frame);

/* For several classes: room for the folds' θ, Backend.score, and ClassScores.sweep on LocalFolds.
 */
odds_status local_keep_room(Job *job, LocalFolds *folds);
odds_status local_score_classes(Job *job, Backend *backend, const ModelMatrix *matrix,
                                const double *theta, Loss *loss);
odds_status local_sweep(Job *job, void *source, RowVisitor visitor);

/* For two classes: the scores of the fold that `rows` leave out, or of all rows if they leave none.
 * They go into `z`, or if that is NULL into the folds' own. */
odds_status local_score_terms(Job *job, const ModelFrame *frame, Subset rows,
                              const Encoding *encoding, const double *coefficients, double *z);

/* NULL for all 1. */
odds_status subset_weights(Job *job, const ModelFrame *frame, Subset rows, const double **weights);

#endif
