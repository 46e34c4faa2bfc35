/* The kernels for x86-64 with AVX2 and FMA. */
#include "kernel/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define VECTOR_BYTES 32
#define VECTOR_REGISTERS 16
#include "kernel/vector.h"

static inline Vec multiply_add(Vec a, Vec b, Vec c) {
    return _mm256_fmadd_pd(a, b, c);
}

static inline Singles multiply_add_singles(Singles a, Singles b, Singles c) {
    return _mm256_fmadd_ps(a, b, c);
}

static inline Vec smaller(Vec a, Vec b) {
    return _mm256_min_pd(a, b);
}

static inline Vec larger(Vec a, Vec b) {
    return _mm256_max_pd(a, b);
}

static inline double lane_sum(Vec a) {
    __m128d halves = _mm256_castpd256_pd128(a) + _mm256_extractf128_pd(a, 1);
    return halves[0] + halves[1];
}

static inline double lane_max(Vec a) {
    __m128d halves = _mm_max_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_max_sd(halves, _mm_unpackhi_pd(halves, halves))[0];
}

static inline Vec widened(const float *singles) {
    return _mm256_cvtps_pd(_mm_loadu_ps(singles));
}

static inline Vec square_roots(Vec a) {
    return _mm256_sqrt_pd(a);
}

static inline Vec pair_sums(Vec a, Vec b) {
    return _mm256_permute4x64_pd(_mm256_hadd_pd(a, b), 0xd8);
}

static inline unsigned nonzero_lanes(Vec a) {
    return (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(a, (Vec){0}, _CMP_NEQ_UQ));
}

#define KERNELS KERNELS_AVX2
#define KERNELS_NAME "avx2"
#include "kernel/loops.h"
#endif
