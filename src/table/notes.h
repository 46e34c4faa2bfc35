/* What people put below a table: notes, totals, and the fence of a Markdown block. */
#ifndef ODDS_TABLE_NOTES_H
#define ODDS_TABLE_NOTES_H

#include "table/syntax.h"

enum { MOST_NOTE_BYTES = 8192 };

/* "Total", or the like. */
bool is_total_label(Span text);

/* Three or more backticks or tildes, and perhaps a language. */
bool is_fence(Span line);

/* Whether no line of a text could be a row of a table of `width` columns. */
bool are_notes(Span text, Syntax syntax, int32_t width);

#endif
