/* The Arrow types that can be read, and one cell of each as a number or as text. */
#ifndef ODDS_TABLE_ARROW_CELLS_H
#define ODDS_TABLE_ARROW_CELLS_H

#include "base/text.h"
#include "table/arrow_abi.h"
#include "table/fixed_point.h"

typedef enum {
    ARROW_UNREADABLE,
    ARROW_NULLS,
    ARROW_BOOLEANS,
    ARROW_SIGNED, /* also times of day and durations, which are read as seconds */
    ARROW_UNSIGNED,
    ARROW_FLOATS,
    ARROW_DECIMALS,
    ARROW_DATES,
    ARROW_TIMESTAMPS,
    ARROW_STRINGS, /* `width` is that of an offset */
    ARROW_VIEWS
} ArrowKind;

typedef struct {
    ArrowKind kind;
    int width;    /* bytes of a cell */
    int decimals; /* a whole number is in units of 10^-decimals */
} ArrowType;

ArrowType arrow_type(const char *format);

/* Whether the array has the buffers that its type needs, and at least `length` cells. */
bool arrow_array_fits(ArrowType type, const struct ArrowArray *array, int64_t length);

/* Below, `cell` counts from the array's offset. */

static inline bool arrow_bit(const void *bits, int64_t index) {
    return ((const uint8_t *)bits)[index / 8] >> (index % 8) & 1;
}

/* Not for ARROW_NULLS, which has no buffers. */
static inline bool arrow_is_null(const struct ArrowArray *array, int64_t cell) {
    return array->null_count && array->buffers[0] &&
           !arrow_bit(array->buffers[0], array->offset + cell);
}

/* A cell of whole numbers, such as an index into a dictionary. */
int64_t arrow_whole(ArrowType type, const struct ArrowArray *array, int64_t cell);

/* Cells of any type but text, from `first` on. What a null cell gives is of no meaning. */
void arrow_numbers(ArrowType type, const struct ArrowArray *array, int64_t first, int64_t count,
                   double *numbers);

/* Whether a cell of this type can have more digits than a double holds. */
static inline bool arrow_may_be_long(ArrowType type) {
    bool whole = type.kind == ARROW_SIGNED || type.kind == ARROW_UNSIGNED;
    return (whole || type.kind == ARROW_DECIMALS) && (type.width >= 8 || type.decimals < 0);
}

/* A cell that is not null, as a file would spell it: in the array itself, or in `spelling`. The
 * text is NULL if the cell points outside the array. */
Span arrow_text(ArrowType type, const struct ArrowArray *array, int64_t cell, Digits *spelling);

#endif
