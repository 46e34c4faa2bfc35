/* Reads JSON (RFC 8259) as a stream, into lists of nine bytes a value. A model has a dozen values
 * for each term, which is too many to allocate one by one. */
#ifndef ODDS_MODEL_JSON_H
#define ODDS_MODEL_JSON_H

#include "base/arena.h"

typedef enum {
    IS_ABSENT,
    IS_NULL,
    IS_FALSE,
    IS_TRUE,
    IS_NUMBER,
    IS_TEXT,
    IS_LIST,
    IS_OBJECT
} JsonType;

typedef struct JsonItems JsonItems;

typedef union {
    uint64_t bits;
    double number;    /* finite */
    const char *text; /* UTF-8 */
    const JsonItems *items;
} JsonContent;

typedef struct {
    JsonType type;
    JsonContent as;
} Json;

/* Those of an object are its keys, which are distinct, and their values in turn. */
struct JsonItems {
    int64_t count;
    int64_t step; /* 1; or 0 where all are the same, and only one is kept */
    const uint8_t *types;
    const JsonContent *contents;
};

/* Each is absent unless the list or the object has it. */
static inline Json json_item(Json list, int64_t index) {
    if (list.type != IS_LIST || index >= list.as.items->count) return (Json){0};
    const JsonItems *items = list.as.items;
    return (Json){(JsonType)items->types[index * items->step],
                  items->contents[index * items->step]};
}

Json json_member(Json object, const char *key);

/* Fills `bytes`, and gives fewer than `count` only at the end. */
typedef size_t JsonFeed(void *context, char *bytes, size_t count);

typedef struct {
    const char *text;
    int64_t line;
} JsonFault;

/* The value lives in `arena`. It is absent after a fault, or if the arena has failed. */
Json json_read(Arena *arena, JsonFeed *feed, void *context, JsonFault *fault);

#endif
