/* What the kernel tests share. Each runs once for every instruction set that the processor has,
 * against sums in long double. */
#ifndef ODDS_TESTS_KERNEL_SETS_H
#define ODDS_TESTS_KERNEL_SETS_H

#include <float.h>
#include <stdlib.h>

#include "check.h"
#include "kernel/kernel.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is declared
#define FOR_EACH(item, array) for (const int *item = (array); item < (array) + COUNT(array); item++)

/* Around every multiple of a vector, a cache line and an unrolled loop. */
static const int LENGTHS[] = {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 23, 31, 32, 33, 47, 65, 131};

static const Kernels *kernel;
static Random draws;

static inline int run_on_every_set(const struct CMUnitTest *tests, int count) {
    int failures = 0;
    for (int index = 0; (kernel = kernels_at(index)); index++) {
        print_message("instruction set: %s\n", kernel->name);
        draws = (Random){.seed = 1};
        failures += _cmocka_run_group_tests(kernel->name, tests, (size_t)count, NULL, NULL);
    }
    return failures;
}

/* Arrays start one entry into their allocation, so that no vector is aligned, and end with it, so
 * that AddressSanitizer sees an overrun. They last until free_arrays. */
static void *arrays[512];
static int array_count;

static inline void *new_array(int64_t count, size_t size) {
    char *block = calloc((size_t)count + 1, size);
    if (!block || array_count == COUNT(arrays)) abort();
    arrays[array_count++] = block;
    return block + size;
}

static inline void free_arrays(void) {
    while (array_count) free(arrays[--array_count]);
}

/* Of either sign, and between 1/16 and 32 in size. */
static inline double *new_numbers(int64_t count) {
    double *numbers = new_array(count, sizeof *numbers);
    for (int64_t i = 0; i < count; i++) {
        double size = (1 + random_uniform(&draws)) * (1 << random_below(&draws, 9)) / 16;
        numbers[i] = random_below(&draws, 2) ? size : -size;
    }
    return numbers;
}

/* Positive, but for a quarter that are 0. */
static inline double *new_weights(int count) {
    double *weights = new_numbers(count);
    for (int i = 0; i < count; i++) weights[i] = random_below(&draws, 4) ? fabs(weights[i]) : 0;
    return weights;
}

static inline double *new_copy(const double *numbers, int64_t count) {
    return memcpy(new_array(count, sizeof *numbers), numbers, (size_t)count * sizeof *numbers);
}

typedef struct {
    long double value, size; /* Σ term and Σ |term| */
    int terms;
} Sum;

static inline void add(Sum *sum, long double term) {
    sum->value += term;
    sum->size += fabsl(term);
    sum->terms++;
}

static inline Sum sum_from(double start) {
    return (Sum){start, fabs(start), 1};
}

/* The most that adding in any order can lose, with a few roundings inside each term. */
#define assert_sum(got, sum, epsilon)                                                              \
    assert_near(got, (double)(sum).value, ((sum).terms + 6) * (double)(sum).size * (epsilon) / 2)

#endif
