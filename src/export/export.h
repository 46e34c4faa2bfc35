/* A model, written for something else to run. */
#ifndef ODDS_EXPORT_EXPORT_H
#define ODDS_EXPORT_EXPORT_H

#include "model/model.h"

odds_status export_check_options(Job *job, const Options *options);

/* A refusal comes before the first byte. */
odds_status export_model(Job *job, const ExportSpec *spec, const ScoringSpec *scoring,
                         const PointsSpec *card, const ThresholdRule *threshold,
                         const odds_model *model, const odds_output *output);

#endif
