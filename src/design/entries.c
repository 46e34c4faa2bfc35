/* The loops over a tile's coded columns and sparse rows. Several coded columns go through each loop
 * together: their table look-ups then overlap, and so do the waits when one level comes twice in a
 * row. */
#include "design/tile.h"

enum { BUNDLE = 4, CODES_PER_LINE = 16 };

#define UNROLLED static inline __attribute__((always_inline))

/* How many coded columns from this one on can go together. */
static int bundle_size(const Design *design, int first) {
    int count = 0;
    while (count < BUNDLE && first + count < design->coded_count &&
           !design->coded[first + count].values)
        count++;
    return count == BUNDLE ? BUNDLE : count >= 2 ? 2 : 1;
}

UNROLLED void gather_codes(const Tile *tile, const CodedColumn *coded, int count, const double *w,
                           double *restrict z) {
    const int32_t *codes[BUNDLE];
    const double *by_code[BUNDLE];
    for (int k = 0; k < count; k++) {
        codes[k] = coded[k].codes + tile->first;
        by_code[k] = w + coded[k].stored;
    }
    int rows = tile->rows, ahead = tile->first + 2 * rows <= tile->design->length ? rows : 0;
    for (int i = 0; i < rows; i++) {
        for (int k = 0; i % CODES_PER_LINE == 0 && k < count; k++)
            __builtin_prefetch(codes[k] + i + ahead, 0, 2);
        double sum = z[i];
        for (int k = 0; k < count; k++) sum += by_code[k][codes[k][i]];
        z[i] = sum;
    }
}

UNROLLED void scatter_codes(const Tile *tile, const CodedColumn *coded, int count,
                            const double *restrict factor, double *sums) {
    const int32_t *codes[BUNDLE];
    double *by_code[BUNDLE];
    for (int k = 0; k < count; k++) {
        codes[k] = coded[k].codes + tile->first;
        by_code[k] = sums + coded[k].stored;
    }
    for (int i = 0, rows = tile->rows; i < rows; i++)
        for (int k = 0; k < count; k++) by_code[k][codes[k][i]] += factor[i];
}

static inline double value_at(const double *values, int64_t k, bool squared) {
    return !values ? 1 : squared ? values[k] * values[k] : values[k];
}

UNROLLED void gather_sparse(const Tile *tile, const double *values, bool squared, const double *w,
                            double *restrict z) {
    const int64_t *starts = tile->design->sparse.starts + tile->first;
    const int32_t *indices = tile->design->sparse.indices;
    for (int i = 0; i < tile->rows; i++) {
        double even = 0, odd = 0;
        int64_t k = starts[i], end = starts[i + 1];
        for (; k + 1 < end; k += 2) {
            even += value_at(values, k, squared) * w[indices[k]];
            odd += value_at(values, k + 1, squared) * w[indices[k + 1]];
        }
        if (k < end) even += value_at(values, k, squared) * w[indices[k]];
        z[i] += even + odd;
    }
}

UNROLLED void scatter_sparse(const Tile *tile, const double *values, const double *factor,
                             double *restrict sums, double *restrict squares) {
    const int64_t *starts = tile->design->sparse.starts + tile->first;
    const int32_t *indices = tile->design->sparse.indices;
    for (int i = 0; i < tile->rows; i++) {
        double scale = factor[i];
#pragma GCC unroll 2
        for (int64_t k = starts[i], end = scale == 0 ? k : starts[i + 1]; k < end; k++) {
            double value = value_at(values, k, false), part = scale * value;
            int32_t j = indices[k];
            sums[j] += part;
            if (squares) squares[j] += part * value;
        }
    }
}

void entries_gather(const Tile *tile, const double *w, bool squared, double *z) {
    const Design *design = tile->design;
    for (int k = 0, count; k < design->coded_count; k += count) {
        const CodedColumn *coded = &design->coded[k];
        count = bundle_size(design, k);
        if (count == BUNDLE) gather_codes(tile, coded, BUNDLE, w, z);
        else if (count == 2) gather_codes(tile, coded, 2, w, z);
        else
            for (int64_t i = 0, row = tile->first; i < tile->rows; i++, row++)
                z[i] +=
                    value_at(coded->values, row, squared) * w[coded->stored + coded->codes[row]];
    }
    if (!design->sparse.column_count) return;
    const double *values = design->sparse.values;
    if (!values) gather_sparse(tile, NULL, false, w + design->first_sparse, z);
    else if (squared) gather_sparse(tile, values, true, w + design->first_sparse, z);
    else gather_sparse(tile, values, false, w + design->first_sparse, z);
}

static void scatter_coded(const Tile *tile, const double *factor, bool squared, double *sums) {
    const Design *design = tile->design;
    for (int k = 0, count; k < design->coded_count; k += count) {
        const CodedColumn *coded = &design->coded[k];
        count = bundle_size(design, k);
        if (count == BUNDLE) scatter_codes(tile, coded, BUNDLE, factor, sums);
        else if (count == 2) scatter_codes(tile, coded, 2, factor, sums);
        else
            for (int64_t i = 0, row = tile->first; i < tile->rows; i++, row++)
                if (factor[i] != 0)
                    sums[coded->stored + coded->codes[row]] +=
                        factor[i] * value_at(coded->values, row, squared);
    }
}

void entries_moments(const Tile *tile, const double *factor, double *sums, double *squares) {
    const Design *design = tile->design;
    scatter_coded(tile, factor, false, sums);
    if (squares) scatter_coded(tile, factor, true, squares);
    if (!design->sparse.column_count) return;
    const double *values = design->sparse.values;
    sums += design->first_sparse;
    if (squares) scatter_sparse(tile, values, factor, sums, squares + design->first_sparse);
    else if (values) scatter_sparse(tile, values, factor, sums, NULL);
    else scatter_sparse(tile, NULL, factor, sums, NULL);
}
