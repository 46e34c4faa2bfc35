/* Splits the rows of positive weight into folds. The split depends on those rows alone. */
#ifndef ODDS_TRAIN_FOLDS_H
#define ODDS_TRAIN_FOLDS_H

#include "train/frame.h"

/* In job->scratch. */
typedef struct {
    int32_t *of_row;          /* NONE for a row that no fold holds out */
    int32_t count;            /* 0 when a class has too few rows to split */
    const char *const *names; /* from --fold-column; else NULL */
} Folds;

/* Those of --fold-column if these rows have two or more. Otherwise `wanted` stratified ones that
 * keep each --group whole, or as many as the rarer class can fill. */
odds_status folds_make(Job *job, const ModelFrame *frame, const double *weights, int64_t wanted,
                       Folds *folds);

/* The one fold that --holdout asks for. */
odds_status folds_hold_out(Job *job, const ModelFrame *frame, Folds *folds);

/* The folds within which a C or a threshold is chosen. */
odds_status folds_for_choosing(Job *job, const ModelFrame *frame, const double *weights,
                               Folds *folds);
int64_t choosing_fold_count(const Options *options);

/* `weights` with 0 for the rows of one fold, in job->scratch; NULL when out of memory. */
double *weights_without_fold(Job *job, const ModelFrame *frame, const double *weights,
                             const Folds *folds, int32_t fold);

#endif
