/* Two radix passes order the keys by the leading bits in which they differ. That leaves few keys
 * out of order, in runs that are then sorted in the same way. */
#include "measure/sort.h"

enum { SHORT_RUN = 24, MAX_DIGIT_BITS = 11 };

/* The leading bits of a key are (key - lowest) >> shift: two digits of `bits` bits each. */
typedef struct {
    Key lowest;
    int shift, bits;
} Digits;

static int bit_length(uint64_t nonzero) {
    return 64 - __builtin_clzll(nonzero);
}

static uint64_t leading_bits(Digits digits, Key key) {
    return (key - digits.lowest) >> digits.shift;
}

static void move_entry(Keyed from, int64_t source, Keyed to, int64_t target) {
    to.keys[target] = from.keys[source];
    if (from.weights && to.weights) to.weights[target] = from.weights[source];
}

static void insertion_sort(Keyed entries, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        Key key = entries.keys[i];
        double weight = entries.weights ? entries.weights[i] : 1;
        int64_t place = i;
        for (; place > 0 && entries.keys[place - 1] > key; place--)
            move_entry(entries, place - 1, entries, place);
        move_entry((Keyed){&key, &weight}, 0, entries, place);
    }
}

/* Digits that take about 64 values for each key. `bits` is 0 when all the keys are equal. */
static Digits choose_digits(const Key *keys, int64_t count) {
    Key lowest = NO_KEY, highest = 0;
    for (int64_t i = 0; i < count; i++) {
        lowest = keys[i] < lowest ? keys[i] : lowest;
        highest = keys[i] > highest ? keys[i] : highest;
    }
    if (lowest == highest) return (Digits){0};
    int bits = bit_length((uint64_t)count) / 2 + 3;
    if (bits > MAX_DIGIT_BITS) bits = MAX_DIGIT_BITS;
    int shift = bit_length(highest - lowest) - 2 * bits;
    return (Digits){lowest, shift > 0 ? shift : 0, bits};
}

static void counts_to_places(uint32_t *counts, size_t size) {
    uint32_t place = 0;
    for (size_t digit = 0; digit < size; digit++) {
        uint32_t count = counts[digit];
        counts[digit] = place;
        place += count;
    }
}

static void sort_by_digits(Keyed entries, int64_t count, Keyed spare, Digits digits) {
    uint32_t low[1 << MAX_DIGIT_BITS], high[1 << MAX_DIGIT_BITS];
    size_t size = (size_t)1 << digits.bits, mask = size - 1;
    memset(low, 0, size * sizeof *low);
    memset(high, 0, size * sizeof *high);
    for (int64_t i = 0; i < count; i++) {
        uint64_t leading = leading_bits(digits, entries.keys[i]);
        low[leading & mask]++;
        high[leading >> digits.bits]++;
    }
    counts_to_places(low, size);
    counts_to_places(high, size);
    for (int64_t i = 0; i < count; i++)
        move_entry(entries, i, spare, low[leading_bits(digits, entries.keys[i]) & mask]++);
    for (int64_t i = 0; i < count; i++)
        move_entry(spare, i, entries, high[leading_bits(digits, spare.keys[i]) >> digits.bits]++);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level settles 10 or more of the 64 bits. */
void sort_entries(Keyed entries, int64_t count, Keyed spare) {
    if (count <= SHORT_RUN) {
        insertion_sort(entries, count);
        return;
    }
    Digits digits = choose_digits(entries.keys, count);
    if (digits.bits == 0) return;
    sort_by_digits(entries, count, spare, digits);

    const Key *keys = entries.keys;
    for (int64_t i = 1; i < count; i++) {
        if (keys[i - 1] <= keys[i]) continue;
        uint64_t shared = leading_bits(digits, keys[i]);
        int64_t first = i - 1;
        while (first > 0 && leading_bits(digits, keys[first - 1]) == shared) first--;
        while (i + 1 < count && leading_bits(digits, keys[i + 1]) == shared) i++;
        sort_entries(keyed_from(entries, first), i + 1 - first, spare);
    }
}
