/* Gram matrices of packed rows. A block of 4 by two vectors of sums stays in registers while two
 * panels stream past it. */
#include "kernel/kernel.h"
#include "kernel/vector.h"

enum { BLOCK_ROWS = 4 };

static inline Vec packed(const double *x, const double *centre, const double *scale,
                         double factor) {
    return (load(x) - load(centre)) * load(scale) * factor;
}

static void pack(const double *x, const double *centre, const double *scale, double factor,
                 int width, double *row, int64_t panel_step) {
    int j = 0;
    for (; j + PANEL_DOUBLES <= width; j += PANEL_DOUBLES, row += panel_step)
        for (int k = 0; k < PANEL_DOUBLES; k += LANES)
            store(row + k, packed(x + j + k, centre + j + k, scale + j + k, factor));
    for (; j < width; j++) *row++ = (x[j] - centre[j]) * scale[j] * factor;
}

static void pack_single(const double *x, const double *centre, const double *scale, double factor,
                        int width, float *row, int64_t panel_step) {
    int j = 0;
    for (; j + PANEL_FLOATS <= width; j += PANEL_FLOATS, row += panel_step) {
        for (int k = 0; k < PANEL_FLOATS; k += LANES) {
            Vec wide = packed(x + j + k, centre + j + k, scale + j + k, factor);
            HalfSingles narrow = __builtin_convertvector(wide, HalfSingles);
            memcpy(row + k, &narrow, sizeof narrow);
        }
    }
    for (; j < width; j++) *row++ = (float)((x[j] - centre[j]) * scale[j] * factor);
}

static inline void gram_block(const double *left, const double *right, int rows, double sign,
                              double *out, int64_t stride) {
    Vec sums[BLOCK_ROWS][2] = {{{0}}};
    for (int i = 0; i < rows; i++, left += PANEL_DOUBLES, right += PANEL_DOUBLES) {
        Vec low = load(right), high = load(right + LANES);
        for (int j = 0; j < BLOCK_ROWS; j++) {
            sums[j][0] = multiply_add(splat(left[j]), low, sums[j][0]);
            sums[j][1] = multiply_add(splat(left[j]), high, sums[j][1]);
        }
    }
    for (int j = 0; j < BLOCK_ROWS; j++, out += stride) {
        store(out, multiply_add(splat(sign), sums[j][0], load(out)));
        store(out + LANES, multiply_add(splat(sign), sums[j][1], load(out + LANES)));
    }
}

static void gram(const double *a, int rows, int64_t panel_step, int first, int last, double sign,
                 double *out, int64_t stride) {
    for (int panel = first; panel < last; panel += PANEL_DOUBLES) {
        const double *left = a + panel / PANEL_DOUBLES * panel_step;
        for (int k = 0; k < panel + PANEL_DOUBLES; k += 2 * LANES) {
            const double *right = a + k / PANEL_DOUBLES * panel_step + k % PANEL_DOUBLES;
            for (int j = 0; j < PANEL_DOUBLES && panel + j < last; j += BLOCK_ROWS)
                gram_block(left + j, right, rows, sign, out + (panel + j) * stride + k, stride);
        }
    }
}

static inline void gram_block_single(const float *left, const float *right, int rows, double *out,
                                     int64_t stride) {
    Singles sums[BLOCK_ROWS][2] = {{{0}}};
    for (int i = 0; i < rows; i++, left += PANEL_FLOATS, right += PANEL_FLOATS) {
        Singles low = load_singles(right), high = load_singles(right + SINGLE_LANES);
        for (int j = 0; j < BLOCK_ROWS; j++) {
            Singles factor = left[j] - (Singles){0};
            sums[j][0] = multiply_add_singles(factor, low, sums[j][0]);
            sums[j][1] = multiply_add_singles(factor, high, sums[j][1]);
        }
    }
    for (int j = 0; j < BLOCK_ROWS; j++, out += stride) {
        Singles row[2] = {sums[j][0], sums[j][1]};
        for (int k = 0; k < 2 * SINGLE_LANES; k += LANES)
            store(out + k, load(out + k) + widened((const float *)row + k));
    }
}

static void gram_single(const float *a, int rows, int64_t panel_step, int width, double *out,
                        int64_t stride) {
    for (int panel = 0; panel < width; panel += PANEL_FLOATS) {
        const float *left = a + panel / PANEL_FLOATS * panel_step;
        for (int k = 0; k < panel + PANEL_FLOATS; k += 2 * SINGLE_LANES) {
            const float *right = a + k / PANEL_FLOATS * panel_step + k % PANEL_FLOATS;
            for (int j = 0; j < PANEL_FLOATS && panel + j < width; j += BLOCK_ROWS)
                gram_block_single(left + j, right, rows, out + (panel + j) * stride + k, stride);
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
