/* Temperature scaling (Guo, Pleiss, Sun and Weinberger 2017): one factor for every class's score.
 */
#ifndef ODDS_TRAIN_TEMPERATURE_H
#define ODDS_TRAIN_TEMPERATURE_H

#include "train/evaluate.h"

/* The factor, 1/temperature, that gives a multinomial model's rows the least log loss. */
odds_status temperature_slope(Job *job, const LabelledRows *rows, double *slope);

#endif
