/* Draws a bootstrap resample, as a weight for each row. */
#include <string.h>

#include "backend/local.h"
#include "base/random.h"

static const double MOST_BY_INVERSION = 500;

/* A Poisson count, which past a large mean is as good as normal. */
static double poisson(Random *random, double mean) {
    if (mean > MOST_BY_INVERSION) return fmax(rint(mean + sqrt(mean) * random_normal(random)), 0);
    double u = random_uniform(random), count = 0;
    for (double chance = exp(-mean); u >= chance && chance > 0; chance *= mean / ++count)
        u -= chance;
    return count;
}

/* Its weights count rows that could as well have been written out, each to be drawn alone. */
static bool stands_for_several(const ModelFrame *frame, const double *weights) {
    bool several = false;
    for (int64_t row = 0; weights && row < frame->length; row++) {
        if (weights[row] != floor(weights[row])) return false;
        several |= weights[row] > 1;
    }
    return several && frame->outcome_columns.trials == NONE;
}

static bool has_both_classes(const ModelFrame *frame, const double *drawn) {
    bool seen[2] = {false, false};
    for (int64_t row = 0; row < frame->length && !(seen[0] && seen[1]); row++) {
        seen[0] |= drawn[row] > 0 && frame->outcome.outcomes[row] < 1;
        seen[1] |= drawn[row] > 0 && frame->outcome.outcomes[row] > 0;
    }
    return seen[0] && seen[1];
}

odds_status local_resample(Job *job, const ModelFrame *frame, int64_t seed, LocalFolds *own) {
    const double *weights = own->weights;
    double *drawn = NEW(&job->scratch, double, frame->length);
    Arena mark = job->scratch;
    Groups groups = alike_rows(frame);
    int64_t keys = groups.count ? groups.count : frame->length, count = 0;
    int64_t *units = NEW(&job->scratch, int64_t, keys);
    int32_t *draws = NEW(&job->scratch, int32_t, keys);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < frame->length; row++) {
        if (!(weight_at(weights, row) > 0)) continue;
        int64_t key = groups.count ? groups.of_row[row] : row;
        if (!draws[key]++) units[count++] = key;
        own->of_row[row] = 0;
    }
    bool singly = !groups.count && stands_for_several(frame, weights);
    Random random = {random_mix((uint64_t)seed), 0};
    do {
        memset(draws, 0, (size_t)keys * sizeof *draws);
        for (int64_t k = 0; k < count && !singly; k++) draws[units[random_below(&random, count)]]++;
        for (int64_t row = 0; row < frame->length; row++) {
            double weight = weight_at(weights, row);
            if (weight > 0)
                drawn[row] = singly ? poisson(&random, weight)
                                    : weight * draws[groups.count ? groups.of_row[row] : row];
        }
    } while (!has_both_classes(frame, drawn));
    own->folds.drawn = own->weights = drawn;
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
