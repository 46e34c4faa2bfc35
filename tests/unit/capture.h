/* An odds_output that gathers its bytes as text. */
#ifndef ODDS_TESTS_CAPTURE_H
#define ODDS_TESTS_CAPTURE_H

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "oddsmith.h"

/* Starts zeroed; the test frees `text`. */
typedef struct {
    char *text;
    size_t length;
} Capture;

static inline int capture_write(void *context, const char *bytes, size_t count) {
    Capture *capture = context;
    char *text = realloc(capture->text, capture->length + count + 1);
    if (!text) return ENOMEM;
    memcpy(text + capture->length, bytes, count);
    capture->length += count;
    text[capture->length] = 0;
    capture->text = text;
    return 0;
}

#define INTO_CAPTURE(capture) (&(odds_output){.write = capture_write, .context = (capture)})

#endif
