#include "table/dates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static const char *const MONTHS[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const WEEKDAYS[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};
static const char *const ORDINALS[] = {"st", "nd", "rd", "th", NULL};
static const char DIGITS[] = "0123456789";

typedef struct {
    long value;
    size_t digits; /* 0 for the name of a month */
} Part;

static size_t letters_at(const char *text) {
    size_t count = 0;
    while ((text[count] | ' ') >= 'a' && (text[count] | ' ') <= 'z') count++;
    return count;
}

/* Passes a word of at least `least` letters that starts one of `names`. */
static bool accept_name(const char **at, const char *const *names, size_t least) {
    size_t length = letters_at(*at);
    for (; length >= least && *names; names++) {
        if (strlen(*names) < length || !text_spans_alike(*at, length, *names, length)) continue;
        *at += length;
        return true;
    }
    return false;
}

static bool accept_part(const char **at, Part *part) {
    *part = (Part){.digits = strspn(*at, DIGITS)};
    if (!part->digits) return accept_name(at, MONTHS, 3);
    if (part->digits > 4) return false;
    part->value = strtol(*at, NULL, 10);
    *at += part->digits;
    accept_name(at, ORDINALS, 2);
    return true;
}

static bool is_day(Part part) {
    return part.digits && part.digits <= 2 && part.value >= 1 && part.value <= 31;
}

static bool is_month(Part part) {
    return !part.digits || (is_day(part) && part.value <= 12);
}

static bool is_full_year(Part part) {
    return part.digits == 4 && part.value >= 1000;
}

static bool is_year(Part part) {
    return part.digits == 2 || is_full_year(part);
}

/* Nothing, or a time such as " 9:30 PM" or "T09:30:00.5+01:00". */
static bool is_time_or_end(const char *at) {
    if (!*at) return true;
    at += strspn(at, " ,T:");
    size_t hour = strspn(at, DIGITS);
    return hour >= 1 && hour <= 2 && at[hour] == ':' && strspn(at + hour + 1, DIGITS) == 2;
}

static bool is_month_and_year(Part a, Part b, char separator) {
    if (!a.digits) return is_year(b);
    bool padded = a.digits == 2 || b.digits == 2; /* 2024-01, but not the range 2000-5 */
    return padded && separator != '.' && separator != ' ' &&
           ((is_full_year(a) && a.value >= 1900 && a.value < 2200 && is_month(b)) ||
            (is_month(a) && is_full_year(b) && b.value >= 1900 && b.value < 2200));
}

bool is_date(const char *text) {
    const char *at = text;
    if (accept_name(&at, WEEKDAYS, 3)) at += strspn(at, ",. ");
    Part parts[3];
    char separators[2];
    for (int i = 0; i < 3; i++) {
        if (!accept_part(&at, &parts[i])) return false;
        if (i == 1 && !*at && !parts[1].digits) return is_day(parts[0]) || is_full_year(parts[0]);
        if (i == 1 && !*at) return is_month_and_year(parts[0], parts[1], separators[0]);
        if (i == 1 && !parts[0].digits && is_day(parts[1]) && is_time_or_end(at)) return true;
        if (i == 2) break;
        separators[i] = *at;
        if (span_of(at).length >= 3 && (!memcmp(at, "年", 3) || !memcmp(at, "月", 3))) at += 3;
        else at += strspn(at, "-/., ");
    }
    if (strncmp(at, "日", 3) == 0) at += 3;
    Part a = parts[0], b = parts[1], c = parts[2];
    if (!is_time_or_end(at)) return false;
    if (is_full_year(a)) return is_month(b) && is_day(c);
    bool named = !a.digits || !b.digits;
    if (!named && (separators[0] != separators[1] || !strchr("-/.", separators[0]))) return false;
    return is_year(c) && ((is_day(a) && is_month(b)) || (is_month(a) && is_day(b)));
}

bool is_date_number(double number) {
    if (number < 18000101 || number > 22001231 || number != trunc(number)) return false;
    long month = (long)number / 100 % 100, day = (long)number % 100;
    return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

bool is_day_count(double number) {
    return number >= 10000 && number <= 60000 && number == trunc(number);
}
