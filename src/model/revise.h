/* A model whose estimates the caller has chosen. */
#ifndef ODDS_MODEL_REVISE_H
#define ODDS_MODEL_REVISE_H

#include "model/model.h"

/* A copy with these estimates, by term, and no inference. The caller frees it, even on failure. */
odds_status model_revise(Job *job, const odds_model *model, const double *estimates,
                         odds_model **revised);

#endif
