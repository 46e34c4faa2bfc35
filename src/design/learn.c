#include "design/learn.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"

/* Of the rows that hold a number; 0 if there are none. The first is taken out so that a large
 * common part costs no digits. */
static double mean_of(const Observations *observations, const Column *column) {
    double origin = NAN, sum = 0, total = 0;
    for (int64_t row = 0; row < observations->table->rows; row++) {
        double x = column_number(column, row), weight = weight_at(observations->weights, row);
        if (isnan(x) || !(weight > 0)) continue;
        if (isnan(origin)) origin = x;
        sum += weight * (x - origin);
        total += weight;
    }
    return total > 0 ? origin + sum / total : 0;
}

typedef struct {
    double value, weight;
} Observation;

typedef struct {
    Observation *items; /* rising */
    int64_t count;
    double weight;
} Sorted;

static int by_value(const void *a, const void *b) {
    double x = ((const Observation *)a)->value, y = ((const Observation *)b)->value;
    return (x > y) - (x < y);
}

static odds_status sort_column(Job *job, const Observations *observations, const Column *column,
                               Sorted *sorted) {
    *sorted = (Sorted){.items = NEW(&job->scratch, Observation, observations->table->rows)};
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < observations->table->rows; row++) {
        Observation seen = {column_number(column, row), weight_at(observations->weights, row)};
        if (isnan(seen.value) || !(seen.weight > 0)) continue;
        sorted->items[sorted->count++] = seen;
        sorted->weight += seen.weight;
    }
    qsort(sorted->items, (size_t)sorted->count, sizeof *sorted->items, by_value);
    return job_poll(job, false);
}

/* R's type 7 on the rows written out by their weights: the mean of the values that lie between
 * h = (n - 1)·p and h + 1 rows from the start. Weights that average under 1 are scaled up to it. */
static double quantile(const Sorted *sorted, double p) {
    double scale = fmax(1, (double)sorted->count / sorted->weight);
    double from = (sorted->weight * scale - 1) * p, passed = 0, value = NAN, below = 0;
    for (int64_t i = 0; i < sorted->count && passed < from + 1; i++) {
        double x = sorted->items[i].value, share = fmin(from + 1 - passed, 1);
        passed += sorted->items[i].weight * scale;
        if (passed <= from && i + 1 < sorted->count) continue;
        value = isnan(value) ? x : value + share * (x - below);
        below = x;
    }
    return value;
}

/* Harrell's choice: evenly spaced, with the outer two further out as they grow in number. */
static double knot_quantile(int knot, int count) {
    double outer = count == 3 ? 0.1 : count < 7 ? 0.05 : 0.025;
    return outer + (1 - 2 * outer) * knot / (count - 1);
}

/* Without the last digits that interpolation leaves, unless a row would change its bin for it. */
static double tidy_cut(const Sorted *sorted, double cut) {
    double tidy = cut;
    (void)number_parse(number_rounded(cut, 12).text, &tidy);
    for (int64_t i = 0; i < sorted->count; i++) {
        double x = sorted->items[i].value;
        if ((x >= cut) != (x >= tidy) && x != tidy) return cut;
    }
    return tidy;
}

static odds_status learn_points(Job *job, const Observations *observations, const Column *column,
                                Effect *effect) {
    int wanted = effect->point_count, count = 0;
    double *points = NEW(&job->scratch, double, wanted);
    Arena mark = job->scratch;
    Sorted sorted;
    TRY(sort_column(job, observations, column, &sorted));
    for (int k = 0; k < wanted && sorted.count; k++) {
        bool bins = effect->kind == EFFECT_BINS;
        double point = bins ? tidy_cut(&sorted, quantile(&sorted, (k + 1.0) / (wanted + 1)))
                            : quantile(&sorted, knot_quantile(k, wanted));
        if (count ? point > points[count - 1] : !bins || point > sorted.items[0].value)
            points[count++] = point;
    }
    arena_release(&job->scratch, mark);
    effect->points = points;
    effect->point_count = count;
    if (effect->kind == EFFECT_SPLINE && count < 3)
        *effect = (Effect){.kind = EFFECT_NUMBER, .input = effect->input, .reference = NONE};
    return ODDS_OK;
}

odds_status encoding_learn(Job *job, const Observations *observations, const Encoding *plan,
                           Encoding *encoding) {
    *encoding = *plan;
    encoding->inputs = COPY(&job->scratch, Input, plan->inputs, plan->input_count);
    encoding->effects = COPY(&job->scratch, Effect, plan->effects, plan->effect_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        Effect *effect = &encoding->effects[e];
        Input *input = &encoding->inputs[effect->input];
        const Column *column = &observations->table->columns[observations->columns[effect->input]];
        if (effect->kind == EFFECT_PRODUCT || column->kind != COLUMN_NUMBERS) continue;
        if (isnan(input->fill) && (effect->kind != EFFECT_NUMBER || column->missing > 0))
            input->fill = mean_of(observations, column);
        if (effect->point_count && !effect->points)
            TRY(learn_points(job, observations, column, effect));
        TRY(job_poll(job, false));
    }
    if (!encoding_lay_out(encoding))
        return FAIL(job, ODDS_BAD_DATA,
                    "the model would have over %d terms; {interact} fewer levels with each other",
                    MAX_TERMS);
    return ODDS_OK;
}
