/* A probability and a label for every row. */
#ifndef ODDS_PREDICT_PREDICT_H
#define ODDS_PREDICT_PREDICT_H

#include "model/model.h"

typedef struct {
    const ScoringSpec *scoring;
    const PointsSpec *card;
    const ThresholdRule *threshold;
    double level;
} PredictSpec;

/* Members are named as their JSON keys. Text is in job->kept. */
typedef struct {
    double rows, positives, threshold;
    Layout input;
} Prediction;

/* For data in memory. Each of the three outputs may be NULL. */
odds_status predict_arrays(Job *job, PredictSpec spec, const odds_model *model,
                           const odds_data *data, double *probabilities, double *logits,
                           Prediction *prediction);

/* The same with a probability for each class, even of a binomial model. */
odds_status predict_classes(Job *job, PredictSpec spec, const odds_model *model,
                            const odds_data *data, double *probabilities, double *scores,
                            Prediction *prediction);

/* Refuses options of predict_csv that would do nothing. */
odds_status predict_check_options(Job *job, const Options *options);

/* Writes nothing until the first batch has been scored. */
odds_status predict_csv(Job *job, PredictSpec spec, const odds_model *model, const odds_data *data,
                        const odds_output *output, Prediction *prediction);

#endif
