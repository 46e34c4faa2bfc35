#include <string.h>
#include <unistd.h>

#include "show.h"

/* Past MOST_IN_FULL notices of one code, only the first few are spelt out. */
enum { MOST_IN_FULL = 4, SPELT_OUT_OF_MANY = 2, MOST_NAMED = 8 };

/* Only a terminal gets folded lines: in a log, a notice is one line. */
static void show_notice(const char *code, const char *message) {
    const char *tag = format("notice [%s]: ", code);
    put(stderr, WARNING, tag);
    if (isatty(STDERR_FILENO)) {
        put_wrapped(stderr, PLAIN, (int)strlen(tag), 2, message);
    } else {
        put(stderr, PLAIN, message);
        end_line(stderr);
    }
}

static void show_notices_coded(const odds_result *result, const char *code) {
    int64_t total = 0, seen = 0;
    FOR_EACH (notice, result, "notices") total += equals(text_in(notice, "code"), code);
    int64_t spelt_out = total <= MOST_IN_FULL ? total : SPELT_OUT_OF_MANY;

    const char *names = "";
    FOR_EACH (notice, result, "notices") {
        if (!equals(text_in(notice, "code"), code)) continue;
        const char *column = text_in(notice, "column");
        if (seen < spelt_out) show_notice(code, text_in(notice, "message"));
        else if (seen < spelt_out + MOST_NAMED && column)
            names = joined(names, ", ", shortened(column, 30));
        seen++;
    }
    if (total > spelt_out + MOST_NAMED) names = joined(names, ", ", "...");
    if (total > spelt_out)
        show_notice(code, format("likewise for %s: %s (--json lists every notice)",
                                 counted((double)(total - spelt_out), "more column"), names));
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
