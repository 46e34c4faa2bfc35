/* Gram matrices of packed rows. A block of sums, a few rows by three vectors, fills the registers
 * while the panels stream past it (Goto and van de Geijn, 2008). */
#include "kernel/kernel.h"
#include "kernel/vector.h"

enum { BLOCK_ROWS = VECTOR_REGISTERS / 4, BLOCK_VECTORS = 3 };

UNROLLED Vec packed(const double *x, const double *centre, const double *scale, double factor,
                    int j, int lanes) {
    return (load_some(x + j, lanes) - load_some(centre + j, lanes)) * load_some(scale + j, lanes) *
           factor;
}

static void pack(const double *x, const double *centre, const double *scale, double factor,
                 int width, double *row, int64_t panel_step) {
    int j = 0;
    for (; j + PANEL_DOUBLES <= width; j += PANEL_DOUBLES, row += panel_step)
        for (int k = 0; k < PANEL_DOUBLES; k += LANES)
            store(row + k, packed(x, centre, scale, factor, j + k, LANES));
    for (; j + LANES <= width; j += LANES, row += LANES)
        store(row, packed(x, centre, scale, factor, j, LANES));
    if (j < width) store(row, packed(x, centre, scale, factor, j, width - j));
}

static void pack_single(const double *x, const double *centre, const double *scale, double factor,
                        int width, float *row, int64_t panel_step) {
    int j = 0;
    for (; j + PANEL_FLOATS <= width; j += PANEL_FLOATS, row += panel_step)
        for (int k = 0; k < PANEL_FLOATS; k += LANES)
            store_narrowed(row + k, packed(x, centre, scale, factor, j + k, LANES));
    for (; j + LANES <= width; j += LANES, row += LANES)
        store_narrowed(row, packed(x, centre, scale, factor, j, LANES));
    if (j < width) store_narrowed(row, packed(x, centre, scale, factor, j, width - j));
}

static inline const double *column_at(const double *a, int64_t panel_step, int j) {
    return a + j / PANEL_DOUBLES * panel_step + j % PANEL_DOUBLES;
}

/* The block whose corner is at row j and column k. */
UNROLLED void gram_block(const double *a, int rows, int64_t panel_step, int j, int k, int vectors,
                         double sign, double *out, int64_t stride) {
    const double *left = column_at(a, panel_step, j), *right[BLOCK_VECTORS];
    for (int v = 0; v < vectors; v++) right[v] = column_at(a, panel_step, k + v * LANES);
    Vec sums[BLOCK_ROWS][BLOCK_VECTORS] = {{{0}}};
    for (int64_t at = 0; at < (int64_t)rows * PANEL_DOUBLES; at += PANEL_DOUBLES)
        for (int r = 0; r < BLOCK_ROWS; r++)
            for (int v = 0; v < vectors; v++)
                sums[r][v] = multiply_add(splat(left[at + r]), load(right[v] + at), sums[r][v]);
    for (int r = 0; r < BLOCK_ROWS; r++) {
        double *to = out + (j + r) * stride + k;
        for (int v = 0; v < vectors; v++, to += LANES)
            store(to, multiply_add(splat(sign), sums[r][v], load(to)));
    }
}

static void gram(const double *a, int rows, int64_t panel_step, int first, int last, double sign,
                 double *out, int64_t stride) {
    for (int j = first; j < last; j += BLOCK_ROWS) {
        for (int k = 0; k < j + BLOCK_ROWS; k += BLOCK_VECTORS * LANES) {
            int left = (j + BLOCK_ROWS - k - 1) / LANES + 1;
            if (left == 1) gram_block(a, rows, panel_step, j, k, 1, sign, out, stride);
            else if (left == 2) gram_block(a, rows, panel_step, j, k, 2, sign, out, stride);
            else gram_block(a, rows, panel_step, j, k, BLOCK_VECTORS, sign, out, stride);
        }
    }
}

static inline const float *single_column_at(const float *a, int64_t panel_step, int j) {
    return a + j / PANEL_FLOATS * panel_step + j % PANEL_FLOATS;
}

UNROLLED void gram_block_single(const float *a, int rows, int64_t panel_step, int j, int k,
                                int vectors, double *out, int64_t stride) {
    const float *left = single_column_at(a, panel_step, j), *right[BLOCK_VECTORS];
    for (int v = 0; v < vectors; v++)
        right[v] = single_column_at(a, panel_step, k + v * SINGLE_LANES);
    Singles sums[BLOCK_ROWS][BLOCK_VECTORS] = {{{0}}};
    for (int64_t at = 0; at < (int64_t)rows * PANEL_FLOATS; at += PANEL_FLOATS)
        for (int r = 0; r < BLOCK_ROWS; r++)
            for (int v = 0; v < vectors; v++)
                sums[r][v] = multiply_add_singles(left[at + r] - (Singles){0},
                                                  load_singles(right[v] + at), sums[r][v]);
    for (int r = 0; r < BLOCK_ROWS; r++) {
        double *to = out + (j + r) * stride + k;
        for (int v = 0; v < vectors; v++, to += SINGLE_LANES) {
            Singles sum = sums[r][v];
            store(to, load(to) + widened((const float *)&sum));
            store(to + LANES, load(to + LANES) + widened((const float *)&sum + LANES));
        }
    }
}

static void gram_single(const float *a, int rows, int64_t panel_step, int width, double *out,
                        int64_t stride) {
    for (int j = 0; j < width; j += BLOCK_ROWS) {
        for (int k = 0; k < j + BLOCK_ROWS; k += BLOCK_VECTORS * SINGLE_LANES) {
            int left = (j + BLOCK_ROWS - k - 1) / SINGLE_LANES + 1;
            if (left == 1) gram_block_single(a, rows, panel_step, j, k, 1, out, stride);
            else if (left == 2) gram_block_single(a, rows, panel_step, j, k, 2, out, stride);
            else gram_block_single(a, rows, panel_step, j, k, BLOCK_VECTORS, out, stride);
        }
    }
}

static void add_entries(const double *run, int width, const int32_t *positions,
                        const double *values, int count, double h, double *out, int64_t stride) {
    for (int a = 0; a < count; a++) {
        double *restrict row = out + positions[a] * stride, factor = h * values[a];
        int j = 0;
        for (; j + LANES <= width; j += LANES)
            store(row + j, multiply_add(splat(factor), load(run + j), load(row + j)));
        for (; j < width; j++) row[j] += factor * run[j];
        for (int b = 0; b <= a; b++) row[positions[b]] += factor * values[b];
    }
}
