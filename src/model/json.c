#include "model/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/dictionary.h"
#include "base/number.h"
#include "base/text.h"

enum { FIRST_WINDOW = 1 << 16, FIRST_PENDING = 256, DEEPEST = 2048, END = -1 };
enum { LOOKAHEAD = 8 }; /* a scan that stops this near the window's end may have been cut short */

typedef struct {
    size_t first; /* of its items, among the pending */
    JsonType type;
} Bracket;

typedef struct {
    Arena *arena;
    JsonFeed *feed;
    void *context;
    JsonFault *fault;

    /* The window holds the whole of a token, and a zero byte at `end`. */
    char *window, *at, *end;
    size_t window_size;
    bool drained;

    /* The items of the brackets that are open. */
    uint8_t *types;
    JsonContent *contents;
    size_t pending, room;
    Bracket *brackets;
    int depth;

    const char *last_text; /* which a repeat shares */
} Reader;

static bool refuse(Reader *reader, const char *why) {
    reader->fault->text = why;
    return false;
}

static bool lack_memory(Reader *reader) {
    reader->arena->failed = true;
    return false;
}

/* Moves what is unread to the window's start, and adds to it. False if there is no more. */
static bool refill(Reader *reader) {
    if (reader->drained) return false;
    size_t kept = (size_t)(reader->end - reader->at);
    memmove(reader->window, reader->at, kept + 1);
    char *window = reader->window;
    if (2 * kept > reader->window_size) window = realloc(window, (reader->window_size *= 2) + 1);
    if (window) reader->window = window;
    size_t wanted = reader->window_size - kept;
    size_t count = window ? reader->feed(reader->context, window + kept, wanted) : 0;
    reader->drained = count < wanted;
    reader->at = reader->window;
    reader->end = reader->window + kept + count;
    *reader->end = 0;
    return window || lack_memory(reader);
}

/* The next byte that is no blank. */
static inline int peek(Reader *reader) {
    for (;;) {
        unsigned char byte = (unsigned char)*reader->at;
        if (byte > ' ') return byte;
        if (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t') {
            reader->fault->line += byte == '\n';
            reader->at++;
        } else if (reader->at < reader->end) return byte;
        else if (!refill(reader)) return END;
    }
}

static bool enlarge(Reader *reader) {
    reader->room = reader->room ? 2 * reader->room : FIRST_PENDING;
    uint8_t *types = realloc(reader->types, reader->room);
    if (types) reader->types = types;
    JsonContent *contents = realloc(reader->contents, reader->room * sizeof *contents);
    if (contents) reader->contents = contents;
    return (types && contents) || lack_memory(reader);
}

static inline bool push(Reader *reader, JsonType type, JsonContent content) {
    if (reader->pending == reader->room && !enlarge(reader)) return false;
    reader->types[reader->pending] = (uint8_t)type;
    reader->contents[reader->pending++] = content;
    return true;
}

/* ---- Numbers and words ----------------------------------------------------------------------- */

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* There must be one. */
static inline char *skip_digits(char *at, bool *sound) {
    *sound &= is_digit(*at);
    while (is_digit(*at)) at++;
    return at;
}

static inline char *skip_number(char *at, bool *sound) {
    *sound = true;
    at += *at == '-';
    at = *at == '0' ? at + 1 : skip_digits(at, sound);
    if (*at == '.') at = skip_digits(at + 1, sound);
    if (*at == 'e' || *at == 'E') at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'), sound);
    return at;
}

static bool read_number(Reader *reader) {
    bool sound;
    char *stop = skip_number(reader->at, &sound);
    while (reader->end - stop < LOOKAHEAD && !reader->drained) {
        if (!refill(reader)) return false;
        stop = skip_number(reader->at, &sound);
    }
    if (!sound) return refuse(reader, "a value is expected");
    double number = *reader->at - '0';
    if (stop - reader->at > 1) number_scan(reader->at, stop, &number);
    if (isinf(number)) return refuse(reader, "a number is too large");
    reader->at = stop;
    return push(reader, IS_NUMBER, (JsonContent){.number = number});
}

static inline bool read_word(Reader *reader, const char *word, JsonType type) {
    size_t length = strlen(word);
    if (reader->end - reader->at < LOOKAHEAD) refill(reader);
    if ((size_t)(reader->end - reader->at) < length || memcmp(reader->at, word, length) != 0)
        return refuse(reader, "a value is expected");
    reader->at += length;
    return push(reader, type, (JsonContent){0});
}

/* ---- Texts ----------------------------------------------------------------------------------- */

/* Stops at the closing quote, or at a byte that no text may hold. It is `plain` if it is ASCII
 * without escapes. */
static char *skip_text(char *at, bool *plain) {
    *plain = true;
    for (; *at != '"' && (unsigned char)*at >= ' '; at++) {
        if (*at != '\\' && (unsigned char)*at < 0x80) continue;
        *plain = false;
        at += *at == '\\' && at[1];
    }
    return at;
}

/* The value of \uXXXX; negative for anything else. */
static int32_t code_unit(const char *at) {
    if (at[0] != '\\' || at[1] != 'u') return -1;
    int32_t unit = 0;
    for (int k = 2; k < 6; k++) {
        int letter = at[k] | ('a' - 'A');
        if (is_digit(at[k])) unit = 16 * unit + (at[k] - '0');
        else if (letter >= 'a' && letter <= 'f') unit = 16 * unit + 10 + (letter - 'a');
        else return -1;
    }
    return unit;
}

/* Passes an escape, and gives its code point; 0 or less for one that no text may hold. */
static int32_t read_escape(const char **at) {
    static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    const char *letter = strchr(LETTERS, (*at)[1]);
    if (letter) {
        *at += 2;
        return MEANINGS[letter - LETTERS];
    }
    int32_t high = code_unit(*at);
    if (high < 0) return -1;
    *at += 6;
    if (high < 0xd800 || high > 0xdfff) return high;
    int32_t low = code_unit(*at);
    if (high > 0xdbff || low < 0xdc00 || low > 0xdfff) return -1;
    *at += 6;
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

/* In place, since no escape is shorter than its meaning. NULL unless the result is UTF-8. */
static char *unescape(char *start, const char *stop) {
    char *out = start;
    for (const char *at = start; at < stop;) {
        if (*at != '\\') {
            *out++ = *at++;
            continue;
        }
        int32_t point = read_escape(&at);
        if (point <= 0) return NULL;
        out += utf8proc_encode_char(point, (utf8proc_uint8_t *)out);
    }
    return span_is_utf8((Span){start, (size_t)(out - start)}) ? out : NULL;
}

static bool read_text(Reader *reader) {
    bool plain;
    char *stop = skip_text(reader->at + 1, &plain);
    while (stop == reader->end && refill(reader)) stop = skip_text(reader->at + 1, &plain);
    if (reader->arena->failed) return false;
    if (*stop != '"') return refuse(reader, "a text lacks its closing quote");
    char *start = reader->at + 1;
    reader->at = stop + 1;
    if (!plain) stop = unescape(start, stop);
    if (!stop) return refuse(reader, "a text has a wrong escape, or is not UTF-8");
    *stop = 0;
    if (strcmp(start, reader->last_text) != 0)
        reader->last_text = arena_span(reader->arena, start, (size_t)(stop - start));
    JsonContent content = {0};
    content.text = reader->last_text;
    return content.text && push(reader, IS_TEXT, content);
}

/* ---- Lists and objects ----------------------------------------------------------------------- */

static bool check_keys(Reader *reader, size_t first) {
    Dictionary seen = {0};
    int32_t word = 0;
    size_t k = first;
    for (; k < reader->pending; k += 2) {
        const char *key = reader->contents[k].text;
        word = dictionary_add(&seen, key, strlen(key));
        if (word < 0 || (size_t)word != (k - first) / 2) break;
    }
    dictionary_free(&seen);
    if (word < 0) return lack_memory(reader);
    return k >= reader->pending || refuse(reader, "an object has a duplicate key");
}

static bool close_bracket(Reader *reader) {
    Bracket bracket = reader->brackets[--reader->depth];
    reader->at++;
    if (bracket.type == IS_OBJECT && !check_keys(reader, bracket.first)) return false;
    const uint8_t *types = reader->types + bracket.first;
    const JsonContent *contents = reader->contents + bracket.first;
    int64_t count = (int64_t)(reader->pending - bracket.first), same = count > 0;
    while (same < count && types[same] == *types && contents[same].bits == contents->bits) same++;
    int64_t kept = same < count ? count : count > 0;
    JsonItems items = {count, same < count, COPY(reader->arena, uint8_t, types, kept),
                       COPY(reader->arena, JsonContent, contents, kept)};
    JsonContent content = {0};
    content.items = COPY(reader->arena, JsonItems, &items, 1);
    reader->pending = bracket.first;
    return !reader->arena->failed && push(reader, bracket.type, content);
}

static bool open_bracket(Reader *reader, JsonType type) {
    if (reader->depth == DEEPEST) return refuse(reader, "the brackets are too deep");
    reader->brackets[reader->depth++] = (Bracket){reader->pending, type};
    reader->at++;
    return true;
}

static bool read_key(Reader *reader) {
    if (peek(reader) != '"') return refuse(reader, "a key is expected");
    if (!read_text(reader)) return false;
    if (peek(reader) != ':') return refuse(reader, "a colon is expected");
    reader->at++;
    return true;
}

/* Of a list or an object, only the opening bracket. */
static inline bool begin_value(Reader *reader) {
    switch (peek(reader)) {
    case '[': return open_bracket(reader, IS_LIST);
    case '{': return open_bracket(reader, IS_OBJECT);
    case '"': return read_text(reader);
    case 'n': return read_word(reader, "null", IS_NULL);
    case 'f': return read_word(reader, "false", IS_FALSE);
    case 't': return read_word(reader, "true", IS_TRUE);
    default: return read_number(reader);
    }
}

static bool read_all(Reader *reader) {
    if (!enlarge(reader) || !begin_value(reader)) return false;
    while (reader->depth) {
        const Bracket *bracket = &reader->brackets[reader->depth - 1];
        bool object = bracket->type == IS_OBJECT;
        int sign = peek(reader);
        if (sign == (object ? '}' : ']')) {
            if (!close_bracket(reader)) return false;
            continue;
        }
        if (reader->pending > bracket->first) {
            if (sign != ',') return refuse(reader, "a comma or a closing bracket is expected");
            reader->at++;
        }
        if ((object && !read_key(reader)) || !begin_value(reader)) return false;
    }
    return peek(reader) == END || refuse(reader, "more follows the end");
}

Json json_read(Arena *arena, JsonFeed *feed, void *context, JsonFault *fault) {
    *fault = (JsonFault){.line = 1};
    Reader reader = {arena,
                     feed,
                     context,
                     fault,
                     .window = malloc(FIRST_WINDOW + 1),
                     .window_size = FIRST_WINDOW,
                     .brackets = NEW(arena, Bracket, DEEPEST),
                     .last_text = ""};
    Json root = {0};
    arena->failed |= !reader.window;
    if (reader.window && reader.brackets) {
        reader.at = reader.end = reader.window;
        *reader.end = 0;
        if (read_all(&reader) && !arena->failed)
            root = (Json){(JsonType)reader.types[0], reader.contents[0]};
    }
    free(reader.window);
    free(reader.types);
    free(reader.contents);
    return root;
}

Json json_member(Json object, const char *key) {
    Json list = {IS_LIST, object.as};
    for (int64_t k = 0; object.type == IS_OBJECT && k < object.as.items->count; k += 2)
        if (strcmp(object.as.items->contents[k * object.as.items->step].text, key) == 0)
            return json_item(list, k + 1);
    return (Json){0};
}
