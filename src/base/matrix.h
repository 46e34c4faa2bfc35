/* A symmetric matrix or a triangular factor, of which the lower triangle counts. */
#ifndef ODDS_BASE_MATRIX_H
#define ODDS_BASE_MATRIX_H

#include "base/arena.h"

typedef struct {
    int size;
    int64_t stride; /* rows and columns are padded, for the Gram kernels */
    double *cells;
} Matrix;

static inline int64_t round_up(int64_t count, int64_t multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

/* An odd number of cache lines, so that a column's cells fall in different cache sets. */
static inline int64_t matrix_stride(int size) {
    return round_up(size, 16) + 8;
}

static inline Matrix matrix_new(Arena *arena, int size) {
    int64_t stride = matrix_stride(size);
    return (Matrix){size, stride, NEW(arena, double, stride *stride)};
}

static inline double *matrix_row(const Matrix *matrix, int row) {
    return matrix->cells + row * matrix->stride;
}

/* Entry (j, k) of a symmetric matrix. */
static inline double matrix_at(const Matrix *matrix, int j, int k) {
    return j >= k ? matrix_row(matrix, j)[k] : matrix_row(matrix, k)[j];
}

#endif
