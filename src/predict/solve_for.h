/* The value of one column at which a case has a given probability. */
#ifndef ODDS_PREDICT_SOLVE_FOR_H
#define ODDS_PREDICT_SOLVE_FOR_H

#include "model/model.h"

/* Sets values[input].number, which is scorable and is where the search starts: of several
 * solutions the nearest is taken, with a notice. */
odds_status solve_for(Job *job, const odds_model *model, Value *values, int32_t input,
                      double probability);

#endif
