/* A step function: an indicator for each [low, high) between the cuts. */
#include <stdio.h>

#include "base/number.h"
#include "base/search.h"
#include "effect/kinds.h"

static int64_t width(const Encoding *encoding, const Effect *effect) {
    (void)encoding;
    return effect->point_count + 1;
}

/* Without the last digits that interpolation leaves, unless a row would change its bin for it. */
static double tidy_cut(const Sample *sample, double cut) {
    double tidy = cut;
    (void)number_parse(number_rounded(cut, 12).text, &tidy);
    for (int64_t i = 0; i < sample->count; i++) {
        double x = sample->items[i].value;
        if ((x >= cut) != (x >= tidy) && x != tidy) return cut;
    }
    return tidy;
}

/* Equal-frequency bins. A cut at the lowest value would leave the first one empty. */
static double learn(const Sample *sample, int index, int count) {
    double cut = tidy_cut(sample, sample_quantile(sample, (index + 1.0) / (count + 1)));
    return cut > sample->items[0].value ? cut : NAN;
}

static void evaluate(const EffectCells *cells, Entries *entries) {
    const Effect *effect = cells->effect;
    set_one_entry(
        entries,
        effect->first + (int32_t)cuts_reached(effect->points, effect->point_count, cells->x), 1);
}

int32_t bin_of_fill(const Input *input, const Effect *bins) {
    return (int32_t)cuts_reached(bins->points, bins->point_count, input->fill);
}

double number_in_bin(const Input *input, const Effect *bins, int32_t bin) {
    double x = bin                 ? bins->points[bin - 1]
               : bins->point_count ? nextafter(*bins->points, -INFINITY)
                                   : 0;
    while (is_special(input, x)) x = nextafter(x, bin ? INFINITY : -INFINITY);
    return x;
}

BinText bin_text(const Effect *bins, int32_t bin) {
    NumberText low = {"-inf"}, high = {"inf"};
    if (bin > 0) low = number_exact(bins->points[bin - 1]);
    if (bin < bins->point_count) high = number_exact(bins->points[bin]);
    BinText name;
    (void)snprintf(name.text, sizeof name.text, "[%.32s,%.32s)", low.text, high.text);
    return name;
}

const char *bin_name(Arena *arena, const Effect *effect, int32_t bin) {
    return arena_text(arena, bin_text(effect, bin).text);
}

/* A lone bin is always 1. */
static void lower(EffectTerm term, int32_t stride, Summand *summand) {
    if (term.effect->point_count) add_key(term, stride, summand);
}

const EffectType BINS_EFFECT = {.name = "bins",
                                .saved_as = "bins",
                                .option = "bin",
                                .has_levels = true,
                                .nonlinear = true,
                                .points_name = "cuts",
                                .most_points = INT32_MAX,
                                .width = width,
                                .learn = learn,
                                .evaluate = evaluate,
                                .term_name = level_term_name,
                                .lower = lower};
