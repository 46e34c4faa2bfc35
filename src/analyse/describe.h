/* The command describe: each column, overall and by class, as a paper's first table has it. */
#ifndef ODDS_ANALYSE_DESCRIBE_H
#define ODDS_ANALYSE_DESCRIBE_H

#include "backend/backend.h"
#include "base/options.h"

/* Below, members are named as their JSON keys, and an undefined figure is NaN. Counts are under any
 * frequency weights, and all else under sampling weights too. */
typedef struct {
    double rows, missing; /* with a value, and without */
    double mean, deviation, median, lower_quartile, upper_quartile, lowest, highest;
} ColumnFigures;

typedef struct {
    double count, share; /* of the rows that have a value */
} LevelFigures;

/* An array by group has all the rows first, and then each class. */
typedef struct {
    const char *column;
    enum { DESCRIBED_NUMBER, DESCRIBED_FLAG, DESCRIBED_LEVELS } kind;
    ColumnFigures *figures; /* by group */
    TextList levels;        /* of a flag, "0" and "1" */
    LevelFigures *shares;   /* by group, and then level */
    double standardized_difference;
} DescribedColumn;

/* It is in job->kept. */
typedef struct {
    const char *target, *weights;
    bool sampled;
    TextList classes;
    double *rows; /* by group */
    double rows_without_outcome;
    Layout input;
    DescribedColumn *columns;
    int32_t count;
} Description;

odds_status describe(Job *job, const Options *options, const odds_data *data,
                     Description *description);

#endif
