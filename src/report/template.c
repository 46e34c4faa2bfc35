/* Fills the templates from a view. They are ours, so they are taken to be well formed. */
#include <string.h>

#include "base/sink.h"
#include "base/text.h"
#include "report/assets.h"
#include "report/view.h"

typedef struct {
    char sign; /* one of # ^ / >, or 0 for a text */
    Span name;
    const char *start, *end;
} Tag;

/* Its start is NULL when there is none. A tag that is alone on its line takes the line's end. */
static Tag next_tag(const char *text) {
    Tag tag = {.start = strstr(text, "{{")};
    if (!tag.start) return tag;
    const char *name = tag.start + 2;
    if (strchr("#^/>", *name)) tag.sign = *name++;
    tag.name = (Span){name, strcspn(name, "}")};
    tag.end = name + tag.name.length + 2;
    bool has_own_line = tag.start[-1] == '\n' && *tag.end == '\n';
    if (tag.sign && has_own_line) tag.end++;
    return tag;
}

static bool is_named(const char *name, Span wanted) {
    return *name == *wanted.text && strncmp(name, wanted.text, wanted.length) == 0 &&
           !name[wanted.length];
}

static const View *next_named(const View *view, Span name) {
    while (view && !is_named(view->name, name)) view = view->next;
    return view;
}

static const char *text_named(const View *view, Span name) {
    for (; view; view = view->parent) {
        const View *child = next_named(view->first, name);
        if (child && child->text) return child->text;
    }
    return "";
}

/* Safe between tags, and in an attribute in double quotes. */
static void write_escaped(Sink *sink, const char *text) {
    for (;; text++) {
        size_t plain = strcspn(text, "&<>\"");
        sink_write(sink, text, plain);
        text += plain;
        switch (*text) {
        case '&': sink_text(sink, "&amp;"); break;
        case '<': sink_text(sink, "&lt;"); break;
        case '>': sink_text(sink, "&gt;"); break;
        case '"': sink_text(sink, "&quot;"); break;
        default: return;
        }
    }
}

static const char *asset_named(Span name) {
    const Asset *asset = PAGE_ASSETS;
    while (asset->name && !is_named(asset->name, name)) asset++;
    return asset->name ? (const char *)asset->text + 1 : "";
}

/* What follows the section that begins at `text`. */
static const char *skip_section(const char *text) {
    for (int depth = 1; depth;) {
        Tag tag = next_tag(text);
        if (!tag.start) return text;
        depth += (tag.sign == '#' || tag.sign == '^') - (tag.sign == '/');
        text = tag.end;
    }
    return text;
}

/* Writes to the end of the section or the file, and returns what follows. A child with no children
 * of its own is a mere condition, which leaves the view as it was. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the templates nest
static const char *fill(Sink *sink, const char *text, const View *view) {
    for (Tag tag = next_tag(text); tag.start; tag = next_tag(text)) {
        sink_write(sink, text, (size_t)(tag.start - text));
        text = tag.end;
        if (tag.sign == '/') return text;
        if (tag.sign == '>') fill(sink, asset_named(tag.name), view);
        if (!tag.sign) write_escaped(sink, text_named(view, tag.name));
        if (tag.sign != '#' && tag.sign != '^') continue;

        const View *child = next_named(view->first, tag.name);
        if ((tag.sign == '#') != (child != NULL)) text = skip_section(tag.end);
        else if (!child) text = fill(sink, tag.end, view);
        for (; child && tag.sign == '#'; child = next_named(child->next, tag.name))
            text = fill(sink, tag.end, child->first ? child : view);
    }
    sink_text(sink, text);
    return "";
}

odds_status view_write(Job *job, const View *view, const odds_output *output) {
    Sink sink;
    TRY(sink_open(job, output, &sink));
    fill(&sink, asset_named(span_of("page.html")), view);
    return sink_close(job, &sink, ODDS_OK);
}
