#include "predict/sweep.h"

#include <stdint.h>
#include <string.h>

/* Every processor has vectors of two lanes. A comparison gives -1 where it holds. */
typedef double Pair __attribute__((vector_size(2 * sizeof(double))));
typedef int32_t Truths __attribute__((vector_size(sizeof(Pair))));

enum { SCORES_AT_ONCE = 16 };

static inline Pair pair_at(const double *z) {
    Pair pair;
    memcpy(&pair, z, sizeof pair);
    return pair;
}

int next_outside(const double *z, int from, int count, double low, double high) {
    int i = from;
    for (; i + SCORES_AT_ONCE <= count; i += SCORES_AT_ONCE) {
        Truths inside = ~(Truths){0};
        for (int k = 0; k < SCORES_AT_ONCE; k += 2)
            inside &= (Truths)(pair_at(z + i + k) >= low) & (Truths)(pair_at(z + i + k) <= high);
        if (!(inside[0] & inside[2])) break;
    }
    while (i < count && z[i] >= low && z[i] <= high) i++;
    return i;
}

int count_clearly_above(const double *z, int count, double low, double high) {
    Truths from_low = {0}, past_high = {0};
    for (int i = 0; i + 2 <= count; i += 2) {
        from_low -= (Truths)(pair_at(z + i) >= low);
        past_high -= (Truths)(pair_at(z + i) > high);
    }
    int most = from_low[0] + from_low[2], least = past_high[0] + past_high[2];
    if (count % 2) most += z[count - 1] >= low, least += z[count - 1] > high;
    return most == least ? least : -1;
}
