/* The first rows of a file, split by one candidate delimiter. */
#ifndef ODDS_TABLE_SAMPLE_H
#define ODDS_TABLE_SAMPLE_H

#include "table/levels.h"
#include "table/stream.h"

typedef enum { CELL_EMPTY, CELL_MISSING, CELL_NUMBER, CELL_WORD } CellKind;

typedef struct {
    Span text; /* trimmed */
    CellKind kind;
    bool quoted;
} SampleCell;

typedef struct {
    Row row;
    bool after_empty; /* an empty row lies just above it */
    bool comment;     /* it starts with # or the like */
    int32_t count;    /* of cells; one more than MAX_COLUMNS stands for any more */
    int32_t used;     /* up to the last that is not empty */
    int32_t numbers, words;
    int32_t misquoted; /* cells with a quote at one end only */
    int32_t strays;    /* characters within words that would do as separators */
    int32_t expected;  /* distinct names that the caller will ask for, up to 64 */
    SampleCell *cells;
} SampleRow;

typedef struct {
    char delimiter;
    SampleRow *rows; /* none is empty */
    int32_t count;
    int32_t width;   /* the commonest count of cells, of two or more if any row has them */
    int32_t first;   /* the first row of that width */
    int32_t regular; /* how many rows have it */
} Sample;

/* What is known before the file is looked at. */
typedef struct {
    const MissingList *missing;
    Dictionary expected_names;
} Hints;

/* The cells point into the stream. False when out of memory. */
bool sample_take(Arena *arena, const Stream *stream, char delimiter, const Hints *hints,
                 Sample *sample);

/* How well the delimiter explains the rows; more is better. */
double sample_score(const Sample *sample);

/* Empty past the row's last cell. */
static inline SampleCell sample_cell(const SampleRow *row, int32_t column) {
    return column < row->count ? row->cells[column] : (SampleCell){.text = {"", 0}};
}

bool is_comment(Span line);

#endif
