/* Symmetric band matrices and their Cholesky factors. Any thread may use them. */
#ifndef ODDS_LINALG_BAND_H
#define ODDS_LINALG_BAND_H

#include "base/arena.h"

/* Entry (j + d, j) is band_column(band, j)[d], for d up to `reach`. Those past the last row are 0.
 */
typedef struct {
    int size, reach;
    double *cells;
} Band;

static inline int64_t band_cells(Band band) {
    return (int64_t)band.size * (band.reach + 1);
}

static inline Band band_new(Arena *arena, int size, int reach) {
    return (Band){size, reach, NEW(arena, double, (int64_t)size *(reach + 1))};
}

static inline double *band_column(Band band, int j) {
    return band.cells + (int64_t)j * (band.reach + 1);
}

/* How many entries column j has under the diagonal. */
static inline int band_depth(Band band, int j) {
    return band.size - 1 - j < band.reach ? band.size - 1 - j : band.reach;
}

/* sum = a + factor·b; all three have one size and reach. */
void band_combine(Band a, double factor, Band b, Band sum);

/* y += factor·band·x */
void band_multiply(Band band, double factor, const double *x, double *y);

/* xᵀ·band·x */
double band_square(Band band, const double *x);

/* Replaces a positive definite matrix by L, with L·Lᵀ = matrix, and returns its log determinant. */
double band_factor(Band band);

/* Replace b by L⁻¹·b; by L⁻ᵀ·b; and by both in turn. */
void band_forward(Band factor, double *b);
void band_backward(Band factor, double *b);
void band_solve(Band factor, double *b);

/* Replaces b, whose rows are `width`, whole panels, long, by -L⁻¹·b: a product can only add. */
void band_forward_negated(Band factor, double *b, int width);

#endif
