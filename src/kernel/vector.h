/* Vector operations that every instruction set shares. The including file first defines
 * VECTOR_BYTES, VECTOR_REGISTERS and, if it has masked loads and stores, VECTOR_MASKS; and
 * afterwards the few operations that are declared here without a body. */
#ifndef ODDS_KERNEL_VECTOR_H
#define ODDS_KERNEL_VECTOR_H

#include <stdint.h>
#include <string.h>

#include "kernel/fetch.h"

typedef double Vec __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t Bits __attribute__((vector_size(VECTOR_BYTES)));
typedef float Singles __attribute__((vector_size(VECTOR_BYTES)));
typedef float HalfSingles __attribute__((vector_size(VECTOR_BYTES / 2)));

enum { LANES = VECTOR_BYTES / sizeof(double), SINGLE_LANES = 2 * LANES, LINE_DOUBLES = 8 };

/* For bodies that are specialised by a constant argument, such as a count of rows to unroll. */
#define UNROLLED static inline __attribute__((always_inline))

static inline Vec multiply_add(Vec a, Vec b, Vec c);
static inline Singles multiply_add_singles(Singles a, Singles b, Singles c);
static inline Vec smaller(Vec a, Vec b);
static inline Vec larger(Vec a, Vec b);
static inline double lane_sum(Vec a);
static inline double lane_max(Vec a);
static inline Vec widened(const float *singles);
static inline Vec square_roots(Vec a);
static inline Vec pair_sums(Vec a, Vec b);   /* a₀ + a₁, a₂ + a₃, …, and then b's */
static inline unsigned nonzero_lanes(Vec a); /* a bit for each; NaN is not 0 */

static inline Vec splat(double value) {
    return value - (Vec){0};
}

static inline Vec load(const double *from) {
    Vec vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

static inline Singles load_singles(const float *from) {
    Singles vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

static inline void store(double *to, Vec vector) {
    memcpy(to, &vector, sizeof vector);
}

static inline void store_narrowed(float *to, Vec wide) {
    HalfSingles narrow = __builtin_convertvector(wide, HalfSingles);
    memcpy(to, &narrow, sizeof narrow);
}

/* The first `count` lanes; the others are 0. */
#ifdef VECTOR_MASKS
UNROLLED Vec load_some(const double *from, int count);
UNROLLED void store_some(double *to, Vec vector, int count);
#else
UNROLLED Vec load_some(const double *from, int count) {
    if (count == LANES) return load(from);
    Vec vector = {0};
    for (int lane = 0; lane < LANES; lane++)
        if (lane < count) vector[lane] = from[lane];
    return vector;
}

UNROLLED void store_some(double *to, Vec vector, int count) {
    if (count == LANES) {
        store(to, vector);
        return;
    }
    for (int lane = 0; lane < LANES; lane++)
        if (lane < count) to[lane] = vector[lane];
}
#endif

/* Lane k is the sum of the lanes of vectors[k], which it spoils. */
UNROLLED Vec lane_sums(Vec *vectors) {
#pragma GCC unroll 3
    for (int count = LANES / 2; count > 0; count /= 2)
#pragma GCC unroll 4
        for (int k = 0; k < count; k++) vectors[k] = pair_sums(vectors[2 * k], vectors[2 * k + 1]);
    return vectors[0];
}

/* `a` where `mask` is set, else 0. */
static inline Vec only_where(Bits mask, Vec a) {
    return (Vec)(mask & (Bits)a);
}

/* `a` where `mask` is set, else `b`. */
static inline Vec either(Bits mask, Vec a, Vec b) {
    return (Vec)((mask & (Bits)a) | (~mask & (Bits)b));
}

static inline Vec magnitude(Vec a) {
    return (Vec)((Bits)a & INT64_MAX);
}

#endif
