/* Tells dates and times from other text, and reads them. */
#ifndef ODDS_TABLE_DATES_H
#define ODDS_TABLE_DATES_H

#include "base/specs.h"

/* 2024-01-31, 1/31/24, 31.01.2024, 31 Jan 2024, January 31, 2024 and the like, perhaps with a
 * weekday and a time. */
bool is_date(const char *text);

/* Of such a text, the seconds since 1970 in UTC; NaN if it lacks a year, or is no day of the
 * calendar. `order` settles one such as 01/02/03. A year of two digits is from 1969 to 2068. */
double date_seconds(const char *text, DateOrder order);

/* 20240131. */
bool is_date_number(double number);

/* 45322: a spreadsheet's count of days, for the years 1927 to 2064. */
bool is_day_count(double number);

typedef struct {
    int16_t year;
    uint8_t month, day; /* from 1 */
} CalendarDay;

/* Of a whole number of days since 1970, in the years that date_seconds reads. */
CalendarDay calendar_day(double days);

#endif
