#include "text.h"

#include <ctype.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { BLOCK_BYTES = 1 << 16 };

typedef struct Block {
    struct Block *older;
    size_t free;
    alignas(double) char bytes[];
} Block;

static Block *newest;

void *allocate(size_t count, size_t size) {
    size_t wanted = (count * size / alignof(double) + 1) * alignof(double);
    if (!newest || newest->free < wanted) {
        size_t capacity = wanted > BLOCK_BYTES ? wanted : BLOCK_BYTES;
        Block *block = calloc(1, sizeof *block + capacity);
        if (!block) {
            (void)fputs("oddsmith: out of memory\n", stderr);
            exit(EXIT_FAILURE);
        }
        block->older = newest;
        block->free = capacity;
        newest = block;
    }
    newest->free -= wanted;
    return newest->bytes + newest->free;
}

void release_all(void) {
    while (newest) {
        Block *older = newest->older;
        free(newest);
        newest = older;
    }
}

char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    char *text = allocate(size, 1);
    va_start(arguments, pattern);
    (void)vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}

const char *joined(const char *list, const char *separator, const char *item) {
    return format("%s%s%s", list, *list && *item ? separator : "", item);
}

bool spells(const char *text, const char *word, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (tolower((unsigned char)text[i]) != tolower((unsigned char)word[i])) return false;
    return !text[length];
}

bool equals(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

/* The code point at *text, which moves past it; negative for a stray byte. */
static int32_t next_code(const char **text) {
    int32_t code = 0;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*text, -1, &code);
    *text += length > 0 ? length : 1;
    return length > 0 ? code : -1;
}

/* Control characters, and those that reverse the rest of a line. */
static bool steers_terminal(int32_t code) {
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

const char *printable(const char *text) {
    const char *rest = text;
    bool plain = true;
    while (*rest && plain) plain = !steers_terminal(next_code(&rest));
    if (plain) return text;

    char *copy = allocate(strlen(text) + 1, strlen("\\xNN")), *end = copy;
    for (rest = text; *rest;) {
        const char *byte = rest;
        bool spelt_out = steers_terminal(next_code(&rest));
        for (; byte < rest; byte++)
            end += sprintf(end, spelt_out ? "\\x%02x" : "%c", (unsigned char)*byte);
    }
    return copy;
}

int width_of(const char *text, size_t length) {
    int width = 0;
    for (const char *end = text + length; text < end;)
        width += utf8proc_charwidth(next_code(&text));
    return width;
}

const char *shortened(const char *text, int width) {
    text = printable(text);
    int remaining = width_of(text, strlen(text));
    if (remaining <= width) return text;

    int tail_width = (width - 3) / 2, head_width = width - 3 - tail_width, passed = 0;
    const char *head_end = text, *tail = text;
    while (remaining > tail_width) {
        int step = utf8proc_charwidth(next_code(&tail));
        remaining -= step;
        passed += step;
        if (passed <= head_width) head_end = tail;
    }
    return format("%.*s...%s", (int)(head_end - text), text, tail);
}
