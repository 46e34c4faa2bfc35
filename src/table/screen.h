/* Tells the columns that can predict from those that cannot. */
#ifndef ODDS_TABLE_SCREEN_H
#define ODDS_TABLE_SCREEN_H

#include "table/table.h"

typedef enum {
    SCREENED_USEFUL,
    SCREENED_CODES, /* useful, but whole numbers that may stand for levels */
    SCREENED_CONSTANT,
    SCREENED_DATES,
    SCREENED_IDENTIFIER
} Screening;

/* Judges a dense, inspected column on the rows of positive weight (NULL: all). A column that has
 * one value and some missing cells is constant only if it holds numbers. An ordinary column of
 * numbers is settled by its first few rows. */
odds_status column_screen(Job *job, const Table *table, int32_t column, const double *weights,
                          Screening *screening);

/* The same for text, from the cells of each level among `counted` rows. */
Screening levels_screen(const Column *column, const int64_t *cells, int64_t counted);

/* Raises the notice "similar-levels" if two of a text column's levels differ only in case. */
odds_status column_notice_similar_levels(Job *job, const Column *column);

#endif
