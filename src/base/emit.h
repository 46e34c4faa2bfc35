/* JSON, streamed to a sink. Each value takes its key, which is NULL in a list and at the top. */
#ifndef ODDS_BASE_EMIT_H
#define ODDS_BASE_EMIT_H

#include "base/sink.h"

/* Starts zeroed, but for `sink`. */
typedef struct {
    Sink *sink;
    int depth;
    int line_depth; /* from this depth on values share a line; 0 while each has its own */
    bool started;   /* the innermost object or list has a value */
} Emitter;

/* `bracket` is '{' or '['. Closing the outermost ends the line. */
void emit_open(Emitter *out, const char *key, char bracket);
void emit_open_line(Emitter *out, const char *key, char bracket);
void emit_close(Emitter *out, char bracket);

/* A number that is not finite, and NULL text, are null. */
void emit_number(Emitter *out, const char *key, double value);
void emit_text(Emitter *out, const char *key, const char *text);
void emit_flag(Emitter *out, const char *key, bool value);
void emit_null(Emitter *out, const char *key);

#endif
