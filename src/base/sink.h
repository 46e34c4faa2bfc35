/* Buffered writing to an odds_output. A file appears whole or not at all. */
#ifndef ODDS_BASE_SINK_H
#define ODDS_BASE_SINK_H

#include "base/job.h"
#include "platform/platform.h"

/* The first failure sticks and later writes are dropped, so only sink_flush and sink_close need a
 * check. */
typedef struct {
    odds_output output;
    Replacement replacement; /* of output.path */
    Errno problem;
    size_t used;
    char buffer[1 << 15];
} Sink;

/* Once this succeeds, sink_close must follow. */
odds_status sink_open(Job *job, const odds_output *output, Sink *sink);

void sink_write(Sink *sink, const char *bytes, size_t count);
void sink_text(Sink *sink, const char *text);
void sink_number(Sink *sink, double value);

/* Safe between tags, and in an attribute in double quotes. `text` ends in a zero byte. */
void sink_html(Sink *sink, const char *text, size_t length);
odds_status sink_flush(Job *job, Sink *sink);

/* Keeps the file if `status` is ODDS_OK, every byte was written and the job is not cancelled.
 * Returns the first failure. */
odds_status sink_close(Job *job, Sink *sink, odds_status status);

#endif
