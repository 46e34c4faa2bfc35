#include "monitor/periods.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "table/dates.h"
#include "table/times.h"

enum { DAY = 86400, DAY_COUNT_OF_1970 = 25569 };

/* A week goes by its Monday. */
static NumberText period_name(double seconds, Period length) {
    double days = floor(seconds / DAY);
    if (length == PERIOD_WEEK) days = floor((days + 3) / 7) * 7 - 3;
    CalendarDay date = calendar_day(days);
    NumberText name;
    if (length == PERIOD_QUARTER)
        (void)snprintf(name.text, sizeof name.text, "%04d-Q%d", date.year, (date.month + 2) / 3);
    else
        (void)snprintf(name.text, sizeof name.text, "%04d-%02d-%02d", date.year, date.month,
                       date.day);
    if (length == PERIOD_MONTH) name.text[strlen("2024-01")] = 0;
    if (length == PERIOD_YEAR) name.text[strlen("2024")] = 0;
    return name;
}

static odds_status number_name(Job *job, Periods *periods, const Column *column, const char *name,
                               int32_t *number) {
    *number = dictionary_add(&periods->names, name, strlen(name));
    if (*number < 0) return OUT_OF_MEMORY(job);
    if (*number < MOST_CATEGORIES) return ODDS_OK;
    return FAIL(job, ODDS_BAD_USAGE, "{%s} takes up to %d values or periods, and %s has more; %s",
                periods->option, MOST_CATEGORIES, EXCERPT(column->name),
                ADVICE(periods->has_dates
                           ? "give a longer {period}"
                           : "make a column of bands from it, or give dates to {time}"));
}

/* 20240131; or a spreadsheet's 45322, which is a date only if the user speaks of periods. */
static double seconds_of_number(Periods *periods, double number) {
    periods->has_day_counts |= is_day_count(number);
    if (is_day_count(number) && periods->asked) return (number - DAY_COUNT_OF_1970) * DAY;
    if (!is_date_number(number)) return NAN;
    char dashed[40];
    int day = (int)number;
    (void)snprintf(dashed, sizeof dashed, "%d-%02d-%02d", day / 10000, day / 100 % 100, day % 100);
    return date_seconds(dashed, YEAR_FIRST);
}

odds_status periods_of_rows(Job *job, Periods *periods, const Table *table, int32_t index,
                            const int32_t **of_row) {
    const Column *column = &table->columns[index];
    int32_t *numbers = NEW(&job->scratch, int32_t, table->rows),
            *of_code = NEW(&job->scratch, int32_t, column->level_count + 1);
    double *filled = NEW(&job->scratch, double, table->rows);
    CHECK_MEMORY(job, &job->scratch);
    *of_row = numbers;
    const double *times = NULL;
    bool timed = strcmp(periods->option, "time") == 0;
    double number = NAN;
    if (timed && column->level_count && !number_parse(*column->levels, &number)) {
        for (int64_t row = 0; row < table->rows; row++) filled[row] = column->codes[row] >= 0;
        TRY(column_times(job, table, periods->option, index, filled, &times));
    }
    for (int32_t code = -1; code < column->level_count; code++) of_code[code + 1] = -1;
    for (int64_t row = 0; row < table->rows; row++) {
        int32_t code = column->codes[row], *known = &of_code[code + 1];
        if (*known < 0) {
            const char *name = code < 0 ? MISSING_LEVEL : column->levels[code];
            double seconds = times && code >= 0 ? times[row] : (double)NAN;
            if (timed && !times && number_parse(name, &number))
                seconds = seconds_of_number(periods, number);
            periods->has_dates |= !isnan(seconds);
            TRY(number_name(job, periods, column,
                            isnan(seconds) ? name : period_name(seconds, periods->length).text,
                            known));
        }
        numbers[row] = *known;
    }
    return ODDS_OK;
}

typedef struct {
    double number; /* infinite for a name that is none */
    const char *name;
    int32_t period;
} Named;

static int by_name(const void *left, const void *right) {
    const Named *a = left, *b = right;
    int missing = (strcmp(a->name, MISSING_LEVEL) == 0) - (strcmp(b->name, MISSING_LEVEL) == 0);
    return missing                  ? missing
           : a->number != b->number ? compare_numbers(a, b)
                                    : strcmp(a->name, b->name);
}

odds_status periods_in_order(Job *job, const Periods *periods, int32_t **order) {
    int32_t count = periods->names.count;
    Named *named = NEW(&job->scratch, Named, count);
    *order = NEW(&job->scratch, int32_t, count);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t k = 0; k < count; k++) {
        named[k] = (Named){0, periods->names.words[k].text, k};
        if (!number_parse(named[k].name, &named[k].number) || isnan(named[k].number))
            named[k].number = INFINITY;
    }
    qsort(named, (size_t)count, sizeof *named, by_name);
    for (int32_t k = 0; k < count; k++) (*order)[k] = named[k].period;
    return ODDS_OK;
}
