/* The text of errors and notices, and the options that it names.
 *
 * A format names an option in braces: {features}, {penalty firth}, {cv %d}. The message spells it
 * as the command's flag and keeps its position, so that another front end can spell it otherwise.
 * Arguments are never searched for braces, so a user's text stays as it is. */
#ifndef ODDS_BASE_MESSAGE_H
#define ODDS_BASE_MESSAGE_H

#include "base/arena.h"
#include "oddsmith.h"

/* Our own words, to be an argument of a format, with their braces read as a format's. */
typedef struct {
    char text[512];
} Advice;

Advice advice(const char *words);
#define ADVICE(words) (advice(words).text)

/* Each fills `error`, which may be NULL. */
void error_set(odds_error *error, odds_status status, const char *format, ...) PRINTF_LIKE(3, 4);
void error_vset(odds_error *error, odds_status status, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

#endif
