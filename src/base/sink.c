#include "base/sink.h"

#include <string.h>

#include "base/number.h"

static odds_status outcome(Job *job, const Sink *sink) {
    if (!sink->problem) return ODDS_OK;
    const char *name = sink->output.path ? sink->output.path : "the output";
    return FAIL(job, ODDS_BAD_FILE, "cannot write %s: %s", name, strerror(sink->problem));
}

odds_status sink_open(Job *job, const odds_output *output, Sink *sink) {
    if (!output || (!output->path && !output->write))
        return FAIL(job, ODDS_BAD_USAGE, "an output needs a path or a write function");
    sink->output = *output;
    sink->used = 0;
    sink->problem = output->path ? replacement_open(output->path, &sink->replacement) : 0;
    return outcome(job, sink);
}

static void send_bytes(Sink *sink, const char *bytes, size_t count) {
    if (!count || sink->problem) return;
    sink->problem = sink->output.path ? file_write(sink->replacement.file, bytes, count, NULL)
                                      : sink->output.write(sink->output.context, bytes, count);
}

static void send_buffer(Sink *sink) {
    send_bytes(sink, sink->buffer, sink->used);
    sink->used = 0;
}

void sink_write(Sink *sink, const char *bytes, size_t count) {
    if (sink->used + count > sizeof sink->buffer) send_buffer(sink);
    if (count > sizeof sink->buffer) {
        send_bytes(sink, bytes, count);
    } else if (count) {
        memcpy(sink->buffer + sink->used, bytes, count);
        sink->used += count;
    }
}

void sink_text(Sink *sink, const char *text) {
    sink_write(sink, text, strlen(text));
}

void sink_number(Sink *sink, double value) {
    NumberText number;
    size_t length = number_write(value, &number);
    sink_write(sink, number.text, length);
}

odds_status sink_flush(Job *job, Sink *sink) {
    send_buffer(sink);
    return outcome(job, sink);
}

odds_status sink_close(Job *job, Sink *sink, odds_status status) {
    if (status == ODDS_OK) status = sink_flush(job, sink);
    if (!sink->output.path) return status;
    if (status == ODDS_OK) sink->problem = replacement_sync(&sink->replacement);
    if (status == ODDS_OK) status = outcome(job, sink);
    if (status == ODDS_OK) status = job_poll(job, true); /* the last chance to cancel */
    sink->problem = replacement_close(&sink->replacement, status == ODDS_OK);
    return status == ODDS_OK ? outcome(job, sink) : status;
}

void sink_html(Sink *sink, const char *text, size_t length) {
    static const char SPECIAL[] = "&<>\"", *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    for (const char *end = text + length;; text++) {
        size_t plain = strcspn(text, SPECIAL);
        sink_write(sink, text, text + plain < end ? plain : (size_t)(end - text));
        text += plain;
        if (text >= end) return;
        sink_text(sink, ENTITIES[strchr(SPECIAL, *text) - SPECIAL]);
    }
}
