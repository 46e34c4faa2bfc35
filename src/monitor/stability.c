#include "monitor/stability.h"

#include "base/distribution.h"
#include "base/number.h"

static const char *name_bin(Arena *arena, const Input *input, const BinnedRows *training,
                            int32_t bin) {
    if (input && bin == training->count - 1) return MISSING_LEVEL;
    if (input && input->text)
        return bin == training->count - 2 ? "(unseen)" : arena_text(arena, input->levels[bin]);
    if (input && bin > training->cut_count)
        return arena_text(arena, number_exact(input->specials[bin - training->cut_count - 1]).text);
    const double ends[] = {bin ? training->cuts[bin - 1] : -(double)INFINITY,
                           bin < training->cut_count ? training->cuts[bin] : (double)INFINITY};
    if (!input)
        return arena_format(arena, "[%s,%s)", number_rounded(logistic(ends[0]), 4).text,
                            number_rounded(logistic(ends[1]), 4).text);
    if (input->range.zero_or_one && training->cut_count == 1 && *training->cuts == 1)
        return bin ? "1" : "0";
    return arena_format(arena, "[%s,%s)", bin ? number_exact(ends[0]).text : "-inf",
                        isinf(ends[1]) ? "inf" : number_exact(ends[1]).text);
}

/* Where nothing has changed the index is about (1/n + 1/m)·χ² (Yurdakul and Naranjo 2020). This is
 * the χ² that is passed one time in twenty, after Wilson and Hilferty (1931). */
static double chi_squared_limit(double degrees) {
    double spread = 2 / (9 * degrees);
    return degrees > 0 ? degrees * pow(1 - spread + normal_critical(0.9) * sqrt(spread), 3) : 0;
}

Stability stability_of(Arena *arena, const Input *input, const BinnedRows *training,
                       const double *rows, bool with_bins) {
    Stability found = {input ? arena_text(arena, input->name) : NULL,
                       .bins = with_bins ? NEW(arena, BinShift, training->count) : NULL};
    double then = 0, now = 0, degrees = -1;
    for (int32_t k = 0; k < training->count; k++) then += training->rows[k], now += rows[k];
    for (int32_t k = 0; k < training->count; k++) {
        if (!(training->rows[k] > 0 || rows[k] > 0)) continue;
        double expected = (training->rows[k] > 0 ? training->rows[k] : 0.5) / then;
        double actual = (rows[k] > 0 ? rows[k] : 0.5) / now,
               part = (actual - expected) * log(actual / expected);
        found.psi += part;
        degrees++;
        if (found.bins)
            found.bins[found.bin_count++] = (BinShift){
                name_bin(arena, input, training, k), training->rows[k] / then, rows[k] / now, part};
    }
    found.psi_by_chance = (1 / then + 1 / now) * chi_squared_limit(degrees);
    found.verdict = found.psi < 0.1                    ? "stable"
                    : found.psi <= found.psi_by_chance ? "too few rows"
                    : found.psi <= 0.25                ? "shifted"
                                                       : "shifted far";
    return found;
}
