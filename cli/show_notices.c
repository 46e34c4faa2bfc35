#include <string.h>

#include "show.h"

/* Past MOST_IN_FULL notices of one code, only the first few are spelt out. */
enum { MOST_IN_FULL = 4, SPELT_OUT_OF_MANY = 2, MOST_NAMED = 8, NAME_WIDTH = 30 };

/* Only a terminal gets folded lines: in a log, a notice is one line. */
static void show_notice(const char *code, const char *message) {
    const char *tag = format("notice [%s]: ", code);
    put(stderr, WARNING, tag);
    if (is_terminal(stderr)) {
        put_wrapped(stderr, PLAIN, (int)strlen(tag), 2, message);
    } else {
        put(stderr, PLAIN, message);
        end_line(stderr);
    }
}

/* What follows the column's name, in a message that starts with it; else NULL. */
static const char *predicate_of(Entry notice) {
    const char *column = text_in(notice, "column"), *message = text_in(notice, "message");
    size_t length = column ? strlen(column) : 0;
    bool named = length && strncmp(message, column, length) == 0 && message[length] == ' ';
    return named ? message + length : NULL;
}

/* "a, b, c and 5 more": the columns of the notices with that code, but for the first `skipped`. */
static const char *columns_coded(const odds_result *result, const char *code, int64_t skipped) {
    const char *names = "";
    int64_t seen = 0, unnamed = 0;
    FOR_EACH (notice, result, "notices") {
        if (!equals(text_in(notice, "code"), code) || seen++ < skipped) continue;
        const char *column = text_in(notice, "column");
        if (seen > skipped + MOST_NAMED || !column) unnamed++;
        else names = joined(names, ", ", shortened(column, NAME_WIDTH));
    }
    return unnamed ? format("%s and %s more", names, as_count((double)unnamed)) : names;
}

/* Notices that say the same of several columns become one. */
static void show_notices_coded(const odds_result *result, const char *code) {
    int64_t total = 0, shown = 0;
    const char *common = NULL;
    FOR_EACH (notice, result, "notices") {
        if (!equals(text_in(notice, "code"), code)) continue;
        const char *predicate = predicate_of(notice);
        common = total++ == 0 || equals(predicate, common) ? predicate : NULL;
    }
    if (total > 1 && common) {
        show_notice(code, format("each of %s%s", columns_coded(result, code, 0), common));
        return;
    }
    int64_t spelt_out = total <= MOST_IN_FULL ? total : SPELT_OUT_OF_MANY;
    FOR_EACH (notice, result, "notices") {
        if (equals(text_in(notice, "code"), code) && shown++ < spelt_out)
            show_notice(code, text_in(notice, "message"));
    }
    if (total > spelt_out)
        show_notice(code, format("likewise %s", columns_coded(result, code, spelt_out)));
}

void show_notices(const odds_result *result) {
    (void)fflush(stdout); /* on a terminal, the two streams then read in order */
    const char *shown = " ";
    FOR_EACH (notice, result, "notices") {
        const char *code = text_in(notice, "code");
        if (strstr(shown, format(" %s ", code))) continue;
        shown = format("%s%s ", shown, code);
        show_notices_coded(result, code);
    }
}
