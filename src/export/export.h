/* A model, written for something else to run. */
#ifndef ODDS_EXPORT_EXPORT_H
#define ODDS_EXPORT_EXPORT_H

#include "model/model.h"

/* The option "to" names the target. A refusal comes before the first byte. */
odds_status export_model(Job *job, const odds_model *model, const odds_output *output);

#endif
