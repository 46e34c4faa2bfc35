/* Typed reading of a parsed model file. The first fault sticks, and later reads give harmless
 * values, so one check can follow many reads. */
#ifndef ODDS_MODEL_DOCUMENT_H
#define ODDS_MODEL_DOCUMENT_H

#include <jansson.h>

#include "base/job.h"

typedef struct {
    Arena *arena; /* for what is read */
    char fault[240];
} Document;

/* A value, and where it stands: `section`.`key`[`index`], of which any part may be absent. */
typedef struct {
    Document *document;
    const json_t *json; /* NULL when it is not there */
    const char *section, *key;
    int64_t index;
} Node;

static inline bool document_is_sound(const Document *document) {
    return !document->fault[0] && !document->arena->failed;
}

Node node_member(Node object, const char *key);
Node node_item(Node list, int64_t index);

/* Absent counts as null. */
bool node_is_null(Node node);

/* Records "columns.name[3] must be EXPECTED", unless `holds`. Returns whether all is sound. */
bool node_require(Node node, bool holds, const char *expected);

/* The length of a list; 0 after a fault. It must be `count`, unless that is negative. */
int32_t node_length(Node list, int32_t count);

bool node_flag(Node node);
double node_finite(Node node);

/* null is NaN, and "inf" and "-inf" are infinite. */
double node_figure(Node node);

/* A whole number from 0 up to `end`; 0 after a fault. */
int32_t node_index(Node node, int32_t end);

/* A trimmed NFC copy; "" after a fault. */
const char *node_text(Node node);

/* The index of the text among `count` choices; 0 after a fault. */
int node_choice(Node node, const char *const *choices, int count);

/* The model that a parsed text holds; `name` is the text's, for messages. */
odds_status model_from_json(Job *job, const char *name, const json_t *json, odds_model **made);

#endif
