#include "model/document.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

Node node_member(Node object, const char *key) {
    node_require(object, object.json.type == IS_OBJECT, "an object");
    return (Node){object.document, json_member(object.json, key), object.key, key, -1};
}

void node_refuse(Node node, const char *expected) {
    Document *document = node.document;
    if (!document_is_sound(document)) return;
    char index[24] = "";
    if (node.index >= 0) (void)snprintf(index, sizeof index, "[%lld]", (long long)node.index);
    (void)snprintf(document->fault, sizeof document->fault, "%s%s%s%s %s %s",
                   node.section ? node.section : "", node.section ? "." : "",
                   node.key ? node.key : "", index,
                   node.json.type == IS_ABSENT ? "is absent, and must be" : "must be", expected);
}

int32_t node_length(Node list, int32_t count) {
    int64_t length = list.json.type == IS_LIST ? list.json.as.items->count : -1;
    if (count < 0 ? length >= 0 && length < INT32_MAX : length == count)
        return document_is_sound(list.document) ? (int32_t)length : 0;
    char expected[48] = "a list";
    if (count >= 0) (void)snprintf(expected, sizeof expected, "a list of length %d", count);
    node_refuse(list, expected);
    return 0;
}

bool node_says(Node node, const char *text) {
    return node.json.type == IS_TEXT && strcmp(node.json.as.text, text) == 0;
}

int32_t node_index(Node node, int32_t end) {
    double value = node_finite(node);
    if (value >= 0 && value < end && value == floor(value)) return (int32_t)value;
    char expected[48];
    (void)snprintf(expected, sizeof expected, "a whole number under %d", end);
    node_refuse(node, expected);
    return 0;
}

const char *node_text(Node node) {
    if (!node_require(node, node.json.type == IS_TEXT, "text")) return "";
    const char *text = text_clean(node.document->arena, span_of(node.json.as.text));
    node_require(node, text, "UTF-8");
    return text ? text : "";
}

int node_choice(Node node, const char *const *choices, int count) {
    for (int k = 0; k < count; k++)
        if (node_says(node, choices[k])) return k;
    char expected[160] = "one of";
    for (int k = 0; k < count; k++) {
        size_t used = strlen(expected);
        (void)snprintf(expected + used, sizeof expected - used, "%s %s", k ? "," : "", choices[k]);
    }
    node_refuse(node, expected);
    return 0;
}
