#include "model/document.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

Node node_member(Node object, const char *key) {
    node_require(object, json_is_object(object.json), "an object");
    return (Node){object.document, json_object_get(object.json, key), object.key, key, -1};
}

Node node_item(Node list, int64_t index) {
    list.json = json_array_get(list.json, (size_t)index);
    if (list.index < 0) list.index = index;
    return list;
}

bool node_is_null(Node node) {
    return !node.json || json_is_null(node.json);
}

bool node_require(Node node, bool holds, const char *expected) {
    Document *document = node.document;
    if (holds || !document_is_sound(document)) return document_is_sound(document);
    char index[24] = "";
    if (node.index >= 0) (void)snprintf(index, sizeof index, "[%lld]", (long long)node.index);
    (void)snprintf(document->fault, sizeof document->fault, "%s%s%s%s %s %s",
                   node.section ? node.section : "", node.section ? "." : "",
                   node.key ? node.key : "", index,
                   node.json ? "must be" : "is absent, and must be", expected);
    return false;
}

int32_t node_length(Node list, int32_t count) {
    size_t length = json_array_size(list.json);
    char expected[48] = "a list";
    if (count >= 0) (void)snprintf(expected, sizeof expected, "a list of length %d", count);
    bool fits = count < 0 ? length < INT32_MAX : length == (size_t)count;
    return node_require(list, json_is_array(list.json) && fits, expected) ? (int32_t)length : 0;
}

bool node_flag(Node node) {
    node_require(node, json_is_boolean(node.json), "true or false");
    return json_is_true(node.json);
}

double node_finite(Node node) {
    node_require(node, json_is_number(node.json), "a number");
    return json_number_value(node.json);
}

double node_figure(Node node) {
    if (node_is_null(node)) return NAN;
    const char *text = json_string_value(node.json);
    if (text && strcmp(text, "inf") == 0) return INFINITY;
    if (text && strcmp(text, "-inf") == 0) return -INFINITY;
    return node_finite(node);
}

int32_t node_index(Node node, int32_t end) {
    double value = node_finite(node);
    if (value >= 0 && value < end && value == floor(value)) return (int32_t)value;
    char expected[48];
    (void)snprintf(expected, sizeof expected, "a whole number under %d", end);
    node_require(node, false, expected);
    return 0;
}

const char *node_text(Node node) {
    if (!node_require(node, json_is_string(node.json), "text")) return "";
    Span span = {json_string_value(node.json), json_string_length(node.json)};
    const char *text = text_clean(node.document->arena, span);
    node_require(node, text, "UTF-8");
    return text ? text : "";
}

int node_choice(Node node, const char *const *choices, int count) {
    const char *text = json_string_value(node.json);
    for (int k = 0; text && k < count; k++)
        if (strcmp(text, choices[k]) == 0) return k;
    char expected[160] = "one of";
    for (int k = 0; k < count; k++) {
        size_t used = strlen(expected);
        (void)snprintf(expected + used, sizeof expected - used, "%s %s", k ? "," : "", choices[k]);
    }
    node_require(node, false, expected);
    return 0;
}
