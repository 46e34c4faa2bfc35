/* What the tables are put together with. Text is in `scratch`, and empty if that has failed. */
#ifndef ODDS_PAPER_CELLS_H
#define ODDS_PAPER_CELLS_H

#include "base/figures.h"
#include "base/sink.h"
#include "paper/paper.h"

typedef struct {
    Arena *scratch;
    Tree *table, *headings, *rows, *notes;
    Tree *cells; /* of the row in hand */
} Paper;

Paper paper_begin(Arena *scratch, Tree *parent);
const char *paper_text(const Paper *paper, const char *format, ...) PRINTF_LIKE(2, 3);

static inline void paper_heading(const Paper *paper, const char *text) {
    tree_text(paper->headings, NULL, text);
}
static inline void paper_note(const Paper *paper, const char *text) {
    tree_text(paper->notes, NULL, text);
}

/* The cells that it is not given are blank. */
void paper_row(Paper *paper, const char *label, const char *under);
static inline void paper_cell(const Paper *paper, const char *text) {
    tree_text(paper->cells, NULL, text);
}

/* "Odds ratio (95% CI)", or without intervals the name alone. */
const char *with_confidence(const Paper *paper, const char *name, double level, bool intervals);

/* Each is blank for NaN. "2.20 (1.42 to 3.42)" has the decimals that it takes to show its width. */
const char *ratio_cell(const Paper *paper, double ratio, double low, double high);
const char *points_cell(const Paper *paper, double share, double low, double high);
const char *p_value_cell(const Paper *paper, double p);

/* Whose odds a ratio multiplies: "event = 1". */
const char *event_in_words(const Paper *paper, const odds_model *model);

/* How the model was fitted, and its intervals found. */
void note_methods(const Paper *paper, const odds_model *model, const char *intervals);

/* For the writers: a row's text in a column, of which 0 is the label. */
const char *cell_text(Tree row, int64_t column);
void latex_write(Arena *scratch, Tree table, Sink *sink);

#endif
