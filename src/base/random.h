/* Seeded random numbers (SplitMix64: Steele, Lea and Flood, 2014), the same on every platform. */
#ifndef ODDS_BASE_RANDOM_H
#define ODDS_BASE_RANDOM_H

#include <math.h>
#include <stdint.h>

static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Draw number `index` of a stream, uniform on [0, 1). Threads can take draws in any order. */
static inline double random_at(uint64_t seed, int64_t index) {
    uint64_t bits = random_mix(seed + (uint64_t)(index + 1) * 0x9e3779b97f4a7c15U);
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

typedef struct {
    uint64_t seed;
    int64_t drawn;
} Random;

static inline double random_uniform(Random *random) {
    return random_at(random->seed, random->drawn++);
}

static inline int64_t random_below(Random *random, int64_t bound) {
    return (int64_t)(random_uniform(random) * (double)bound);
}

/* Standard normal (Box and Muller 1958). */
static inline double random_normal(Random *random) {
    double radius = sqrt(-2 * log1p(-random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

#endif
