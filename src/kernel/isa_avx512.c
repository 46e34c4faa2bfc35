/* The kernels for x86-64 with AVX-512 F and DQ. */
#include "kernel/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define VECTOR_BYTES 64
#define VECTOR_REGISTERS 32
#define VECTOR_MASKS
#include "kernel/vector.h"

static inline Vec multiply_add(Vec a, Vec b, Vec c) {
    return _mm512_fmadd_pd(a, b, c);
}

static inline Singles multiply_add_singles(Singles a, Singles b, Singles c) {
    return _mm512_fmadd_ps(a, b, c);
}

static inline Vec smaller(Vec a, Vec b) {
    return _mm512_min_pd(a, b);
}

static inline Vec larger(Vec a, Vec b) {
    return _mm512_max_pd(a, b);
}

static inline double lane_sum(Vec a) {
    return _mm512_reduce_add_pd(a);
}

static inline double lane_max(Vec a) {
    return _mm512_reduce_max_pd(a);
}

static inline Vec widened(const float *singles) {
    return _mm512_cvtps_pd(_mm256_loadu_ps(singles));
}

static inline Vec square_roots(Vec a) {
    return _mm512_sqrt_pd(a);
}

static inline Vec pair_sums(Vec a, Vec b) {
    const __m512i evens = {0, 2, 4, 6, 8, 10, 12, 14};
    return _mm512_permutex2var_pd(a, evens, b) + _mm512_permutex2var_pd(a, evens + 1, b);
}

static inline unsigned nonzero_lanes(Vec a) {
    return _mm512_cmp_pd_mask(a, (Vec){0}, _CMP_NEQ_UQ);
}

UNROLLED Vec load_some(const double *from, int count) {
    return _mm512_maskz_loadu_pd((__mmask8)((1U << count) - 1), from);
}

UNROLLED void store_some(double *to, Vec vector, int count) {
    _mm512_mask_storeu_pd(to, (__mmask8)((1U << count) - 1), vector);
}

#define KERNELS KERNELS_AVX512
#define KERNELS_NAME "avx512"
#include "kernel/loops.h"
#endif
