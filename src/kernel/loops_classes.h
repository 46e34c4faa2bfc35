/* Several scores a row: a matrix product that is blocked for the registers, and the softmax. */
#include "kernel/loops_link.h"

enum { MOST_PRODUCT_VECTORS = VECTOR_REGISTERS / 8, MOST_PRODUCT_ROWS = 8 };

/* `rows` by `vectors` sums stay in registers along the whole depth. */
UNROLLED void multiply_block(const Product *p, int first, int rows, int column, int vectors) {
    Vec sums[MOST_PRODUCT_ROWS][MOST_PRODUCT_VECTORS];
    const double *a = p->a + first * p->a_row, *b = p->b + column;
    double *c = p->c + first * p->c_row + column;
    const int64_t a_row = p->a_row, a_depth = p->a_depth, b_row = p->b_row, c_row = p->c_row;
#pragma GCC unroll 8
    for (int i = 0; i < rows; i++)
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) sums[i][v] = load(c + i * c_row + v * LANES);
    for (int left = p->depth; left > 0; left--, a += a_depth, b += b_row) {
#pragma GCC unroll 8
        for (int i = 0; i < rows; i++) {
            Vec factor = splat(a[i * a_row]);
#pragma GCC unroll 4
            for (int v = 0; v < vectors; v++)
                sums[i][v] = multiply_add(factor, load(b + v * LANES), sums[i][v]);
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < rows; i++)
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++) store(c + i * c_row + v * LANES, sums[i][v]);
}

UNROLLED void multiply_columns(const Product *p, int column, int vectors) {
    const int most = vectors == MOST_PRODUCT_VECTORS ? 6 : MOST_PRODUCT_ROWS;
    int i = 0;
    for (; i + most <= p->rows; i += most) multiply_block(p, i, most, column, vectors);
    for (; i + 2 <= p->rows; i += 2) multiply_block(p, i, 2, column, vectors);
    if (i < p->rows) multiply_block(p, i, 1, column, vectors);
}

static void multiply(const Product *p) {
    int column = 0, left = p->width / LANES;
    for (; left >= MOST_PRODUCT_VECTORS;
         left -= MOST_PRODUCT_VECTORS, column += MOST_PRODUCT_VECTORS * LANES)
        multiply_columns(p, column, MOST_PRODUCT_VECTORS);
#if VECTOR_REGISTERS > 16
    if (left == 3) multiply_columns(p, column, 3);
    if (left == 2) multiply_columns(p, column, 2);
#endif
    if (left == 1) multiply_columns(p, column, 1);
}

/* The other classes are summed apart from the row's own, so 1 - p keeps its digits. */
static double softmax(int rows, int width, const int32_t *classes, const double *s, double *z,
                      double *slopes) {
    double loss = 0;
    for (int i = 0; i < rows; i++, z += width, slopes += width) {
        double weight = s ? s[i] : 1, own = z[classes[i]];
        if (!(weight > 0)) {
            memset(slopes, 0, (size_t)width * sizeof *slopes);
            continue;
        }
        Vec highest = load(z), others = {0};
        for (int k = LANES; k < width; k += LANES) highest = larger(highest, load(z + k));
        double top = own;
        for (int lane = 0; lane < LANES; lane++) top = highest[lane] > top ? highest[lane] : top;
        Vec number = {0};
        for (int lane = 0; lane < LANES; lane++) number[lane] = lane;
        for (int k = 0; k < width; k += LANES) {
            Vec e = exp_of_negative(load(z + k) - top);
            store(z + k, e);
            others += only_where((Bits)(number != (double)(classes[i] - k)), e);
        }
        double rest = lane_sum(others), mine = z[classes[i]], inverse = 1 / (mine + rest);
        loss += weight * (own == top ? log1p(rest) : log(mine + rest) + (top - own));
        for (int k = 0; k < width; k += LANES) {
            Vec p = load(z + k) * inverse;
            store(z + k, p);
            store(slopes + k, p * weight);
        }
        slopes[classes[i]] = -weight * rest * inverse;
    }
    return loss;
}
