#include "binning/cuts.h"

#include <float.h>
#include <math.h>

#include "base/number.h"
#include "base/range.h"
#include "base/weights.h"

enum { FINE_STRETCHES = 8 };
static const double FINE_STRETCH = 0.0025;

static inline bool counts(const Column *column, const double *weights, int64_t row) {
    return weight_at(weights, row) > 0 && !isnan(column_number(column, row));
}

RankedSample sample_new(Arena *arena, int64_t rows) {
    if (rows > SAMPLED_FOR_CUTS) rows = SAMPLED_FOR_CUTS;
    return (RankedSample){NEW(arena, Ranked, rows),
                          .room = {NEW(arena, Key, 2 * rows), NEW(arena, double, 2 * rows)}};
}

void sample_ranked(const Column *column, int64_t length, const double *weights,
                   RankedSample *sample) {
    int64_t filled = weights || column->missing > 0 ? 0 : length;
    bool full = filled;
    for (int64_t row = 0; !full && row < length; row++) filled += counts(column, weights, row);
    double spacing = sample->spacing = fmax((double)filled / SAMPLED_FOR_CUTS, 1);
    int32_t taken = 0, wanted = filled < SAMPLED_FOR_CUTS ? (int32_t)filled : SAMPLED_FOR_CUTS;
    Keyed entries = {sample->room.keys, weights ? sample->room.weights : NULL};
    for (int64_t row = -1, passed = -1; taken < wanted; taken++) {
        double jitter = (taken * 633 % 1024) / 1024.0; /* lest the sample keep step with a cycle */
        int64_t place = (int64_t)((taken + jitter) * spacing);
        if (full) row = place;
        while (!full && passed < place) passed += counts(column, weights, ++row);
        entries.keys[taken] = key_of(column_number(column, row));
        if (weights) entries.weights[taken] = weights[row];
    }
    sort_entries(entries, taken, keyed_from(entries, taken));
    double passed = 0;
    sample->count = 0;
    for (int32_t k = taken - 1; k >= 0; k--) { /* keys rise as values fall */
        passed += weight_at(entries.weights, k);
        if (!k || entries.keys[k - 1] != entries.keys[k])
            sample->items[sample->count++] = (Ranked){key_value(entries.keys[k]), passed};
    }
}

/* The number in (low, high] that is a multiple of the largest step among 10ⁿ and 5·10ⁿ. */
static double roundest(double low, double high) {
    if (low < 0 && high >= 0) return 0;
    int largest = (int)floor(log10(fmax(fabs(low), fabs(high))));
    for (int halves = 0; halves < 2 * (DBL_DIG - 2); halves++) {
        int exponent = largest - halves / 2;
        double step = pow(10, exponent) * (halves % 2 ? 1 : 5);
        double middle = rint((low / 2 + high / 2) / step);
        for (int past = 0; past < 2; past++) {
            double cut = round_multiple(middle + past, step);
            if (cut > low && cut <= high) return cut;
        }
    }
    return high;
}

static double weight_of(const RankedSample *sample, int32_t k) {
    return sample->items[k].passed - (k ? sample->items[k - 1].passed : 0);
}

/* The share of the weight at which stretch k begins. The stretches are short where an outer bin
 * first has its `least` share, since the best cut of a long tail is often the last one allowed. */
static double stretch_start(int32_t k, int32_t stretches, double least) {
    bool upper = 2 * k > stretches;
    if (upper) k = stretches - k;
    double fine = fmin(FINE_STRETCH, (0.5 - least) / stretches), first = fmax(least - 2 * fine, 0);
    double last = first + FINE_STRETCHES * fine;
    double start = k <= FINE_STRETCHES ? first + k * fine
                                       : last + (1 - 2 * last) * (k - FINE_STRETCHES) /
                                                    (stretches - 2 * FINE_STRETCHES);
    return upper ? 1 - start : start;
}

/* A value that fills a cell by itself gets a cut on either side. */
int32_t round_cuts(const RankedSample *sample, int32_t cells, double least_weight, double *cuts) {
    const Ranked *items = sample->items;
    int32_t count = 0;
    double total = sample->count ? items[sample->count - 1].passed : 0, share = total / cells;
    double least = fmin(least_weight / (total * sample->spacing), 0.49);
    for (int32_t k = 1, low = 0, high = 0; sample->count > cells && k < cells; k++, low = high) {
        while (items[low].passed < total * stretch_start(k - 1, cells - 1, least)) low++;
        for (high = low; items[high].passed < total * stretch_start(k, cells - 1, least);) high++;
        if (low == high) continue;
        int32_t from =
            weight_of(sample, high) > share && weight_of(sample, low) <= share ? high - 1 : low;
        int32_t to = weight_of(sample, low) > share ? low + 1 : high;
        cuts[count++] = roundest(items[from].value, items[to].value);
    }
    for (int32_t k = 1; sample->count <= cells && k < sample->count; k++)
        cuts[count++] = roundest(items[k - 1].value, items[k].value);
    return count;
}

/* A tie that holds the top tenth, or all the tenths, is still parted from its neighbours. */
int32_t decile_cuts(const RankedSample *sample, double *cuts) {
    int32_t count = 0;
    for (int32_t tenths = 1, k = 0; tenths < 10 && sample->count > 1; tenths++) {
        double wanted = sample->items[sample->count - 1].passed * tenths / 10 * (1 - 1e-12);
        while (k + 2 < sample->count && sample->items[k].passed < wanted) k++;
        double cut = sample->items[k + 1].value;
        if (!count || cut > cuts[count - 1]) cuts[count++] = cut;
    }
    return count;
}
