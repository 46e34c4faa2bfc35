/* The rows that are drawn under a model of one or two columns, and the axes that hold them. */
#ifndef ODDS_REPORT_SCATTER_H
#define ODDS_REPORT_SCATTER_H

#include "report/plot.h"
#include "report/shortlist.h"
#include "report/subject.h"

enum { MOST_DRAWN_INPUTS = 2 };

typedef struct {
    double at[MOST_DRAWN_INPUTS]; /* on the axes; scattered within a level */
    double scatter;               /* from 0 to 1, for a second axis that has no column */
    bool positive, wrong;
} DrawnRow;

typedef struct {
    DrawnRow *rows; /* the commoner class first, so that the rarer lies on top */
    int count;
    Axis axes[MOST_DRAWN_INPUTS];
    Shortlist levels[MOST_DRAWN_INPUTS]; /* those on a text column's axis */
} Scatter;

/* Takes a few hundred rows of each class at random, and tells `view` how many. Rows with a missing
 * value, or a level that is off the axis, are then left out. Arrays are in job->scratch, which may
 * fail. */
Scatter scatter_take(Job *job, View *view, const Subject *subject);

/* The cell that a place on an axis stands for. */
Value scatter_value(const Scatter *sample, int input, double place);

#endif
