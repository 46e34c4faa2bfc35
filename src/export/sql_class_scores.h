/* The scores of a multinomial model in SQL. */
#ifndef ODDS_EXPORT_SQL_CLASS_SCORES_H
#define ODDS_EXPORT_SQL_CLASS_SCORES_H

#include "export/sql_steps.h"

/* Writes the first two steps: the terms that the classes share, and then each class's score. */
odds_status sql_put_class_scores(Steps *steps);

#endif
