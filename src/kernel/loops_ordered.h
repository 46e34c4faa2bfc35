/* Scores whose terms are added in order and never fused, so that they have the bits that a plain
 * loop gives. Each lane holds the sum of one row. */
#include "kernel/kernel.h"
#include "kernel/vector.h"

#ifdef __AVX2__
#include <immintrin.h>

/* Four lanes keep up with memory, and take the fewest shuffles to fill. */
enum { ORDERED_LANES = 4, DOUBLES_PAST_ROWS = 1024 };

static inline __m256d two_pairs(const double *low, const double *high) {
    return _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(low)), _mm_loadu_pd(high), 1);
}

static inline __m256d add_two_columns(__m256d sums, const double *x, int64_t stride,
                                      const double *w) {
    __m256d even = two_pairs(x, x + 2 * stride), odd = two_pairs(x + stride, x + 3 * stride);
    sums += _mm256_unpacklo_pd(even, odd) * w[0];
    return sums + _mm256_unpackhi_pd(even, odd) * w[1];
}

/* The rows are one stream, of which each column asks for one line that is to come. */
static void scores_in_order(const Cells *x, const double *w, double *z) {
    const int64_t stride = x->stride, width = x->width;
    const int64_t ahead = ROWS_IN_ORDER * stride + DOUBLES_PAST_ROWS;
    for (int i = 0; i < x->rows; i += ROWS_IN_ORDER) {
        const double *upper = x->by_row + i * stride, *lower = upper + ORDERED_LANES * stride;
        __m256d first = _mm256_loadu_pd(z + i), second = _mm256_loadu_pd(z + i + ORDERED_LANES);
        int64_t j = 0;
        for (; j + 2 <= width; j += 2) {
            fetch(upper, ahead + j * LINE_DOUBLES);
            fetch(upper, ahead + (j + 1) * LINE_DOUBLES);
            first = add_two_columns(first, upper + j, stride, w + j);
            second = add_two_columns(second, lower + j, stride, w + j);
        }
        _mm256_storeu_pd(z + i, first);
        _mm256_storeu_pd(z + i + ORDERED_LANES, second);
        for (int k = 0; j < width && k < ROWS_IN_ORDER; k++)
            z[i + k] += upper[k * stride + j] * w[j];
    }
}
#define SCORES_IN_ORDER scores_in_order
#else
#define SCORES_IN_ORDER NULL
#endif
