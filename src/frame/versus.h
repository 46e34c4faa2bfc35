/* Two classes out of many labels: the options "positive" and "versus". */
#ifndef ODDS_FRAME_VERSUS_H
#define ODDS_FRAME_VERSUS_H

#include "frame/classes.h"
#include "frame/labels.h"

typedef struct {
    const Table *table;
    int32_t column;
    TextList labels; /* that the column holds */
} LabelColumn;

/* Each of the two options that is given replaces its side of `grouping`. Text is in job->kept. */
odds_status versus_parse(Job *job, const LabelColumn *column, const char *positive,
                         const char *versus, Grouping *grouping);

/* "a or b" against "other"; "a" against "not a". */
LabelPair versus_names(Arena *arena, Grouping grouping);

/* 1 for a label of the positive class, 0 for one of the negative, and else NaN. */
double versus_outcome(Grouping grouping, const char *label);

#endif
