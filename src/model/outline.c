#include "model/outline.h"

#include <string.h>

#include "model/file.h"

static inline bool says(const ShortText *text, const char *word) {
    return text->length == strlen(word) && memcmp(text->text, word, strlen(word)) == 0;
}

static void read_in_string(Outline *outline, char byte) {
    ShortText *string = &outline->string;
    if (byte != '"' || outline->escaped) {
        outline->escaped = byte == '\\' && !outline->escaped;
        if (string->length < sizeof string->text) string->text[string->length++] = byte;
        return;
    }
    outline->in_string = false;
    outline->has_format |= outline->depth == 1 && outline->last_sign == ':' &&
                           says(&outline->keys[0], "format") && says(string, MODEL_FORMAT);
}

static void count_value(Outline *outline) {
    const ShortText *keys = outline->keys;
    outline->values++;
    outline->terms += outline->depth == 3 && says(&keys[0], "terms") && says(&keys[1], "estimate");
    outline->terms +=
        outline->depth == 4 && says(&keys[0], "by_class") && says(&keys[2], "estimate");
    outline->left_out += outline->depth == 2 && says(&keys[0], "left_out");
}

void outline_read(Outline *outline, const char *bytes, size_t count) {
    for (const char *at = bytes; at < bytes + count && !outline->ended; at++) {
        if (outline->in_string) {
            read_in_string(outline, *at);
            continue;
        }
        if (!outline->depth && *at != '{') {
            outline->ended = *at != ' ' && *at != '\t' && *at != '\n' && *at != '\r';
            continue;
        }
        switch (*at) {
        case '"':
            outline->in_string = true;
            outline->string.length = 0;
            continue;
        case '{':
        case '[':
            outline->depth++;
            count_value(outline);
            break;
        case ',': count_value(outline); break;
        case '}':
        case ']': outline->ended = --outline->depth == 0; break;
        case ':':
            if (outline->depth <= 3) outline->keys[outline->depth - 1] = outline->string;
            break;
        default: continue;
        }
        outline->last_sign = *at;
    }
}
