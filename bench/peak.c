/* The share of one core's peak that a pass over several classes reaches: the two products alone,
 * and with the softmax between them. A tile has the shape of the embeddings' race. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "kernel/kernel.h"

enum { ROWS = 96, TERMS = 384, STRIDE = 400, WIDTH = 80, CHAINS = 12, STEPS = 60000, ROUNDS = 301 };

static volatile float sink;

/* Multiplies and adds in registers, in enough chains that none waits. Returns how many times. */
#define DEFINE_PEAK(name, bytes)                                                                   \
    static double name(void) {                                                                     \
        typedef float Floats __attribute__((vector_size(bytes)));                                  \
        Floats half = (Floats){0} + 0.5F + sink * 0, sums[CHAINS];                                 \
        for (int k = 0; k < CHAINS; k++) sums[k] = half * (float)k;                                \
        for (int step = 0; step < STEPS; step++)                                                   \
            for (int k = 0; k < CHAINS; k++) sums[k] = sums[k] * half + half;                      \
        for (int k = 1; k < CHAINS; k++) sums[0] += sums[k];                                       \
        for (size_t lane = 0; lane < (bytes) / sizeof(float); lane++) sink = sums[0][lane];        \
        return (double)STEPS * CHAINS * (bytes) / sizeof(float);                                   \
    }

DEFINE_PEAK(peak_of_16, 16)
#ifdef __x86_64__
__attribute__((target("avx2,fma"))) DEFINE_PEAK(peak_of_32, 32) __attribute__((target("avx512f")))
DEFINE_PEAK(peak_of_64, 64)
#endif

    static double peak(void) {
#ifdef __x86_64__
    if (strcmp(kernels()->name, "avx512") == 0) return peak_of_64();
    if (strcmp(kernels()->name, "avx2") == 0) return peak_of_32();
#endif
    return peak_of_16();
}

/* All zeros, which multiply as fast as any other numbers. */
static double pass(bool single, bool with_softmax) {
    static _Alignas(64) double x[ROWS * STRIDE], w[TERMS * WIDTH], sums[TERMS * WIDTH],
        start[WIDTH];
    static _Alignas(64) double z[ROWS * WIDTH], slopes[ROWS * WIDTH];
    static _Alignas(64) float rounded[ROWS * WIDTH];
    static const int32_t classes[ROWS];
    const Kernels *kernel = kernels();
    kernel->multiply(
        &(Product){ROWS, TERMS, WIDTH, x, STRIDE, 1, w, WIDTH, z, WIDTH, start, single});
    if (with_softmax) kernel->softmax(ROWS, WIDTH, classes, NULL, z, slopes);
    if (with_softmax && single) kernel->narrow(slopes, ROWS * WIDTH, 0, 1, rounded);
    kernel->multiply(&(Product){TERMS, ROWS, WIDTH, x, 1, STRIDE, single ? (void *)rounded : slopes,
                                WIDTH, sums, WIDTH, NULL, single});
    return 2.0 * ROWS * TERMS * WIDTH;
}

static double seconds(void) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The two take turns, so that a noisy machine slows both. */
static double median_share(bool single, bool with_softmax) {
    double shares[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds(), most = peak() / (single ? 1 : 2), middle = seconds();
        double done = pass(single, with_softmax);
        shares[round] = done / (seconds() - middle) / (most / (middle - start));
    }
    qsort(shares, ROUNDS, sizeof *shares, by_size);
    return 100 * shares[ROUNDS / 2];
}

int main(void) {
    printf("| share of the peak, %s | the products | with the softmax |\n|---|--:|--:|\n",
           kernels()->name);
    for (int single = 0; single < 2; single++)
        printf("| %s precision | %.0f%% | %.0f%% |\n", single ? "single" : "double",
               median_share(single, false), median_share(single, true));
    return 0;
}
