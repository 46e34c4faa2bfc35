/* The text of a file or pipe: decompressed, and converted from the option "encoding". */
#ifndef ODDS_TABLE_SOURCE_H
#define ODDS_TABLE_SOURCE_H

#include "base/options.h"
#include "table/codec.h"

typedef struct Source Source;

/* `path` outlives the source; "-" is standard input. source_close follows, even after a failure. */
odds_status source_open(Job *job, const char *path, Source **opened);

const char *source_name(const Source *source);
const char *source_compression(const Source *source);

/* Fills `space` and moves it on. Room is left only at the end of the text. */
odds_status source_read(Job *job, Source *source, Space *space);

/* The share of the file that has been read; negative when its size is unknown. */
double source_progress(const Source *source);

/* Marks the start of `held`, which is the text read last. From here on a pipe is copied to an
 * unlinked temporary file; if that fails, only source_rewind does. */
void source_mark(const Job *job, Source *source, Span held);

/* After the end of the text, goes back to the mark. */
odds_status source_rewind(Job *job, Source *source);

void source_close(Source *source);

#endif
