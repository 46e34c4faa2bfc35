/* Sums over rows of several classes, and the figures that follow from them. Tallies of different
 * rows add up, number by number. */
#ifndef ODDS_MEASURE_CLASS_TALLY_H
#define ODDS_MEASURE_CLASS_TALLY_H

#include "measure/measure.h"

typedef struct {
    int classes;
    int64_t bins;
    double *sums; /* class_tally_size of them */
} ClassTally;

int64_t class_tally_size(int classes, int64_t bins);
void class_tally_add(const ClassTally *tally, int own, double weight, const double *probabilities);

/* Rows of one class, in a list that falls by their probability of it. */
typedef struct {
    double probability, weight;
    double above; /* other classes' rows that lie above it, and under the one before */
    double tied;  /* and those level with it */
} ClassMember;

/* As measure_classes. Class k's members are those from starts[k] to starts[k + 1]. */
odds_status class_tally_measure(Job *job, const MeasureSpec *spec, const ClassTally *tally,
                                const char *const *names, const ClassMember *members,
                                const int64_t *starts, Evaluation *evaluation);

#endif
