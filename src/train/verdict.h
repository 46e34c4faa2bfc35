/* What the user should be told of a threshold and of an evaluation. */
#ifndef ODDS_TRAIN_VERDICT_H
#define ODDS_TRAIN_VERDICT_H

#include "measure/measure.h"

/* Raises `no-skill` and `low-recall`. */
odds_status verdict_notices(Job *job, const Evaluation *evaluation, ClassWeight class_weight);

/* Applies a rule, and raises `rule-not-met`. */
odds_status verdict_threshold(Job *job, const ThresholdRule *rule, const Scores *scores,
                              double *threshold);

/* Raises `penalised`. */
odds_status notice_penalised(Job *job);

#endif
