/* Measures a model, or anyone's scores, on labelled rows. */
#ifndef ODDS_TRAIN_EVALUATE_H
#define ODDS_TRAIN_EVALUATE_H

#include "measure/measure.h"
#include "model/model.h"
#include "train/outcome.h"

/* Labelled rows with their scores. Arrays are in job->scratch, and text in job->kept. */
typedef struct {
    Layout input;
    Outcome outcome;
    Scores scores;
    const int64_t *lines; /* where each row starts in its file */
} ScoredRows;

/* Reads `data`, whose labels must be the model's, and scores it, with the notices of scoring. */
odds_status score_labelled_rows(Job *job, const odds_model *model, const odds_data *data,
                                ScoredRows *rows);

#endif
