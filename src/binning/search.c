#include "binning/search.h"

#include <stdlib.h>

#include "base/distribution.h"
#include "base/number.h"
#include "base/search.h"
#include "base/weights.h"

/* In log likelihood. A cut or a turn costs a fixed amount, or a share of what the column gains. */
static const double CUT_COST = 0.3, CUT_SHARE = 0.002, TURN_COST = 4.5, TURN_SHARE = 0.02;

/* With a cost of 1 for each cut, noise gains the first plus the second times the log of the cuts to
 * choose from about one time in twenty. */
static const double NOISE_GAIN = 0.92, NOISE_GAIN_BY_CHOICE = 0.75;
static const double SIGNAL_CHANCE = 0.05, LINE_CHANCE = 0.01;
static const double FEWEST_EXPECTED = 3; /* rows of the rarer class, for a level to stand alone */

static inline void add_row(const BinningRows *rows, int64_t row, ClassCounts *cell) {
    double weight = weight_at(rows->weights, row),
           positives = weight * rows->frame->outcome.outcomes[row];
    *cell = counts_sum(*cell, (ClassCounts){positives, weight - positives});
}

static ClassCounts total_of(const ClassCounts *cells, int32_t count) {
    ClassCounts all = {0};
    for (int32_t k = 0; k < count; k++) all = counts_sum(all, cells[k]);
    return all;
}

/* Pearson's test that some cells share one rate. */
static bool rates_differ(const ClassCounts *cells, int32_t count, double chance) {
    ClassCounts all = total_of(cells, count);
    double rate = counts_rate(all), statistic = 0, degrees = -1;
    for (int32_t k = 0; k < count; k++) {
        double rows = counts_rows(cells[k]);
        if (!(rows > 0)) continue;
        statistic += pow(cells[k].positives - rate * rows, 2) / (rows * rate * (1 - rate));
        degrees++;
    }
    return degrees > 0 && statistic > 0 && chi_squared_tail(statistic, degrees) < chance;
}

static PartitionRules rules_for(const BinningRows *rows, const ClassCounts *cells, int32_t count) {
    double gain = -counts_likelihood(total_of(cells, count));
    for (int32_t k = 0; k < count; k++) gain += counts_likelihood(cells[k]);
    return (PartitionRules){rows->least_rows, fmax(CUT_COST, CUT_SHARE * gain)};
}

/* A turn must gain clearly more than the better of the two directions. */
static Partition best_trend(const ClassCounts *cells, int32_t count, PartitionRules rules,
                            int direction, PartitionRoom *room) {
    Partition best =
        partition_best(cells, count, rules, (Trend){direction ? direction : 1, false}, room);
    if (direction) return best;
    Partition down = partition_best(cells, count, rules, (Trend){-1, false}, room);
    if (down.gain > best.gain) best = down;
    double bar = best.gain + fmax(TURN_COST, TURN_SHARE * best.gain);
    for (int way = -1; way <= 1; way += 2) {
        Partition turning = partition_best(cells, count, rules, (Trend){way, true}, room);
        if (turning.gain > bar) best = turning, bar = turning.gain;
    }
    return best;
}

/* The one nearest to the average in log odds, where a safer one counts as three times as far. */
static int32_t usual_bin(const ClassCounts *cells, int32_t count, const Partition *partition) {
    double average = logit(counts_rate(total_of(cells, count))), least = INFINITY;
    int32_t usual = 0;
    for (int32_t k = 0; k < partition->count; k++) {
        int32_t end = k + 1 < partition->count ? partition->starts[k + 1] : count;
        double rate =
            counts_rate(total_of(cells + partition->starts[k], end - partition->starts[k]));
        double distance = fmax(logit(rate) - average, 3 * (average - logit(rate)));
        if (distance < least) least = distance, usual = k;
    }
    return usual;
}

void search_cuts(const BinningRows *rows, int32_t column, Workspace *space, Found *found) {
    const ModelFrame *frame = rows->frame;
    const ColumnSpec *spec = &frame->specs[column];
    const Column *own = &frame->table->columns[column];
    double cuts[MOST_CELLS];
    sample_ranked(own, frame->length, rows->weights, &space->sample);
    int32_t count = round_cuts(&space->sample, rows->cells, rows->least_rows, cuts) + 1;
    bool zero_or_one = space->sample.count <= 2;
    if (zero_or_one && count == 1) cuts[0] = 1, count = 2; /* the sample may have missed the ones */
    ClassCounts cells[MOST_CELLS] = {0}, lines[MOST_SPECIALS + 2] = {0};
    for (int64_t row = 0; row < frame->length; row++) {
        double x = column_number(own, row);
        int32_t line = 0;
        if (isnan(x))
            while (line < spec->special_count &&
                   spec->specials[line] != column_number(own->unmasked, row))
                line++;
        else if (zero_or_one) zero_or_one = x == 0 || x == 1;
        add_row(rows, row, isnan(x) ? &lines[line + 1] : &cells[cuts_reached(cuts, count - 1, x)]);
    }
    lines[0] = total_of(cells, count);
    found->lines_matter = rates_differ(lines, spec->special_count + 2, LINE_CHANCE);
    found->zero_or_one = zero_or_one;
    found->bins = 1 + (zero_or_one && rates_differ(cells, count, SIGNAL_CHANCE));
    if (zero_or_one) return;

    PartitionRules rules = rules_for(rows, cells, count);
    Partition best = best_trend(cells, count, rules, spec->direction, space->room);
    Partition strict = partition_best(cells, count, (PartitionRules){rows->least_rows, 1},
                                      best.trend, space->room);
    if (count < 2 || strict.gain < NOISE_GAIN + NOISE_GAIN_BY_CHOICE * log(count - 1)) return;
    found->trend = best.trend;
    found->turn = best.turn;
    found->bins = best.count;
    for (int32_t k = 1; k < best.count; k++) found->cuts[k - 1] = cuts[best.starts[k] - 1];
    found->usual_bin = usual_bin(cells, count, &best);
}

static int by_order(const void *left, const void *right) {
    const RankedLevel *a = left, *b = right;
    return a->order != b->order ? compare_numbers(&a->order, &b->order) : a->level - b->level;
}

/* Rare levels go together, since their own rates would only be learnt by heart. Returns how many
 * levels have rows. */
static int32_t rank_levels(int32_t levels, Found *found) {
    ClassCounts *counts = found->by_level, all = total_of(counts, levels), pooled = {0};
    double fewest = FEWEST_EXPECTED * counts_rows(all) / fmin(all.positives, all.negatives);
    int32_t count = 0, first_rare = NONE;
    for (int32_t k = 0; k < levels; k++)
        if (counts_rows(counts[k]) < fewest) pooled = counts_sum(pooled, counts[k]);
    for (int32_t k = 0; k < levels; k++) {
        found->level_of[k] = NONE;
        if (!(counts_rows(counts[k]) > 0)) continue;
        bool rare = counts_rows(counts[k]) < fewest;
        ClassCounts own = rare ? pooled : counts[k];
        found->ranked[count++] = (RankedLevel){counts_rate(own), k};
        if (rare && first_rare == NONE) first_rare = k;
        if (rare) counts[k] = k == first_rare ? pooled : (ClassCounts){0};
    }
    qsort(found->ranked, (size_t)count, sizeof *found->ranked, by_order);
    return count;
}

/* The best groups are runs of the levels in the order of their rates (Fisher 1958). */
void search_groups(const BinningRows *rows, int32_t column, Workspace *space, Found *found) {
    const Column *own = &rows->frame->table->columns[column];
    ClassCounts *counts = ++found->by_level; /* a missing value's code is -1 */
    for (int64_t row = 0; row < rows->frame->length; row++)
        add_row(rows, row, &counts[own->codes[row]]);
    ClassCounts lines[] = {total_of(counts, own->level_count), counts[-1]}, cells[MOST_CELLS] = {0};
    found->lines_matter = rates_differ(lines, 2, LINE_CHANCE);
    int32_t levels = rank_levels(own->level_count, found), count = 0;
    double share = levels > rows->cells ? counts_rows(lines[0]) / (rows->cells - 1) : 0;
    for (int32_t k = 0; k < levels; k++) {
        const RankedLevel *at = &found->ranked[k];
        count += !k || (at->order > at[-1].order && counts_rows(cells[count - 1]) >= share &&
                        count < rows->cells);
        cells[count - 1] = counts_sum(cells[count - 1], counts[at->level]);
        found->level_of[at->level] = count - 1;
    }
    Partition best = {.count = 1};
    if (rates_differ(counts, own->level_count, SIGNAL_CHANCE))
        best = partition_best(cells, count, rules_for(rows, cells, count), (Trend){1, false},
                              space->room);
    found->bins = levels ? best.count : 0;
    for (int32_t k = 0, group = 0; k < levels; k++) {
        int32_t *place = &found->level_of[found->ranked[k].level];
        while (group + 1 < best.count && *place >= best.starts[group + 1]) group++;
        *place = group;
    }
}
