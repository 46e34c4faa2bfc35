/* Reading ahead, for loops that stream through memory. */
#ifndef ODDS_KERNEL_FETCH_H
#define ODDS_KERNEL_FETCH_H

#include <stdint.h>

/* Asks for the line `ahead` doubles past `at`, which need not be inside the same array. */
static inline void fetch(const void *at, int64_t ahead) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer past the array may not even be formed
    __builtin_prefetch((const void *)((uintptr_t)at + (uintptr_t)ahead * sizeof(double)), 0, 2);
}

#endif
