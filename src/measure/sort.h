/* Sorting scores as whole numbers. */
#ifndef ODDS_MEASURE_SORT_H
#define ODDS_MEASURE_SORT_H

#include <stdint.h>
#include <string.h>

/* Keys rise as scores fall. No score has the key NO_KEY, which comes after all others. */
typedef uint64_t Key;
#define NO_KEY UINT64_MAX

/* Turns a double's bits into its key, and back: those of a positive number's size are inverted. */
static inline uint64_t key_flip(uint64_t bits) {
    return bits ^ (((bits >> 63) - 1) >> 1);
}

static inline Key key_of(double value) {
    uint64_t bits;
    value += 0.0; /* -0 ties with 0 */
    memcpy(&bits, &value, sizeof bits);
    return key_flip(bits);
}

static inline double key_value(Key key) {
    uint64_t bits = key_flip(key);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

typedef struct {
    Key *keys;
    double *weights; /* each moves with its key; may be NULL */
} Keyed;

static inline Keyed keyed_from(Keyed entries, int64_t first) {
    return (Keyed){entries.keys + first, entries.weights ? entries.weights + first : NULL};
}

/* A stable sort into rising keys, for as many as fit a core's cache. `spare` has room for them. */
void sort_entries(Keyed entries, int64_t count, Keyed spare);

#endif
