/* Fills the templates from a tree. They are ours, so they are taken to be well formed, and every
 * text is escaped, so nothing in the tree can become markup.
 *
 *   {{path}}          the value at that path, from the nearest object that has it, going outwards
 *   {{path|form 3}}   in a form: one of figure_as for numbers; "cut 300", "whole", "flags" or
 *                     "words" (a key, with spaces) for text
 *   {{path|form|, }}  a list, with this between its values in place of a space
 *   {{#path}}...{{/path}}  for each entry of a list; once for anything else but null and false
 *   {{?path}}...{{/path}}  once for a number above 0, or a list with entries
 *   {{^path}}...{{/path}}  once where {{#path}} gives nothing
 *   {{>file}}         another embedded file
 */
#include <stdlib.h>
#include <string.h>

#include "base/sink.h"
#include "report/assets.h"
#include "report/page.h"

enum { LONGEST_NAME = 100, LONGEST_TEXT = 8000 };

typedef struct {
    char sign; /* one of # ? ^ / >, or 0 for a value */
    Span name, form, separator;
    int digits;
    const char *start, *end;
} Tag;

/* Its start is NULL when there is none. A tag that is alone on its line takes the line's end. */
static Tag next_tag(const char *text) {
    Tag tag = {.start = strstr(text, "{{"), .separator = {" ", 1}};
    if (!tag.start) return tag;
    const char *at = tag.start + 2;
    if (strchr("#?^/>", *at)) tag.sign = *at++;
    tag.name = (Span){at, strcspn(at, "|}")};
    at += tag.name.length;
    if (*at == '|') {
        char *end = NULL;
        tag.form = (Span){at + 1, strcspn(at + 1, " |}")};
        tag.digits = (int)strtol(at + 1 + tag.form.length, &end, 10);
        if (*end == '|') tag.separator = (Span){end + 1, strcspn(end + 1, "}")};
    }
    tag.end = strchr(at, '}') + 2;
    if (tag.sign && tag.start[-1] == '\n' && *tag.end == '\n') tag.end++;
    return tag;
}

typedef struct Scope {
    Tree node;
    const struct Scope *outer;
} Scope;

static Tree look_up(const Scope *scope, Span path) {
    Tree node = {0};
    for (; scope && !node.type; scope = scope->outer)
        node = tree_find(&scope->node, path.text, path.length);
    return node;
}

/* Control characters are spelt out, and a user's text is cut to the length of a name unless the
 * form says otherwise. "flags" keeps each --flag from breaking at its hyphens. */
static void write_text(Sink *sink, const char *text, const Tag *tag) {
    char quoted[LONGEST_TEXT];
    bool flags = span_is(tag->form, "flags");
    size_t most = flags                       ? LONGEST_TEXT
                  : span_is(tag->form, "cut") ? (size_t)tag->digits
                                              : LONGEST_NAME;
    if (!span_is(tag->form, "whole")) {
        text_printable(text, strlen(text), quoted, most);
        text = quoted;
        for (char *bar; span_is(tag->form, "words") && (bar = strchr(quoted, '_'));) *bar = ' ';
    }
    for (const char *space; flags && (space = strstr(text, " --"));) {
        sink_html(sink, text, (size_t)(space + 1 - text));
        text = space + 1 + strcspn(space + 1, " ,;");
        sink_text(sink, "<kbd>");
        sink_html(sink, space + 1, (size_t)(text - space - 1));
        sink_text(sink, "</kbd>");
    }
    sink_html(sink, text, strlen(text));
}

static void write_value(Sink *sink, Tree node, const Tag *tag) {
    for (int64_t k = 0; k < (node.type == TREE_LIST ? node.count : 1); k++) {
        Tree value = node.type == TREE_LIST ? tree_child(node, k) : node;
        if (k) sink_write(sink, tag->separator.text, tag->separator.length);
        if (value.text) write_text(sink, value.text, tag);
        if (value.type != TREE_NUMBER) continue;
        NumberText number = figure_as(tag->form, tag->digits, value.number);
        sink_html(sink, number.text, strlen(number.text));
    }
}

static const char *asset_named(Span name) {
    const Asset *asset = PAGE_ASSETS;
    while (asset->name && !span_is(name, asset->name)) asset++;
    return asset->name ? (const char *)asset->text + 1 : "";
}

/* What follows the section that begins at `text`. */
static const char *skip_section(const char *text) {
    for (int depth = 1; depth;) {
        Tag tag = next_tag(text);
        if (!tag.start) return text;
        depth += (tag.sign && strchr("#?^", tag.sign)) - (tag.sign == '/');
        text = tag.end;
    }
    return text;
}

static int64_t repetitions(char sign, Tree node) {
    if (sign == '?') return node.number > 0 || node.count > 0;
    int64_t count = node.type == TREE_LIST ? node.count
                    : node.type == TREE_NUMBER
                        ? !isnan(node.number)
                        : node.type == TREE_OBJECT || node.text || node.number > 0;
    return sign == '^' ? !count : count;
}

/* Writes to the end of the section or the file, and returns what follows. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the templates nest
static const char *fill(Sink *sink, const char *text, const Scope *scope) {
    for (Tag tag = next_tag(text); tag.start; tag = next_tag(text)) {
        sink_write(sink, text, (size_t)(tag.start - text));
        text = tag.end;
        if (tag.sign == '/') return text;
        if (tag.sign == '>') fill(sink, asset_named(tag.name), scope);
        if (!tag.sign) write_value(sink, look_up(scope, tag.name), &tag);
        if (!tag.sign || tag.sign == '>') continue;

        Tree node = look_up(scope, tag.name);
        int64_t count = repetitions(tag.sign, node);
        if (!count) text = skip_section(tag.end);
        for (int64_t k = 0; k < count; k++) {
            Scope inner = {node.type == TREE_LIST ? tree_child(node, k) : node, scope};
            text = fill(sink, tag.end, tag.sign == '#' ? &inner : scope);
        }
    }
    sink_text(sink, text);
    return "";
}

odds_status template_write(Job *job, Tree values, const odds_output *output) {
    Sink sink;
    TRY(sink_open(job, output, &sink));
    fill(&sink, asset_named(span_of("page.html")), &(Scope){values, NULL});
    return sink_close(job, &sink, ODDS_OK);
}
