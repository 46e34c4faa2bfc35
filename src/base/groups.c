#include "base/groups.h"

#include <math.h>

#include "base/weights.h"

const Strata UNSTRATIFIED = {0};

/* Within each stratum, about its mean (Binder 1983). A stratum costs a degree of freedom, or the
 * share of one that its units with rows make up. */
Variation groups_variation(Groups groups, const double *influence, double *work) {
    const Strata *strata = groups.strata;
    int64_t count = strata_count(groups);
    double variance = 0, units = 0, *sums = work, *seen = work + count;
    for (int64_t k = 0; k < 2 * count; k++) work[k] = 0;
    for (int32_t g = 0; g < groups.count; g++) {
        if (isnan(influence[g])) continue;
        variance +=
            influence[g] * influence[g] * (count ? stratum_factor(strata, strata->of_unit[g]) : 1);
        units++;
        if (count) sums[strata->of_unit[g]] += influence[g], seen[strata->of_unit[g]]++;
    }
    if (!count) return (Variation){variance * units / (units - 1), units, units - 1};
    double degrees = units;
    for (int32_t h = 0; h < count; h++) {
        if (strata->units[h] < 2) continue;
        variance -= sums[h] * sums[h] / (strata->units[h] - 1);
        degrees -= seen[h] / strata->units[h];
    }
    return (Variation){fmax(variance, 0), units, degrees};
}

odds_status group_rows(Job *job, Groups groups, int64_t length, const double *weights,
                       GroupedRows *grouped) {
    int32_t count = groups.of_row ? groups.count : 1;
    int64_t *starts = NEW(&job->scratch, int64_t, (int64_t)count + 2);
    int64_t *rows = NEW(&job->scratch, int64_t, length);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < length; row++)
        if (weight_at(weights, row) > 0) starts[(groups.of_row ? groups.of_row[row] : 0) + 2]++;
    for (int32_t g = 0; g < count; g++) starts[g + 2] += starts[g + 1];
    for (int64_t row = 0; row < length; row++)
        if (weight_at(weights, row) > 0)
            rows[starts[(groups.of_row ? groups.of_row[row] : 0) + 1]++] = row;
    *grouped = (GroupedRows){starts, rows, count};
    return ODDS_OK;
}
