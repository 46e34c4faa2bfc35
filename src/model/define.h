/* A model from published coefficients. */
#ifndef ODDS_MODEL_DEFINE_H
#define ODDS_MODEL_DEFINE_H

#include "model/model.h"

typedef struct {
    const CoefficientSpec *coefficients;
    const OutcomeSpec *outcome;
    const ThresholdRule *threshold;
    bool intercept_given;
} DefineSpec;

DefineSpec define_spec(const Options *options);

/* After a failure the caller frees what there is of the model. */
odds_status model_define(Job *job, DefineSpec spec, odds_model **model);

#endif
