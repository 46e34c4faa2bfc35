#include "base/emit.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"

/* A path need not be UTF-8, but JSON must. */
static void write_quoted(Sink *sink, const char *text) {
    bool sound = span_is_utf8(span_of(text));
    sink_write(sink, "\"", 1);
    const char *run = text;
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte >= ' ' && byte != '"' && byte != '\\' && (sound || byte < 0x80)) continue;
        char escape[8] = {'\\', *text};
        if (byte < ' ' || byte >= 0x80)
            (void)snprintf(escape, sizeof escape, "\\u%04x", byte < ' ' ? byte : 0xfffdU);
        sink_write(sink, run, (size_t)(text - run));
        sink_text(sink, escape);
        run = text + 1;
    }
    sink_write(sink, run, (size_t)(text - run));
    sink_write(sink, "\"", 1);
}

static void new_line(Emitter *out) {
    sink_write(out->sink, "\n", 1);
    for (int level = 0; level < out->depth; level++) sink_write(out->sink, "  ", 2);
}

static void begin_value(Emitter *out, const char *key) {
    if (out->started) sink_write(out->sink, ", ", out->line_depth ? 2 : 1);
    if (out->depth && !out->line_depth) new_line(out);
    out->started = true;
    if (!key) return;
    sink_write(out->sink, "\"", 1);
    sink_text(out->sink, key);
    sink_write(out->sink, "\": ", 3);
}

void emit_open(Emitter *out, const char *key, char bracket) {
    begin_value(out, key);
    sink_write(out->sink, &bracket, 1);
    out->depth++;
    out->started = false;
}

void emit_open_line(Emitter *out, const char *key, char bracket) {
    emit_open(out, key, bracket);
    if (!out->line_depth) out->line_depth = out->depth;
}

void emit_close(Emitter *out, char bracket) {
    out->depth--;
    if (out->started && !out->line_depth) new_line(out);
    if (out->line_depth > out->depth) out->line_depth = 0;
    sink_write(out->sink, &bracket, 1);
    out->started = true;
    if (!out->depth) new_line(out);
}

void emit_null(Emitter *out, const char *key) {
    begin_value(out, key);
    sink_text(out->sink, "null");
}

void emit_number(Emitter *out, const char *key, double value) {
    begin_value(out, key);
    if (isfinite(value)) sink_number(out->sink, value);
    else sink_text(out->sink, "null");
}

void emit_text(Emitter *out, const char *key, const char *text) {
    begin_value(out, key);
    if (text) write_quoted(out->sink, text);
    else sink_text(out->sink, "null");
}

void emit_flag(Emitter *out, const char *key, bool value) {
    begin_value(out, key);
    sink_text(out->sink, value ? "true" : "false");
}
