/* The size of odds_error is fixed for good, so the positions of the options follow the message's
 * zero byte, where there is room, and end in an empty one. */
#include "base/message.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* What braces become until the arguments are in place. */
#define OPEN "\x01"
#define CLOSE "\x02"

enum { SIZE = sizeof((odds_error){0}.message), MOST_OPTIONS = 16, SHORTEST_PIECE = 10 };

typedef struct {
    uint16_t start, end;
} Position;

Advice advice(const char *words) {
    Advice marked;
    (void)snprintf(marked.text, sizeof marked.text, "%s", words);
    for (char *at = marked.text; (at = strpbrk(at, "{}"));) *at = *(*at == '{' ? OPEN : CLOSE);
    return marked;
}

void error_vset(odds_error *error, odds_status status, const char *format, va_list arguments) {
    if (!error) return;
    char marked[SIZE], *out = error->message; /* an argument may be the message that is replaced */
    (void)vsnprintf(marked, SIZE, ADVICE(format), arguments);
    *error = (odds_error){status, ""};
    Position positions[MOST_OPTIONS] = {{0}};
    size_t length = 0, count = 0, start = 0;
    for (const char *at = marked; *at && length + SHORTEST_PIECE < SIZE; at += *at != 0) {
        size_t piece = strcspn(at, OPEN CLOSE);
        text_printable(at, piece, out + length, SIZE - 2 - length);
        length = strlen(out);
        at += piece;
        if (*at == *OPEN) start = length, out[length++] = '-', out[length++] = '-';
        if (*at == *CLOSE && count < MOST_OPTIONS)
            positions[count++] = (Position){(uint16_t)start, (uint16_t)length};
    }
    if (length + 1 + count * sizeof *positions <= SIZE)
        memcpy(out + length + 1, positions, count * sizeof *positions);
}

void error_set(odds_error *error, odds_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_vset(error, status, format, arguments);
    va_end(arguments);
}

int odds_error_option(const odds_error *error, int64_t index, size_t *start, size_t *end) {
    if (!error || !start || !end || index < 0 || index >= MOST_OPTIONS) return 0;
    Position position;
    const char *zero = memchr(error->message, 0, SIZE);
    size_t length = zero ? (size_t)(zero - error->message) : SIZE;
    size_t at = length + 1 + (size_t)index * sizeof position;
    if (at + sizeof position > SIZE) return 0;
    memcpy(&position, error->message + at, sizeof position);
    *start = position.start;
    *end = position.end;
    return *start < *end && *end <= length && strncmp(error->message + *start, "--", 2) == 0;
}
