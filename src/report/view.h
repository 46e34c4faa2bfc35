/* What a page shows, as a tree of named texts. The templates hold all the markup and escape every
 * text, so nothing in a view can become markup. */
#ifndef ODDS_REPORT_VIEW_H
#define ODDS_REPORT_VIEW_H

#include "base/job.h"

typedef struct View View;

/* A text, or a group of views. Children that share a name are a list. */
struct View {
    const char *name; /* a literal */
    const char *text; /* NULL for a group */
    View *parent, *first, *last, *next;
    Arena *arena; /* while the tree is built. When it fails, additions are dropped */
};

/* NULL when out of memory. */
View *view_new(Arena *arena);

/* An empty group also serves as a flag. */
View *view_group(View *parent, const char *name);
void view_flag(View *parent, const char *name, bool raised);

/* Copies the text. NULL adds nothing. */
void view_text(View *parent, const char *name, const char *text);

/* A user's text, with control characters spelt out, cut to `most` bytes or to the length of a name.
 */
void view_quote(View *parent, const char *name, const char *text, size_t most);
void view_name(View *parent, const char *name, const char *text);

/* The same for a message or a command line, as a group of `part`s. Each is a `text` and then maybe
 * a `flag`, which the page keeps from breaking at its hyphens. */
void view_quote_flags(View *parent, const char *name, const char *text, size_t most);

enum { LONGEST_NAME = 100 };

/* A text that is added to piece by piece. */
typedef struct {
    View *view; /* NULL when out of memory */
    char *text;
    size_t length, capacity;
} Series;

Series view_series(View *parent, const char *name);
void series_append(Series *series, const char *text);

/* Appends one of a list of items, which are parted by spaces. */
void series_add(Series *series, const char *item);

/* Fills the template page.html. In a template, {{name}} is the nearest text of that name, going up;
 * {{#name}}...{{/name}} is repeated for each child of that name, and {{^name}}...{{/name}} stands
 * when there is none; {{>file}} is another embedded file. */
odds_status view_write(Job *job, const View *view, const odds_output *output);

#endif
