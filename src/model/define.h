/* A model from published coefficients. */
#ifndef ODDS_MODEL_DEFINE_H
#define ODDS_MODEL_DEFINE_H

#include "model/model.h"

/* From job->options. After a failure the caller frees what there is of the model. */
odds_status model_define(Job *job, odds_model **model);

#endif
