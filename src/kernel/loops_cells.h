/* The loops over dense cells, in both layouts. Each works on up to four rows or columns at once.
 *
 * A pass takes scores and then the gradient of one tile. To keep memory busy throughout, each of
 * the two fetches half of the next tile. */
#include <math.h>

#include "kernel/kernel.h"
#include "kernel/vector.h"

enum { BUNDLE = 4, LONGEST_SHORT_ROW = 80 };

/* Up to BUNDLE runs of doubles: some rows of a tile, or some of its columns. */
typedef struct {
    const double *run[BUNDLE];
    int length;
    const double *next[BUNDLE / 2]; /* runs to fetch, `ahead` doubles on */
    int64_t ahead;
} Bundle;

static inline const double *run_at(const Cells *x, int index) {
    return x->by_row ? x->by_row + index * x->stride : x->by_column[index];
}

/* Runs `first` onwards. `half` says which half of the next tile goes with them. */
UNROLLED Bundle bundle_at(const Cells *x, int first, int count, int half) {
    Bundle bundle = {.length = x->by_row ? x->width : x->rows,
                     .ahead = x->by_row ? x->rows * x->stride : x->rows};
    int runs = x->by_row ? x->rows : x->width;
    for (int k = 0; k < count; k++) bundle.run[k] = run_at(x, first + k);
    for (int k = 0; k < count / 2; k++) bundle.next[k] = run_at(x, (first + half * runs) / 2 + k);
    return bundle;
}

UNROLLED void fetch_next(const Bundle *bundle, int count, int at) {
    for (int k = 0; k < count / 2; k++) fetch(bundle->next[k] + at, bundle->ahead);
}

UNROLLED void dots_step(const Bundle *bundle, int count, int at, int lanes, const double *v,
                        Vec *sums) {
    Vec factor = load_some(v + at, lanes);
    for (int k = 0; k < count; k++)
        sums[k] = multiply_add(load_some(bundle->run[k] + at, lanes), factor, sums[k]);
}

/* out[k] += run[k] · v */
UNROLLED void bundle_dots(Bundle bundle, int count, const double *v, double *out) {
    Vec sums[2][BUNDLE] = {{{0}}};
    int at = 0;
    for (; at + LINE_DOUBLES <= bundle.length; at += LINE_DOUBLES) {
        fetch_next(&bundle, count, at);
        for (int part = 0; part < LINE_DOUBLES / LANES; part++)
            dots_step(&bundle, count, at + part * LANES, LANES, v, sums[part % 2]);
    }
    if (at < bundle.length) fetch_next(&bundle, count, at);
    for (; LANES < LINE_DOUBLES && at + LANES <= bundle.length; at += LANES)
        dots_step(&bundle, count, at, LANES, v, sums[0]);
    if (at < bundle.length) dots_step(&bundle, count, at, bundle.length - at, v, sums[1]);
    for (int k = 0; k < count; k++) out[k] += lane_sum(sums[0][k] + sums[1][k]);
}

UNROLLED void combine_step(const Bundle *bundle, int count, int at, int lanes, const Vec *factors,
                           double *restrict out) {
    Vec sum = load_some(out + at, lanes);
    for (int k = 0; k < count; k++)
        sum = multiply_add(load_some(bundle->run[k] + at, lanes), factors[k], sum);
    store_some(out + at, sum, lanes);
}

/* out += Σₖ v[k]·run[k] */
UNROLLED void bundle_combine(Bundle bundle, int count, const double *v, double *restrict out) {
    Vec factors[BUNDLE];
    for (int k = 0; k < count; k++) factors[k] = splat(v[k]);
    int at = 0;
    for (; at + LINE_DOUBLES <= bundle.length; at += LINE_DOUBLES) {
        fetch_next(&bundle, count, at);
        for (int part = 0; part < LINE_DOUBLES / LANES; part++)
            combine_step(&bundle, count, at + part * LANES, LANES, factors, out);
    }
    if (at < bundle.length) fetch_next(&bundle, count, at);
    for (; LANES < LINE_DOUBLES && at + LANES <= bundle.length; at += LANES)
        combine_step(&bundle, count, at, LANES, factors, out);
    if (at < bundle.length) combine_step(&bundle, count, at, bundle.length - at, factors, out);
}

static void dot_runs(const Cells *x, int runs, int half, const double *v, double *out) {
    int k = 0;
    for (; k + BUNDLE <= runs; k += BUNDLE)
        bundle_dots(bundle_at(x, k, BUNDLE, half), BUNDLE, v, out + k);
    for (; k < runs; k++) bundle_dots(bundle_at(x, k, 1, half), 1, v, out + k);
}

static void combine_runs(const Cells *x, int runs, int half, const double *v, double *out) {
    int k = 0;
    for (; k + BUNDLE <= runs; k += BUNDLE)
        bundle_combine(bundle_at(x, k, BUNDLE, half), BUNDLE, v + k, out);
    for (; k < runs; k++) bundle_combine(bundle_at(x, k, 1, half), 1, v + k, out);
}

/* The scores of LANES rows, which share the work of adding up their lanes. */
UNROLLED Vec scores_abreast(const double *row, int64_t stride, int width, const double *w) {
    int j = (width - 1) / LANES * LANES;
    Vec sums[LANES], last = load_some(w + j, width - j);
#pragma GCC unroll 8
    for (int k = 0; k < LANES; k++) sums[k] = load_some(row + k * stride + j, width - j) * last;
    for (int at = 0; at < j; at += LANES)
#pragma GCC unroll 8
        for (int k = 0; k < LANES; k++)
            sums[k] = multiply_add(load(row + k * stride + at), load(w + at), sums[k]);
    return lane_sums(sums);
}

/* The last few go the same way, so that equal rows get equal bits. */
static void score_short_rows(const Cells *x, const double *w, double *restrict z) {
    const int64_t stride = x->stride, rows = x->rows, width = x->width;
    const double *row = x->by_row;
    int i = 0;
    for (int64_t ahead = rows * stride; i + LANES <= rows; i += LANES, row += LANES * stride) {
        for (; ahead < (rows + (i + LANES) / 2) * stride; ahead += LINE_DOUBLES)
            fetch(x->by_row, ahead);
        store(z + i, load(z + i) + scores_abreast(row, stride, (int)width, w));
    }
    for (; i < rows; i++, row += stride) z[i] += scores_abreast(row, 0, (int)width, w)[0];
}

/* The sums of a strip of columns stay in registers. Its last vector has `lanes` of them. */
UNROLLED void gradient_of_strip(const Cells *x, int j, int vectors, int lanes, const double *r,
                                double *g) {
    const int64_t stride = x->stride, ahead = (x->rows + x->rows / 2) * stride;
    const double *row = x->by_row + j, *next = row;
    Vec sums[2][BUNDLE] = {{{0}}};
    int i = 0;
    for (; i + 2 <= x->rows; i += 2, row += 2 * stride, next += stride) {
        for (int at = 0; at < vectors * LANES; at += LINE_DOUBLES) fetch(next, ahead + at);
#pragma GCC unroll 8
        for (int k = 0; k < 2 * vectors; k++) {
            int odd = k % 2, v = k / 2;
            Vec cells = load_some(row + odd * stride + v * LANES, v + 1 < vectors ? LANES : lanes);
            sums[odd][v] = multiply_add(cells, splat(r[i + odd]), sums[odd][v]);
        }
    }
#pragma GCC unroll 4
    for (int v = 0; v < vectors; v++) {
        int taken = v + 1 < vectors ? LANES : lanes, at = v * LANES;
        Vec sum = sums[0][v] + sums[1][v];
        if (i < x->rows) sum = multiply_add(load_some(row + at, taken), splat(r[i]), sum);
        store_some(g + j + at, load_some(g + j + at, taken) + sum, taken);
    }
}

static void gradient_of_short_rows(const Cells *x, const double *r, double *g) {
    int j = 0;
    for (; j + BUNDLE * LANES <= x->width; j += BUNDLE * LANES)
        gradient_of_strip(x, j, BUNDLE, LANES, r, g);
    int left = x->width - j, lanes = (left + LANES - 1) % LANES + 1;
    if (left > 3 * LANES) gradient_of_strip(x, j, 4, lanes, r, g);
    else if (left > 2 * LANES) gradient_of_strip(x, j, 3, lanes, r, g);
    else if (left > LANES) gradient_of_strip(x, j, 2, lanes, r, g);
    else if (left > 0) gradient_of_strip(x, j, 1, lanes, r, g);
}

static void scores(const Cells *x, const double *w, double *z) {
    if (!x->by_row || !x->width) combine_runs(x, x->width, 0, w, z);
    else if (x->stride <= LONGEST_SHORT_ROW) score_short_rows(x, w, z);
    else dot_runs(x, x->rows, 0, w, z);
}

static void gradient(const Cells *x, const double *r, double *g) {
    if (!x->by_row) dot_runs(x, x->width, 1, r, g);
    else if (x->stride <= LONGEST_SHORT_ROW) gradient_of_short_rows(x, r, g);
    else combine_runs(x, x->rows, 1, r, g);
}

typedef struct {
    Vec sum, squares, low, high;
} Tally;

/* Adds cells x of weight s, and returns the squares of their deviations. */
UNROLLED Vec tally_add(Tally *tally, Vec x, Vec centre, Vec scale, Vec s) {
    Bits counts = (Bits)(s > 0);
    Vec d = only_where(counts, (x - centre) * scale), square = d * d;
    tally->sum = multiply_add(s, d, tally->sum);
    tally->squares = multiply_add(s, square, tally->squares);
    tally->low = smaller(tally->low, either(counts, x, splat(INFINITY)));
    tally->high = larger(tally->high, either(counts, x, splat(-INFINITY)));
    return square;
}

/* `lanes` columns from j on, in `count` rows. */
UNROLLED void moments_across(const double *row, int64_t stride, int count, int j, int lanes,
                             const Vec *s, const Moments *m, Vec *norms) {
    Tally tally = {load_some(m->sum + j, lanes), load_some(m->squares + j, lanes),
                   load_some(m->low + j, lanes), load_some(m->high + j, lanes)};
    Vec centre = load_some(m->centre + j, lanes), scale = load_some(m->inverse_unit + j, lanes);
    for (int k = 0; k < count; k++)
        norms[k] += tally_add(&tally, load_some(row + k * stride + j, lanes), centre, scale, s[k]);
    store_some(m->sum + j, tally.sum, lanes);
    store_some(m->squares + j, tally.squares, lanes);
    store_some(m->low + j, tally.low, lanes);
    store_some(m->high + j, tally.high, lanes);
}

UNROLLED void moments_of_rows(const Cells *x, int first, int count, const double *s, Moments m,
                              double *norms) {
    const double *row = run_at(x, first);
    int64_t stride = x->stride, ahead = x->rows * stride;
    int width = x->width, j = 0;
    Vec weights[BUNDLE], squares[BUNDLE] = {{0}};
    for (int k = 0; k < count; k++) weights[k] = splat(s ? s[first + k] : 1);
    for (; j + LINE_DOUBLES <= width; j += LINE_DOUBLES) {
        for (int k = 0; k < count; k++) fetch(row + k * stride + j, ahead);
        for (int from = j; from < j + LINE_DOUBLES; from += LANES)
            moments_across(row, stride, count, from, LANES, weights, &m, squares);
    }
    for (int k = 0; k < count && j < width; k++) fetch(row + k * stride + j, ahead);
    for (; j < width; j += LANES)
        moments_across(row, stride, count, j, width - j < LANES ? width - j : LANES, weights, &m,
                       squares);
    for (int k = 0; k < count; k++) norms[first + k] += lane_sum(squares[k]);
}

static void moments_of_column(const double *column, int rows, const double *s, const Moments *m,
                              int j, double *norms) {
    Tally tally = {.low = splat(m->low[j]), .high = splat(m->high[j])};
    Vec centre = splat(m->centre[j]), scale = splat(m->inverse_unit[j]);
    int i = 0;
    for (; i + LANES <= rows; i += LANES) {
        fetch(column + i, rows);
        Vec weights = s ? load(s + i) : splat(1);
        store(norms + i,
              load(norms + i) + tally_add(&tally, load(column + i), centre, scale, weights));
    }
    for (; i < rows; i++)
        norms[i] += tally_add(&tally, splat(column[i]), centre, scale, (Vec){s ? s[i] : 1})[0];
    m->sum[j] += lane_sum(tally.sum);
    m->squares[j] += lane_sum(tally.squares);
    for (int lane = 0; lane < LANES; lane++) {
        if (tally.low[lane] < m->low[j]) m->low[j] = tally.low[lane];
        if (tally.high[lane] > m->high[j]) m->high[j] = tally.high[lane];
    }
}

static void add_moments(const Cells *x, const double *s, const Moments *moments, double *norms) {
    if (!x->by_row) {
        for (int j = 0; j < x->width; j++)
            moments_of_column(x->by_column[j], x->rows, s, moments, j, norms);
        return;
    }
    int i = 0;
    for (; !s && i + BUNDLE <= x->rows; i += BUNDLE) /* the usual case drops the weights' work */
        moments_of_rows(x, i, BUNDLE, NULL, *moments, norms);
    for (; i + BUNDLE <= x->rows; i += BUNDLE) moments_of_rows(x, i, BUNDLE, s, *moments, norms);
    for (; i < x->rows; i++) moments_of_rows(x, i, 1, s, *moments, norms);
}

static void widen(const float *from, int64_t stride, int rows, int width, double *to) {
    for (int i = 0; i < rows; i++, from += stride, to += width) {
        int j = 0;
        for (; j + LANES <= width; j += LANES) {
            if (j % PANEL_FLOATS == 0) fetch(from + j, rows * stride / 2);
            store(to + j, widened(from + j));
        }
        for (; j < width; j++) to[j] = from[j];
    }
}

static double sum_of(int64_t count, const double *a) {
    Vec sums = {0};
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES) sums += load(a + i);
    return lane_sum(sums + load_some(a + i, (int)(count - i)));
}

static double dot(int64_t count, const double *a, const double *b) {
    Vec sums[BUNDLE] = {{0}};
    int64_t i = 0;
    for (; i + BUNDLE * LANES <= count; i += BUNDLE * LANES)
        for (int k = 0; k < BUNDLE; k++)
            sums[k] = multiply_add(load(a + i + k * LANES), load(b + i + k * LANES), sums[k]);
    for (; i + LANES <= count; i += LANES)
        sums[0] = multiply_add(load(a + i), load(b + i), sums[0]);
    double rest = 0;
    for (; i < count; i++) rest += a[i] * b[i];
    return lane_sum((sums[0] + sums[1]) + (sums[2] + sums[3])) + rest;
}

static void add_scaled(int64_t count, double a, const double *x, double *y) {
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(y + i, multiply_add(splat(a), load(x + i), load(y + i)));
    for (; i < count; i++) y[i] += a * x[i];
}

static void mark_nonzeros(const double *x, int64_t count, uint64_t *bits) {
    enum { WORD = 64, AHEAD = 512 };
    for (; count >= WORD; count -= WORD, x += WORD) {
        uint64_t word = 0;
#pragma GCC unroll 8
        for (int k = 0; k < WORD; k += LANES) {
            if (k % LINE_DOUBLES == 0) fetch(x + k, AHEAD);
            word |= (uint64_t)nonzero_lanes(load(x + k)) << k;
        }
        *bits++ = word;
    }
    if (count) *bits = 0;
    for (int k = 0; k < count; k += LANES)
        *bits |=
            (uint64_t)nonzero_lanes(load_some(x + k, count - k < LANES ? (int)count - k : LANES))
            << k;
}
