#include "report/view.h"

#include <string.h>

#include "base/text.h"

View *view_new(Arena *arena) {
    View *view = NEW(arena, View, 1);
    if (view) view->arena = arena;
    return view;
}

static View *add_child(View *parent, const char *name, const char *text) {
    View *child = parent->arena->failed ? NULL : view_new(parent->arena);
    if (!child) return NULL;
    *child = (View){name, text, parent, .arena = parent->arena};
    *(parent->last ? &parent->last->next : &parent->first) = child;
    return parent->last = child;
}

View *view_group(View *parent, const char *name) {
    View *group = add_child(parent, name, NULL);
    return group ? group : parent;
}

void view_flag(View *parent, const char *name, bool raised) {
    if (raised) view_group(parent, name);
}

void view_text(View *parent, const char *name, const char *text) {
    if (text) add_child(parent, name, arena_text(parent->arena, text));
}

/* NULL when out of memory. */
static const char *printable(Arena *arena, const char *text, size_t most) {
    size_t length = strlen(text), spelt_out = 4 * length + 8;
    size_t capacity = spelt_out < most ? spelt_out : most;
    char *quoted = NEW(arena, char, (int64_t)capacity);
    if (quoted) text_printable(text, length, quoted, capacity);
    return quoted;
}

void view_quote(View *parent, const char *name, const char *text, size_t most) {
    if (text) add_child(parent, name, printable(parent->arena, text, most));
}

void view_quote_flags(View *parent, const char *name, const char *text, size_t most) {
    const char *rest = text ? printable(parent->arena, text, most) : NULL;
    if (!rest) return;
    View *parts = view_group(parent, name);
    while (*rest) {
        const char *space = strstr(rest, " --"), *flag = space ? space + 1 : strchr(rest, 0);
        size_t length = strcspn(flag, " ,;");
        View *part = view_group(parts, "part");
        add_child(part, "text", arena_span(parent->arena, rest, (size_t)(flag - rest)));
        if (length) add_child(part, "flag", arena_span(parent->arena, flag, length));
        rest = flag + length;
    }
}

void view_name(View *parent, const char *name, const char *text) {
    view_quote(parent, name, text, LONGEST_NAME);
}

Series view_series(View *parent, const char *name) {
    return (Series){.view = add_child(parent, name, "")};
}

void series_append(Series *series, const char *text) {
    size_t length = strlen(text), needed = series->length + length + 1;
    if (series->view && needed > series->capacity) {
        series->capacity = 4 * needed + 200;
        char *larger = NEW(series->view->arena, char, (int64_t)series->capacity);
        if (larger) series->view->text = memcpy(larger, series->view->text, series->length);
        else series->view = NULL;
        series->text = larger;
    }
    if (!series->view) return;
    memcpy(series->text + series->length, text, length + 1);
    series->length += length;
}

void series_add(Series *series, const char *item) {
    if (series->length) series_append(series, " ");
    series_append(series, item);
}
