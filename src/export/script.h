/* Source text, put together from pieces in job->scratch. A piece is "" once memory has run out,
 * so one check can follow many. */
#ifndef ODDS_EXPORT_SCRIPT_H
#define ODDS_EXPORT_SCRIPT_H

#include "base/sink.h"

typedef struct {
    Job *job;
    Sink sink;
} Script;

const char *piece(Job *job, const char *format, ...) PRINTF_LIKE(2, 3);

/* Room for `text` with each byte grown to `growth`, and for quotes; NULL when out of memory. */
char *piece_room(Job *job, const char *text, size_t growth);

void put(Script *script, const char *format, ...) PRINTF_LIKE(2, 3);

/* Frees the pieces made since `mark`. Fails if memory ran out or the job was cancelled. */
odds_status script_rest(Script *script, Arena mark);

/* Closes the sink, and keeps a file only if every piece was made. */
odds_status script_close(Script *script, odds_status status);

#endif
