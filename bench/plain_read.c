/* The benchmark's yardstick: the least that can be done with every number of a matrix. */
#include <stdint.h>

#ifdef __x86_64__
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

/* Enough separate sums to fill the vector units, so that only memory is waited for. */
enum { SUMS = 32 };

__attribute__((visibility("default"))) double plain_read(const double *values, int64_t count);

WIDEST_VECTORS static double sum_blocks(const double *values, int64_t blocks) {
    double sums[SUMS] = {0}, total = 0;
    for (int64_t block = 0; block < blocks; block++)
        for (int k = 0; k < SUMS; k++) sums[k] += values[block * SUMS + k];
    for (int k = 0; k < SUMS; k++) total += sums[k];
    return total;
}

double plain_read(const double *values, int64_t count) {
    double total = sum_blocks(values, count / SUMS);
    for (int64_t i = count - count % SUMS; i < count; i++) total += values[i];
    return total;
}
