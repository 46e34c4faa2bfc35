#include "model/outline.h"

#include <string.h>

#include "model/file.h"

enum { BLOCK = 64 };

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

static void count_values(Outline *outline, int count) {
    const ShortText *keys = outline->keys;
    outline->values += count;
    if ((outline->depth == 3 && says(&keys[0], "terms") && says(&keys[1], "estimate")) ||
        (outline->depth == 4 && says(&keys[0], "by_class") && says(&keys[2], "estimate")))
        outline->terms += count;
    if (outline->depth == 2 && says(&keys[0], "left_out")) outline->left_out += count;
}

/* Most of a model is lists of numbers and flags, in which the only sign is the comma. This passes
 * such text a block at a time, in a loop that compilers vectorise. */
static const char *skip_plain_blocks(Outline *outline, const char *at, const char *end) {
    for (; end - at > BLOCK; at += BLOCK) {
        uint8_t commas = 0, others = 0;
        for (int k = 0; k < BLOCK; k++) {
            uint8_t byte = (uint8_t)at[k], brace = byte | ('{' - '[');
            commas = (uint8_t)(commas + (byte == ','));
            others |= (uint8_t)((byte == '"') | (byte == ':') | (brace == '{') | (brace == '}'));
        }
        if (others) break;
        count_values(outline, commas);
    }
    return at;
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
            count_values(outline, 1);
            break;
        case ',':
            count_values(outline, 1);
            outline->last_sign = ',';
            if (at[-(at > bytes)] != '"')
                at = skip_plain_blocks(outline, at + 1, bytes + count) - 1;
            continue;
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
