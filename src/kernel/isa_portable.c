/* The kernels for any processor: the compiler maps two-lane vectors to what there is. */
#define VECTOR_BYTES 16
#define VECTOR_REGISTERS 16
#include "kernel/vector.h"

static inline Vec multiply_add(Vec a, Vec b, Vec c) {
    return a * b + c;
}

static inline Singles multiply_add_singles(Singles a, Singles b, Singles c) {
    return a * b + c;
}

static inline Vec smaller(Vec a, Vec b) {
    return (Vec){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
}

static inline Vec larger(Vec a, Vec b) {
    return (Vec){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}

static inline double lane_sum(Vec a) {
    return a[0] + a[1];
}

static inline double lane_max(Vec a) {
    return a[0] > a[1] ? a[0] : a[1];
}

static inline Vec widened(const float *singles) {
    return (Vec){singles[0], singles[1]};
}

static inline Vec square_roots(Vec a) {
    return (Vec){__builtin_sqrt(a[0]), __builtin_sqrt(a[1])};
}

static inline Vec pair_sums(Vec a, Vec b) {
    return (Vec){a[0] + a[1], b[0] + b[1]};
}

static inline unsigned nonzero_lanes(Vec a) {
    return (a[0] != 0) + 2U * (a[1] != 0);
}

#define KERNELS KERNELS_PORTABLE
#define KERNELS_NAME "portable"
#include "kernel/loops.h"
