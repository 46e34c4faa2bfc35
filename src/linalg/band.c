#include "linalg/band.h"

#include <math.h>

#include "kernel/kernel.h"

static const double LEAST_PIVOT = 1e-15; /* of the diagonal; rounding can leave less */

static inline void add_multiple(int count, double a, const double *restrict x, double *restrict y) {
    for (int k = 0; k < count; k++) y[k] += a * x[k];
}

void band_combine(Band a, double factor, Band b, Band sum) {
    for (int64_t k = 0, count = band_cells(sum); k < count; k++)
        sum.cells[k] = a.cells[k] + factor * b.cells[k];
}

void band_multiply(Band band, double factor, const double *x, double *y) {
    for (int j = 0; j < band.size; j++) {
        const double *column = band_column(band, j);
        double across = column[0] * x[j], own = factor * x[j];
        for (int d = 1, depth = band_depth(band, j); d <= depth; d++) {
            if (column[d] == 0) continue;
            across += column[d] * x[j + d];
            y[j + d] += column[d] * own;
        }
        y[j] += factor * across;
    }
}

double band_square(Band band, const double *x) {
    double sum = 0;
    for (int j = 0; j < band.size; j++) {
        const double *column = band_column(band, j);
        double across = column[0] * x[j] / 2;
        for (int d = 1, depth = band_depth(band, j); d <= depth; d++)
            across += column[d] * x[j + d];
        sum += 2 * across * x[j];
    }
    return sum;
}

double band_factor(Band band) {
    double log_determinant = 0, product = 1, largest = 0;
    for (int j = 0; j < band.size; j++) {
        double *column = band_column(band, j);
        int depth = band_depth(band, j);
        largest = column[0] > largest ? column[0] : largest;
        double pivot = column[0] > 0 ? column[0] : LEAST_PIVOT * largest + 1e-300;
        double inverse = 1 / (column[0] = sqrt(pivot));
        for (int d = 1; d <= depth; d++) column[d] *= inverse;
        for (int d = 1; d <= depth; d++)
            add_multiple(depth - d + 1, -column[d], column + d, band_column(band, j + d));
        product *= column[0];
        if (product < 1e100 && product > 1e-100) continue;
        log_determinant += log(product);
        product = 1;
    }
    return 2 * (log_determinant + log(product));
}

void band_forward(Band factor, double *b) {
    for (int j = 0; j < factor.size; j++) {
        const double *column = band_column(factor, j);
        b[j] /= column[0];
        add_multiple(band_depth(factor, j), -b[j], column + 1, b + j + 1);
    }
}

void band_forward_negated(Band factor, double *b, int width) {
    const Kernels *kernel = kernels();
    for (int j = 0; j < factor.size; j++) {
        int depth = j < factor.reach ? j : factor.reach;
        double *row = b + (int64_t)j * width, inverse = -1 / band_column(factor, j)[0];
        kernel->multiply(&(Product){1, depth, width, band_column(factor, j - depth) + depth, 0,
                                    factor.reach, row - (int64_t)depth * width, width, row,
                                    .c_row = 0});
        for (int k = 0; k < width; k++) row[k] *= inverse;
    }
}

void band_backward(Band factor, double *b) {
    for (int j = factor.size - 1; j >= 0; j--) {
        const double *column = band_column(factor, j);
        double known = 0;
        for (int d = band_depth(factor, j); d > 0; d--) known += column[d] * b[j + d];
        b[j] = (b[j] - known) / column[0];
    }
}

void band_solve(Band factor, double *b) {
    band_forward(factor, b);
    band_backward(factor, b);
}
