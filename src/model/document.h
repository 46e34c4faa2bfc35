/* Typed reading of a parsed model file. The first fault sticks, and later reads give harmless
 * values, so one check can follow many reads. */
#ifndef ODDS_MODEL_DOCUMENT_H
#define ODDS_MODEL_DOCUMENT_H

#include <math.h>
#include <string.h>

#include "base/job.h"
#include "base/text.h"
#include "model/json.h"

typedef struct {
    Arena *arena; /* for what is read */
    char fault[240];
} Document;

/* A value, and where it stands: `section`.`key`[`index`], of which any part may be absent. */
typedef struct {
    Document *document;
    Json json;
    const char *section, *key;
    int64_t index;
} Node;

static inline bool document_is_sound(const Document *document) {
    return !document->fault[0] && !document->arena->failed;
}

Node node_member(Node object, const char *key);

static inline Node node_item(Node list, int64_t index) {
    list.json = json_item(list.json, index);
    if (list.index < 0) list.index = index;
    return list;
}

/* Absent counts as null. */
static inline bool node_is_null(Node node) {
    return node.json.type == IS_ABSENT || node.json.type == IS_NULL;
}

/* Records "columns.name[3] must be EXPECTED", unless there is a fault already. */
void document_refuse(Document *document, const char *section, const char *key, int64_t index,
                     bool absent, const char *expected);

/* In pieces, so that a loop over a list keeps its nodes in registers. */
static inline void node_refuse(Node node, const char *expected) {
    document_refuse(node.document, node.section, node.key, node.index, node.json.type == IS_ABSENT,
                    expected);
}

/* Refuses unless `holds`. Returns whether all is sound. */
static inline bool node_require(Node node, bool holds, const char *expected) {
    if (!holds) node_refuse(node, expected);
    return holds && document_is_sound(node.document);
}

/* The length of a list; 0 after a fault. It must be `count`, unless that is negative. */
int32_t node_length(Node list, int32_t count);

static inline bool node_flag(Node node) {
    node_require(node, node.json.type == IS_TRUE || node.json.type == IS_FALSE, "true or false");
    return node.json.type == IS_TRUE;
}

static inline double node_finite(Node node) {
    if (node.json.type == IS_NUMBER) return node.json.as.number;
    node_refuse(node, "a number");
    return 0;
}

/* Whether it is this text. */
static inline bool node_says(Node node, const char *text) {
    return node.json.type == IS_TEXT && strcmp(node.json.as.text, text) == 0;
}

/* null is NaN, and "inf" and "-inf" are infinite. */
static inline double node_figure(Node node) {
    if (node_is_null(node)) return NAN;
    if (node.json.type != IS_TEXT) return node_finite(node);
    if (node_says(node, "inf")) return INFINITY;
    return node_says(node, "-inf") ? -(double)INFINITY : node_finite(node);
}

/* A whole number from 0 up to `end`; 0 after a fault. */
static inline int32_t node_index(Node node, int32_t end) {
    double value = node_finite(node);
    if (value >= 0 && value < end && value == (int32_t)value) return (int32_t)value;
    node_refuse(node, arena_format(node.document->arena, "a whole number under %d", end));
    return 0;
}

/* A trimmed NFC copy; "" after a fault. */
static inline const char *node_text(Node node) {
    if (!node_require(node, node.json.type == IS_TEXT, "text")) return "";
    const char *text = text_clean(node.document->arena, span_of(node.json.as.text));
    node_require(node, text, "UTF-8");
    return text ? text : "";
}

/* The index of the text among `count` choices; 0 after a fault. */
int node_choice(Node node, const char *const *choices, int count);

/* The model that a parsed text holds; `name` is the text's, for messages. */
odds_status model_from_json(Job *job, const char *name, Json json, odds_model **made);

#endif
