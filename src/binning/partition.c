#include "binning/partition.h"

#include <math.h>

double counts_likelihood(ClassCounts counts) {
    double rows = counts_rows(counts);
    if (!(counts.positives > 0 && counts.negatives > 0)) return 0;
    return counts.positives * log(counts.positives / rows) +
           counts.negatives * log(counts.negatives / rows);
}

enum { ONWARD, TURNED, PHASES };

/* The cells from `first` up to `end` as the last bin so far. */
typedef struct {
    double rate, best[PHASES]; /* -∞ where no partition ends so */
    int16_t before[PHASES];    /* the first cell of the bin before */
    int16_t phase_before;      /* of that bin, once it has turned */
} LastBin;

struct PartitionRoom {
    LastBin *bins;
    int32_t cells;
};

PartitionRoom *partition_room(Arena *arena, int32_t cells) {
    PartitionRoom room = {NEW(arena, LastBin, (int64_t)(cells + 1) * cells), cells};
    return COPY(arena, PartitionRoom, &room, 1);
}

static LastBin *last_bin(const PartitionRoom *room, int32_t first, int32_t end) {
    return &room->bins[(int64_t)end * room->cells + first];
}

static void follow_best(const PartitionRoom *room, int32_t first, Trend trend, LastBin *bin) {
    for (int32_t start = 0; start < first; start++) {
        const LastBin *before = last_bin(room, start, first);
        double rise = trend.direction * (bin->rate - before->rate);
        if (rise > 0 && before->best[ONWARD] > bin->best[ONWARD])
            bin->best[ONWARD] = before->best[ONWARD], bin->before[ONWARD] = (int16_t)start;
        if (!(rise < 0 && trend.turns)) continue;
        for (int phase = start ? ONWARD : TURNED; phase < PHASES; phase++) {
            if (!(before->best[phase] > bin->best[TURNED])) continue;
            bin->best[TURNED] = before->best[phase];
            bin->before[TURNED] = (int16_t)start;
            bin->phase_before = (int16_t)phase;
        }
    }
}

static Partition trace_back(const PartitionRoom *room, int32_t first, int32_t end, int phase) {
    Partition found = {.trend.turns = phase == TURNED};
    int32_t backwards[MOST_CELLS];
    while (first > 0) {
        const LastBin *bin = last_bin(room, first, end);
        found.turn += phase == ONWARD;
        backwards[found.count++] = end = first;
        first = bin->before[phase];
        if (phase == TURNED) phase = bin->phase_before;
    }
    for (int32_t k = 0; k < found.count; k++) found.starts[k + 1] = backwards[found.count - 1 - k];
    found.count++;
    return found;
}

Partition partition_best(const ClassCounts *cells, int32_t count, PartitionRules rules, Trend trend,
                         PartitionRoom *room) {
    ClassCounts all = {0};
    for (int32_t end = 1; end <= count; end++) {
        all = (ClassCounts){0};
        for (int32_t first = end - 1; first >= 0; first--) {
            all = counts_sum(all, cells[first]);
            LastBin *bin = last_bin(room, first, end);
            *bin = (LastBin){counts_rate(all), .best = {-INFINITY, -INFINITY}};
            if (counts_rows(all) < rules.least_rows || !(all.positives > 0 && all.negatives > 0))
                continue;
            if (first) follow_best(room, first, trend, bin);
            else bin->best[ONWARD] = rules.cut_cost;
            double own = counts_likelihood(all) - rules.cut_cost;
            bin->best[ONWARD] += own, bin->best[TURNED] += own;
        }
    }
    double one = counts_likelihood(all), best = one;
    int32_t last = 0;
    int last_phase = ONWARD;
    for (int phase = ONWARD; phase < PHASES; phase++)
        for (int32_t first = 1; first < count; first++)
            if (last_bin(room, first, count)->best[phase] > best)
                best = last_bin(room, first, count)->best[phase], last = first, last_phase = phase;
    Partition found = trace_back(room, last, count, last_phase);
    found.gain = best - one;
    found.trend.direction = trend.direction;
    return found;
}
