/* The kernels for 64-bit Arm, where every processor has NEON. */
#include "kernel/kernel.h"

#ifdef __aarch64__
#include <arm_neon.h>

#define VECTOR_BYTES 16
#define VECTOR_REGISTERS 32
#include "kernel/vector.h"

static inline Vec multiply_add(Vec a, Vec b, Vec c) {
    return vfmaq_f64(c, a, b);
}

static inline Singles multiply_add_singles(Singles a, Singles b, Singles c) {
    return vfmaq_f32(c, a, b);
}

static inline Vec smaller(Vec a, Vec b) {
    return vminq_f64(a, b);
}

static inline Vec larger(Vec a, Vec b) {
    return vmaxq_f64(a, b);
}

static inline double lane_sum(Vec a) {
    return vaddvq_f64(a);
}

static inline double lane_max(Vec a) {
    return vmaxvq_f64(a);
}

static inline Vec widened(const float *singles) {
    return vcvt_f64_f32(vld1_f32(singles));
}

static inline Vec square_roots(Vec a) {
    return vsqrtq_f64(a);
}

static inline Vec pair_sums(Vec a, Vec b) {
    return vpaddq_f64(a, b);
}

static inline unsigned nonzero_lanes(Vec a) {
    return (a[0] != 0) + 2U * (a[1] != 0);
}

#define KERNELS KERNELS_NEON
#define KERNELS_NAME "neon"
#include "kernel/loops.h"
#endif
