/* Refits only a model's steepness and intercept, or a multinomial model's temperature. */
#ifndef ODDS_TRAIN_CALIBRATE_H
#define ODDS_TRAIN_CALIBRATE_H

#include "train/evaluate.h"

typedef struct {
    Assessment before;
    Recalibration line; /* new z = intercept + slope · old z */
    odds_model *model;  /* the caller frees it, even after a failure */
} Calibration;

odds_status calibrate(Job *job, const Options *options, const odds_model *model,
                      const odds_data *data, Calibration *calibration);

#endif
