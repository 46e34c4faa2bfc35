/* The figures of three or more classes. Rows times classes numbers are never held, so the
 * probabilities are asked for twice. */
#ifndef ODDS_MEASURE_CLASSES_H
#define ODDS_MEASURE_CLASSES_H

#include "family/family.h"
#include "measure/measure.h"

typedef struct {
    int64_t count;
    int classes;
    const char *const *names; /* they outlive the result */
    const double *outcomes;   /* the number of each row's class */
    const double *weights;    /* NULL for all 1 */

    /* Visits each row of positive weight once, on the calling thread, with the same bits each time.
     */
    odds_status (*sweep)(Job *job, void *source, RowVisitor visitor);
    void *source;
} ClassScores;

/* Fills `classes` and all after it, and of the other figures those that have a meaning: rows,
 * accuracy, log loss, their baselines, the Brier score and the mean AUC. Arrays are in job->kept.
 */
odds_status measure_classes(Job *job, const MeasureSpec *spec, const ClassScores *scores,
                            Evaluation *evaluation);

/* The same for each of some subgroups, in the same two sweeps. One without rows is left as it is.
 */
odds_status measure_classes_by(Job *job, const MeasureSpec *spec, const ClassScores *scores,
                               Groups by, Evaluation *evaluations);

#endif
