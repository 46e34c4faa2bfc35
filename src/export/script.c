#include "export/script.h"

#include <string.h>

const char *piece(Job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&job->scratch, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

char *piece_room(Job *job, const char *text, size_t growth) {
    return NEW(&job->scratch, char, (int64_t)(strlen(text) * growth + 4));
}

void put(Script *script, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(&script->job->scratch, format, arguments);
    va_end(arguments);
    if (text) sink_text(&script->sink, text);
}

odds_status script_rest(Script *script, Arena mark) {
    CHECK_MEMORY(script->job, &script->job->scratch);
    arena_release(&script->job->scratch, mark);
    return job_poll(script->job, false);
}

odds_status script_close(Script *script, odds_status status) {
    if (!status && script->job->scratch.failed) status = OUT_OF_MEMORY(script->job);
    return sink_close(script->job, &script->sink, status);
}
