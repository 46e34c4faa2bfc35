#include "model/document.h"

#include <stdio.h>
#include <string.h>

Node node_member(Node object, const char *key) {
    node_require(object, object.json.type == IS_OBJECT, "an object");
    return (Node){object.document, json_member(object.json, key), object.key, key, -1};
}

void document_refuse(Document *document, const char *section, const char *key, int64_t index,
                     bool absent, const char *expected) {
    if (!document_is_sound(document)) return;
    char place[24] = "";
    if (index >= 0) (void)snprintf(place, sizeof place, "[%lld]", (long long)index);
    (void)snprintf(document->fault, sizeof document->fault, "%s%s%s%s %s %s",
                   section ? section : "", section ? "." : "", key ? key : "", place,
                   absent ? "is absent, and must be" : "must be", expected);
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
