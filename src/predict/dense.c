#include "predict/dense.h"

#include "kernel/fetch.h"
#include "kernel/kernel.h"

/* Each loop is compiled twice: for floats and for doubles. */
#define FOR_BOTH_TYPES static inline __attribute__((always_inline))

enum { ROWS_AT_ONCE = 8, COLUMNS_AT_ONCE = 8, DOUBLES_AHEAD = 128 };

/* Longer rows, fetched ahead whole, would leave the cache before their turn. */
enum { WIDEST_STREAM = 2048 };

typedef double Pair __attribute__((vector_size(2 * sizeof(double))));

FOR_BOTH_TYPES double cell(const void *column, int64_t at, bool single) {
    return single ? (double)((const float *)column)[at] : ((const double *)column)[at];
}

/* The scores stay in the cache while a few columns at a time stream past them. */
FOR_BOTH_TYPES void add_by_column(const DenseRun *run, int64_t first, int count, double *restrict z,
                                  bool single) {
    int32_t j = 0;
    for (; j + COLUMNS_AT_ONCE <= run->width; j += COLUMNS_AT_ONCE) {
        const void *const *columns = run->columns + j;
        const double *estimates = run->estimates + j;
        for (int i = 0; i < count; i++) {
            double sum = z[i];
            for (int k = 0; k < COLUMNS_AT_ONCE; k++)
                sum += estimates[k] * cell(columns[k], first + i, single);
            z[i] = sum;
        }
    }
    for (; j < run->width; j++)
        for (int i = 0; i < count; i++)
            z[i] += run->estimates[j] * cell(run->columns[j], first + i, single);
}

/* The sums of a few rows stay in registers, two to each. Those rows lie far apart, so that memory
 * is read in a few long streams. Each column asks ahead in one of them, which covers every line. */
FOR_BOTH_TYPES void add_by_row(const DenseRun *run, int64_t first, int count, double *restrict z,
                               bool single) {
    const int64_t stride = run->stride, size = single ? sizeof(float) : sizeof(double);
    const int64_t apart = count / ROWS_AT_ONCE, spacing = apart * stride;
    for (int i = 0; i < apart; i++) {
        Pair sums[ROWS_AT_ONCE / 2];
        for (int k = 0; k < ROWS_AT_ONCE; k += 2)
            sums[k / 2] = (Pair){z[i + k * apart], z[i + (k + 1) * apart]};
        for (int32_t j = 0; j < run->width; j++) {
            const char *column = (const char *)run->columns[j] + (first + i) * stride * size;
            fetch(column + (j & (ROWS_AT_ONCE - 1)) * spacing * size, DOUBLES_AHEAD);
            for (int k = 0; k < ROWS_AT_ONCE; k += 2)
                sums[k / 2] += run->estimates[j] * (Pair){cell(column, k * spacing, single),
                                                          cell(column, (k + 1) * spacing, single)};
        }
        for (int k = 0; k < ROWS_AT_ONCE; k++) z[i + k * apart] = sums[k / 2][k % 2];
    }
    for (int64_t i = apart * ROWS_AT_ONCE; i < count; i++)
        for (int32_t j = 0; j < run->width; j++)
            z[i] += run->estimates[j] * cell(run->columns[j], (first + i) * stride, single);
}

/* Whether the cells are doubles that follow one another, row after row, with a gap of one at most.
 */
static bool is_one_stream(const DenseRun *run) {
    int64_t gap = run->stride - run->width;
    if (run->single || run->width < 2 || run->width > WIDEST_STREAM || gap < 0 || gap > 1)
        return false;
    for (int32_t j = 1; j < run->width; j++)
        if (run->columns[j] != (const double *)run->columns[j - 1] + 1) return false;
    return true;
}

/* Returns how many of the rows it took. */
static int add_by_kernel(const DenseRun *run, int64_t first, int count, double *z) {
    if (count < ROWS_IN_ORDER || !kernels()->scores_in_order || !is_one_stream(run)) return 0;
    Cells cells = {count - count % ROWS_IN_ORDER, run->width, .stride = run->stride,
                   .by_row = (const double *)run->columns[0] + first * run->stride};
    kernels()->scores_in_order(&cells, run->estimates, z);
    return cells.rows;
}

void dense_add(const DenseRun *run, int64_t first, int count, double *restrict z) {
    int done = add_by_kernel(run, first, count, z);
    first += done, count -= done, z += done;
    if (run->stride == 1 && run->single) add_by_column(run, first, count, z, true);
    else if (run->stride == 1) add_by_column(run, first, count, z, false);
    else if (run->single) add_by_row(run, first, count, z, true);
    else add_by_row(run, first, count, z, false);
}
