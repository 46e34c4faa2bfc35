/* The parts of a result that only the families of several classes have. */
#ifndef ODDS_RESULT_CLASSES_H
#define ODDS_RESULT_CLASSES_H

#include "base/tree.h"
#include "measure/measure.h"
#include "model/model.h"

/* `family` and `classes`, of any model; and its `reference_class` or `cutpoints`. */
void add_family(Tree *root, const odds_model *model);

/* The members of `evaluation`. */
void add_class_evaluation(Tree *node, const Evaluation *evaluation);

#endif
