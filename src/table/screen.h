/* Tells the columns that can predict from those that cannot. */
#ifndef ODDS_TABLE_SCREEN_H
#define ODDS_TABLE_SCREEN_H

#include "table/table.h"

typedef enum {
    LOOKS_USEFUL,
    LOOKS_LIKE_CODES, /* useful, but a few small whole numbers that may stand for levels */
    LOOKS_CONSTANT,
    LOOKS_LIKE_DATES,
    LOOKS_LIKE_IDENTIFIER
} Looks;

/* Judges a dense, inspected column on the rows of positive weight (NULL: all). A column of one
 * value and gaps is constant only if it holds numbers. An ordinary column of numbers is settled by
 * its first few rows. */
odds_status column_screen(Job *job, const Table *table, int32_t column, const double *weights,
                          Looks *looks);

/* The same for text, from the cells of each level among `counted` rows. */
Looks levels_screen(const Column *column, const int64_t *cells, int64_t counted);

/* Raises the notice "similar-levels" if two of a text column's levels differ only in case. */
odds_status column_notice_similar_levels(Job *job, const Column *column);

#endif
