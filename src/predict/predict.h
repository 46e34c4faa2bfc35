/* A probability and a label for every row. */
#ifndef ODDS_PREDICT_PREDICT_H
#define ODDS_PREDICT_PREDICT_H

#include "model/model.h"
#include "table/table.h"

/* Members are named as their JSON keys. Text is in job->kept. */
typedef struct {
    double rows, positives, threshold;
    Layout input;
} Prediction;

/* For data in memory. Each of the three outputs may be NULL. */
odds_status predict_arrays(Job *job, const odds_model *model, const odds_data *data,
                           double *probabilities, double *logits, Prediction *prediction);

/* Writes nothing until the first batch has been scored. */
odds_status predict_csv(Job *job, const odds_model *model, const odds_data *data,
                        const odds_output *output, Prediction *prediction);

#endif
