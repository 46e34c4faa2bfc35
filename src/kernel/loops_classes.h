/* Several scores a row: a matrix product that is blocked for the registers, and the softmax. */
#include "kernel/loops_link.h"

enum { MOST_PRODUCT_VECTORS = VECTOR_REGISTERS / 8, MOST_PRODUCT_ROWS = 8, SOFTMAX_ROWS = 32 };

/* sum + a[at]·b[from…], in floats if `single`. */
UNROLLED Vec add_product(bool single, const void *a, int64_t at, const void *b, int64_t from,
                         Vec sum) {
    if (!single)
        return multiply_add(splat(((const double *)a)[at]), load((const double *)b + from), sum);
    return (Vec)multiply_add_singles(((const float *)a)[at] - (Singles){0},
                                     load_singles((const float *)b + from), (Singles)sum);
}

/* `rows` by `vectors` sums stay in registers along the whole depth. */
UNROLLED void multiply_block(const Product *p, bool single, int first, int rows, int column,
                             int vectors) {
    const int64_t lanes = single ? SINGLE_LANES : LANES, a_row = p->a_row, c_row = p->c_row;
    const int64_t size = single ? sizeof(float) : sizeof(double), old_row = p->start ? 0 : c_row;
    const int64_t a_step = p->a_depth * size, b_step = p->b_row * size;
    const char *a = (const char *)p->a + first * a_row * size,
               *b = (const char *)p->b + column * size;
    double *c = p->c + first * c_row + column;
    const double *old = p->start ? p->start + column : c;
    Vec sums[MOST_PRODUCT_ROWS][MOST_PRODUCT_VECTORS];
#pragma GCC unroll 8
    for (int i = 0; i < rows; i++)
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++)
            sums[i][v] = single ? (Vec){0} : load(old + i * old_row + v * lanes);
    for (int left = p->depth; left > 0; left--, a += a_step, b += b_step)
#pragma GCC unroll 8
        for (int i = 0; i < rows; i++)
#pragma GCC unroll 4
            for (int v = 0; v < vectors; v++)
                sums[i][v] = add_product(single, a, i * a_row, b, v * lanes, sums[i][v]);
    const int64_t room = p->width - column;
#pragma GCC unroll 8
    for (int i = 0; i < rows; i++, c += c_row, old += old_row) {
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) {
            float halves[SINGLE_LANES];
            memcpy(halves, &sums[i][v], sizeof halves);
            int64_t low = v * lanes, high = low + LANES;
            store(c + low, single ? load(old + low) + widened(halves) : sums[i][v]);
            if (single && (v + 1 < vectors || high < room))
                store(c + high, load(old + high) + widened(halves + LANES));
        }
    }
}

UNROLLED void multiply_columns(const Product *p, bool single, int column, int vectors) {
    const int most = vectors == MOST_PRODUCT_VECTORS ? 6 : MOST_PRODUCT_ROWS;
    int i = 0;
    for (; i + most <= p->rows; i += most) multiply_block(p, single, i, most, column, vectors);
    for (; i + 2 <= p->rows; i += 2) multiply_block(p, single, i, 2, column, vectors);
    if (i < p->rows) multiply_block(p, single, i, 1, column, vectors);
}

/* A block that is one vector wide waits for its loads, so five are taken as three and two. */
UNROLLED void multiply_in(const Product *p, bool single) {
    const int lanes = single ? SINGLE_LANES : LANES;
    for (int column = 0, taken; column < p->width; column += taken * lanes) {
        int left = (p->width - column + lanes - 1) / lanes;
        taken = left < MOST_PRODUCT_VECTORS ? left : MOST_PRODUCT_VECTORS;
#if VECTOR_REGISTERS > 16
        if (left == 5) taken = 3;
        if (taken == 4) multiply_columns(p, single, column, 4);
        if (taken == 3) multiply_columns(p, single, column, 3);
#endif
        if (taken == 2) multiply_columns(p, single, column, 2);
        if (taken == 1) multiply_columns(p, single, column, 1);
    }
}

static void multiply(const Product *p) {
    if (p->single) multiply_in(p, true);
    else multiply_in(p, false);
}

static void narrow(const double *x, int64_t count, double centre, double scale, float *to) {
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES) store_narrowed(to + i, (load(x + i) - centre) * scale);
    for (; i < count; i++) to[i] = (float)((x[i] - centre) * scale);
}

UNROLLED void exponentiate_some(double *x, int vectors) {
    Vec e[ABREAST];
    FOR_ABREAST (vectors) e[v] = load(x + v * LANES);
    exps_of_negatives(e, vectors);
    FOR_ABREAST (vectors) store(x + v * LANES, e[v]);
}

static void exponentiate(double *x, int count) {
    int k = 0;
    for (; k + ABREAST * LANES <= count; k += ABREAST * LANES) exponentiate_some(x + k, ABREAST);
    for (; k < count; k += LANES) exponentiate_some(x + k, 1);
}

/* The other classes are summed apart from the row's own, so 1 - p keeps its digits. Each stage
 * runs over all the rows, whose work then overlaps, and logarithms are taken across them. */
static double softmax_few(int rows, int width, const int32_t *classes, const double *s, double *z,
                          double *slopes) {
    double lag[SOFTMAX_ROWS] = {0}, rest[SOFTMAX_ROWS] = {0}, mine[SOFTMAX_ROWS] = {0};
    double weights[SOFTMAX_ROWS] = {0}, inverse[SOFTMAX_ROWS];
    for (int i = 0; i < rows; i++) {
        double *row = z + i * width;
        Vec highest = load(row);
        for (int k = LANES; k < width; k += LANES) highest = larger(highest, load(row + k));
        double top = lane_max(highest);
        lag[i] = top - row[classes[i]];
        weights[i] = s ? s[i] : 1;
        for (int k = 0; k < width; k += LANES) store(row + k, load(row + k) - top);
    }
    exponentiate(z, rows * width);
    for (int i = 0; i < rows; i++)
        mine[i] = z[i * width + classes[i]], z[i * width + classes[i]] = 0;
    for (int i = 0; i < rows; i++) {
        Vec others = load(z + i * width);
        for (int k = LANES; k < width; k += LANES) others += load(z + i * width + k);
        rest[i] = lane_sum(others);
    }
    Vec loss = {0};
    for (int i = 0; i < rows; i += LANES) {
        Vec own = load(mine + i), others = load(rest + i), weight = load(weights + i);
        store(inverse + i, 1 / (own + others));
        loss += only_where((Bits)(weight > 0),
                           weight * (log1p_of_positive(others + (own - 1)) + load(lag + i)));
    }
    for (int i = 0; i < rows; i++, z += width, slopes += width) {
        double weight = weights[i], share = inverse[i];
        if (!(weight > 0)) {
            memset(slopes, 0, (size_t)width * sizeof *slopes);
            continue;
        }
        for (int k = 0; k < width; k += LANES) {
            Vec p = load(z + k) * share;
            store(z + k, p);
            store(slopes + k, p * weight);
        }
        z[classes[i]] = mine[i] * share;
        slopes[classes[i]] = -weight * rest[i] * share;
    }
    return lane_sum(loss);
}

static double softmax(int rows, int width, const int32_t *classes, const double *s, double *z,
                      double *slopes) {
    double loss = 0;
    for (int i = 0; i < rows; i += SOFTMAX_ROWS)
        loss += softmax_few(rows - i < SOFTMAX_ROWS ? rows - i : SOFTMAX_ROWS, width, classes + i,
                            s ? s + i : NULL, z + i * width, slopes + i * width);
    return loss;
}
