/* Tells dates and times from other text. It never needs to know which day is meant. */
#ifndef ODDS_TABLE_DATES_H
#define ODDS_TABLE_DATES_H

#include <stdbool.h>

/* 2024-01-31, 1/31/24, 31.01.2024, 31 Jan 2024, January 31, 2024 and the like, perhaps with a
 * weekday and a time. */
bool is_date(const char *text);

/* 20240131. */
bool is_date_number(double number);

/* 45322: a spreadsheet's count of days, for the years 1927 to 2064. */
bool is_day_count(double number);

#endif
