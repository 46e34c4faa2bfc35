/* The measured figures in a result. */
#ifndef ODDS_RESULT_EVALUATION_H
#define ODDS_RESULT_EVALUATION_H

#include "base/tree.h"
#include "train/compare.h"
#include "train/fit.h"

/* Adds the key "evaluation". */
void add_evaluation(Tree *parent, const Evaluation *evaluation);

/* Each adds its keys if they were asked for. The first adds the list `key`, and `column_key`. */
void add_subgroups(Tree *root, const char *key, const char *column_key, const Subgroups *subgroups);
void add_resampling(Tree *root, const Fit *fit);

void add_differences(Tree *root, const Differences *differences);

#endif
