/* Gram matrices of packed rows. A block of sums, a few rows by three vectors, fills the registers
 * while the panels stream past it (Goto and van de Geijn, 2008). */
#include "kernel/kernel.h"
#include "kernel/vector.h"

enum {
    BLOCK_ROWS = VECTOR_REGISTERS / 4,
    BLOCK_VECTORS = 3,
    ELIMINATED_PANELS = LANES > 2 ? 4 : 2
};

UNROLLED Vec packed(const double *x, const double *centre, const double *scale, double factor,
                    int j, int lanes) {
    return (load_some(x + j, lanes) - load_some(centre + j, lanes)) * load_some(scale + j, lanes) *
           factor;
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

/* `lanes` columns from j on, of every row. `one` is added to them. */
UNROLLED void pack_columns(const Packing *p, bool single, int j, int lanes, Vec one, int count,
                           const double *const *rows, const double *factors) {
    const int64_t panel = single ? PANEL_FLOATS : PANEL_DOUBLES;
    const int64_t at = j / panel * p->panel_step + j % panel;
    Vec centre = load_some(p->centre + j, lanes), scale = load_some(p->scale + j, lanes);
    float *singles = (float *)p->panels + at;
    double *doubles = (double *)p->panels + (single ? 0 : at);
#pragma GCC unroll 2
    for (int k = 0; k < count; k++) {
        Vec cells = factors[k] * multiply_add(load_some(rows[k] + j, lanes) - centre, scale, one);
        if (single) store_narrowed(singles + k * panel, cells);
        else store(doubles + k * panel, cells);
    }
}

UNROLLED void pack_rows_as(Packing p, bool single, int count, const int *listed, const double *h) {
    const double *rows[MOST_PACKED_ROWS];
    double factors[MOST_PACKED_ROWS];
    for (int k = 0; k < count; k++) rows[k] = p.cells + listed[k] * p.stride;
    for (int k = 0; k < count; k += LANES)
        store(factors + k, square_roots(load_some(h + k, count - k < LANES ? count - k : LANES)));
    int j = 0;
    for (; j + LANES <= p.width; j += LANES)
        pack_columns(&p, single, j, LANES, (Vec){0}, count, rows, factors);
    static const double unit[2 * PANEL_DOUBLES] = {[PANEL_DOUBLES] = 1};
    pack_columns(&p, single, j, p.width - j, load(unit + PANEL_DOUBLES - (p.width - j)), count,
                 rows, factors);
}

static void pack_rows(const Packing *p, int count, const int *rows, const double *h) {
    if (p->single) pack_rows_as(*p, true, count, rows, h);
    else pack_rows_as(*p, false, count, rows, h);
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

/* Entries go two at a time, which halves the loads and the loops. */
static void add_entries(const double *run, int width, const int32_t *positions,
                        const double *values, int count, double h, double *out, int64_t stride) {
    for (int a = count - 1; a >= 0; a -= 2) {
        double *row = out + positions[a] * stride, factor = h * values[a];
        double *above = a ? out + positions[a - 1] * stride : row,
               other = a ? h * values[a - 1] : 0;
        int j = 0;
        for (; j + LANES <= width; j += LANES) {
            store(above + j, multiply_add(splat(other), load(run + j), load(above + j)));
            store(row + j, multiply_add(splat(factor), load(run + j), load(row + j)));
        }
        for (; j < width; j++) above[j] += other * run[j], row[j] += factor * run[j];
        for (int b = 0; b < a; b++) {
            int32_t at = positions[b];
            double value = values[b];
            above[at] += other * value;
            row[at] += factor * value;
        }
        row[positions[a]] += factor * values[a];
    }
}

/* Several panels go abreast, since each column waits for the one before. */
UNROLLED void eliminate_panels(const Triangle *t, double *panels, int count, int64_t panel_step) {
    enum { EACH = PANEL_DOUBLES / LANES };
    for (int j = 0; j < t->size; j++) {
        const double *known = t->cells + j * t->stride;
        Vec sums[ELIMINATED_PANELS * EACH];
#pragma GCC unroll 16
        for (int v = 0; v < count * EACH; v++)
            sums[v] = load(panels + v / EACH * panel_step + j * PANEL_DOUBLES + v % EACH * LANES);
        for (int k = 0; k < j; k++) {
#pragma GCC unroll 16
            for (int v = 0; v < count * EACH; v++)
                sums[v] = multiply_add(
                    splat(-known[k]),
                    load(panels + v / EACH * panel_step + k * PANEL_DOUBLES + v % EACH * LANES),
                    sums[v]);
        }
#pragma GCC unroll 16
        for (int v = 0; v < count * EACH; v++)
            store(panels + v / EACH * panel_step + j * PANEL_DOUBLES + v % EACH * LANES,
                  sums[v] * t->inverse_diagonal[j]);
    }
}

static void eliminate(const Triangle *t, double *panels, int count, int64_t panel_step) {
    for (; count >= ELIMINATED_PANELS; count -= ELIMINATED_PANELS) {
        eliminate_panels(t, panels, ELIMINATED_PANELS, panel_step);
        panels += ELIMINATED_PANELS * panel_step;
    }
    for (int k = 0; k < count; k++) eliminate_panels(t, panels + k * panel_step, 1, panel_step);
}
