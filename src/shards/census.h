/* What some shards hold, by column and by level: all that the driver learns of the rows before it
 * asks for sums. Censuses merge. */
#ifndef ODDS_SHARDS_CENSUS_H
#define ODDS_SHARDS_CENSUS_H

#include "frame/labels.h"
#include "shards/message.h"
#include "table/screen.h"

/* Past this a column's levels are forgotten, so that an identifier cannot fill the driver. */
enum { MOST_SHARED_LEVELS = 1000000 };

enum { SCREENING_COUNT = SCREENED_IDENTIFIER + 1 };

/* Of some of the rows that count. */
typedef struct {
    double rows, weight, positives;
    double guess, trust; /* Σ trust·coefficient, and Σ trust, over the shards' own fits */
} Tally;

typedef struct {
    const char *text;
    Tally tally;
} LevelTally;

typedef struct {
    double all_missing; /* in the rows that do not count too */
    const char *missing_spellings;
    Tally missing, filled;
    double votes[SCREENING_COUNT]; /* the rows of the shards in which it looks so */

    /* Of the filled cells of a column of numbers. */
    double mean, deviation, low, high;

    LevelTally *levels; /* in bytewise order, once merged */
    int32_t level_count;
    TextList order; /* of an ordered categorical */
    bool crowded;   /* it had over MOST_SHARED_LEVELS */
} ColumnCensus;

typedef struct {
    Labels labels;
    double rows_without_outcome;
    Tally all; /* its guess is of the mean score */

    /* Where labels are listed, they are the target's levels, whose `rows` include those that do not
     * count. */
    ColumnCensus *columns;
    int32_t column_count;
} Census;

void wire_census(Wire *wire, Census *census);

/* Merges one or more censuses of the same columns, in their order, into job->scratch. */
odds_status census_merge(Job *job, const Census *parts, int64_t count, Census *total);

/* A zeroed tally for a level that the merged column lacks. */
Tally census_level(const ColumnCensus *column, const char *text);

static inline void tally_add(Tally *sum, Tally part) {
    *sum =
        (Tally){sum->rows + part.rows, sum->weight + part.weight, sum->positives + part.positives,
                sum->guess + part.guess, sum->trust + part.trust};
}

#endif
