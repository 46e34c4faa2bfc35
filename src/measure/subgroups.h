/* Every figure for each of some subgroups of the rows. */
#ifndef ODDS_MEASURE_SUBGROUPS_H
#define ODDS_MEASURE_SUBGROUPS_H

#include "measure/classes.h"
#include "table/categories.h"

typedef struct {
    const char *group;
    Evaluation evaluation;
} Subgroup;

/* Those that have rows, in job->kept. Zeroed, none were asked for. */
typedef struct {
    const char *column;
    Subgroup *items;
    int64_t count;
} Subgroups;

/* Rows as they were measured: `of_classes` if it has any, and else the rest, which are as for
 * measure_scores and measure_allow_for_groups. */
typedef struct {
    Scores scores;
    double threshold;
    const bool *called;
    Groups alike;
    ClassScores of_classes;
    const char *method;
} Measured;

odds_status measure_whole(Job *job, const MeasureSpec *spec, const Measured *measured,
                          Evaluation *evaluation);

/* It does nothing if `by` is zeroed. */
odds_status measure_subgroups(Job *job, const MeasureSpec *spec, const Measured *measured,
                              Categories by, Subgroups *subgroups);

#endif
