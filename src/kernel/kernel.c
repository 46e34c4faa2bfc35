#include "kernel/kernel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

extern const Kernels KERNELS_PORTABLE, KERNELS_AVX2, KERNELS_AVX512, KERNELS_NEON;

const Kernels *kernels_at(int index) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && index-- == 0)
        return &KERNELS_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && index-- == 0)
        return &KERNELS_AVX2;
#elif defined(__aarch64__)
    if (index-- == 0) return &KERNELS_NEON;
#endif
    return index == 0 ? &KERNELS_PORTABLE : NULL;
}

/* Threads that come first together all make the same choice. */
const Kernels *kernels(void) {
    static const Kernels *_Atomic chosen;
    const Kernels *set = atomic_load(&chosen);
    if (set) return set;
    const char *forced = getenv("ODDSMITH_ISA");
    set = kernels_at(0);
    for (int i = 0; forced && kernels_at(i); i++)
        if (strcmp(kernels_at(i)->name, forced) == 0) set = kernels_at(i);
    atomic_store(&chosen, set);
    return set;
}
