#include <string.h>

#include "base/emit.h"
#include "result/result.h"

static void write_members(Emitter *out, const Section *section, int64_t index) {
    const char *item = (const char *)section->items + (size_t)index * section->shape->size;
    for (const Field *field = section->shape->fields; field->key; field++) {
        Member member = {field, item};
        if (field->type == FIELD_TEXT) emit_text(out, field->key, member_text(member));
        else if (field->type == FIELD_FLAG) emit_flag(out, field->key, member_number(member) != 0);
        else emit_number(out, field->key, member_number(member) + 0.0);
    }
}

static void write_list(Emitter *out, const char *key, const Section *section) {
    emit_open(out, key, '[');
    for (int64_t index = 0; index < section->count && !out->sink->problem; index++) {
        emit_open_line(out, NULL, '{');
        write_members(out, section, index);
        emit_close(out, '}');
    }
    emit_close(out, ']');
}

odds_status result_write_json(Job *job, const odds_result *result, const odds_output *output) {
    Sink sink;
    TRY(sink_open(job, output, &sink));
    Emitter *out = &(Emitter){.sink = &sink};
    emit_open(out, NULL, '{');
    for (int s = 0; s < result->count; s++) {
        const Section *section = &result->sections[s];
        if (section->unwritten) continue;
        const char *dot = strchr(section->path, '.');
        if (!dot && out->depth > 1) emit_close(out, '}');
        if (section->list) {
            write_list(out, dot ? dot + 1 : section->path, section);
        } else if (!section->count) {
            emit_null(out, section->path);
        } else {
            if (*section->path) emit_open(out, section->path, '{');
            write_members(out, section, 0);
        }
    }
    while (out->depth) emit_close(out, '}');
    return sink_close(job, &sink, ODDS_OK);
}
