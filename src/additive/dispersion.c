/* How many times less the rows tell than as many independent ones would. A curve could else learn
 * by heart the rows that come several times over: as copies, under a weight, or as one subject. */
#include <string.h>

#include "additive/state.h"
#include "base/distribution.h"
#include "base/random.h"
#include "base/spool.h"

enum { MOST_PATTERNS = 1 << 16, FEWEST_PATTERNS = 64, ROUNDED_BITS = 12 };
static const double NEAR_ONE = 1.3;

/* What the squared residuals of the individuals in a row add up to. */
static double squares_of(const Additive *additive, int64_t row) {
    const Design *design = additive->design;
    double y = design->observations.outcomes[row], p = logistic(additive->z[row]);
    double weight = weight_at(design->weights, row);
    return weight * (y * (1 - p) * (1 - p) + (1 - y) * p * p) *
           (weight / weight_at(design->observations.weights, row));
}

/* Rows with one score have the same values in every column. Of many, a share of the scores serves.
 * Where they are few, their residuals show what the fit lacks, and nothing can be learnt by heart.
 */
static odds_status measure_copies(Additive *additive, double *ratio) {
    Job *job = additive->job;
    Arena mark = job->scratch;
    int64_t length = additive->design->length, slots = 64, patterns = 0;
    while (slots < 2 * length && slots < 2 * (int64_t)MOST_PATTERNS) slots *= 2;
    uint64_t *keys = NEW(&job->scratch, uint64_t, slots),
             stride = (uint64_t)length / MOST_PATTERNS + 1;
    double *sums = NEW(&job->scratch, double, slots), apart = 0, together = 0;
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < length; row++) {
        uint64_t key;
        memcpy(&key, &additive->z[row], sizeof key);
        key = random_mix((key + (1U << (ROUNDED_BITS - 1))) >> ROUNDED_BITS) | 1;
        if (!(weight_at(additive->design->weights, row) > 0) || (key >> 32) % stride) continue;
        int64_t slot = (int64_t)(key >> 1) & (slots - 1);
        while (keys[slot] && keys[slot] != key) slot = (slot + 1) & (slots - 1);
        patterns += !keys[slot];
        keys[slot] = key;
        sums[slot] += additive->residual[row];
        apart += squares_of(additive, row);
        if (4 * patterns > 3 * slots) break;
    }
    for (int64_t slot = 0; slot < slots; slot++) together += sums[slot] * sums[slot];
    *ratio = patterns >= FEWEST_PATTERNS && apart > 0 ? together / apart : 1;
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* The correlation of a column between two rows of one group; a level counts as its number. */
static double likeness(const Additive *additive, int32_t input, double (*sums)[2]) {
    const AdditiveProblem *problem = additive->problem;
    const Observations *rows = &additive->design->observations;
    if (rows->table->columns[rows->columns[input]].kind == COLUMN_SPARSE) return 1;
    memset(sums, 0, (size_t)problem->groups.count * sizeof *sums);
    double count = 0, total = 0, squares = 0, origin = NAN, products = 0, pairs = 0;
    for (int64_t row = 0; row < additive->design->length; row++) {
        spool_shed_at(additive->job, row);
        Value cell = observed_value(rows, problem->encoding, input, row);
        double x = problem->encoding->inputs[input].text ? cell.level : cell.number;
        if (isnan(x) || !(weight_at(rows->weights, row) > 0)) continue;
        if (isnan(origin)) origin = x;
        double *own = sums[problem->groups.of_row[row]];
        own[0]++, own[1] += x - origin;
        count++, total += x - origin, squares += (x - origin) * (x - origin);
    }
    double mean = total / count, spread = squares - total * mean;
    for (int32_t g = 0; g < problem->groups.count; g++) {
        products += pow(sums[g][1] - sums[g][0] * mean, 2);
        pairs += sums[g][0] * (sums[g][0] - 1);
    }
    return fmin(fmax((products - spread) / pairs / (spread / count), 0), 1);
}

/* A column that is alike within groups has their design effect, and one that is not has none. */
static odds_status measure_groups(Additive *additive, double copies) {
    const AdditiveProblem *problem = additive->problem;
    Job *job = additive->job;
    Arena mark = job->scratch;
    double(*sums)[2] = arena_alloc(&job->scratch, problem->groups.count, sizeof *sums);
    CHECK_MEMORY(job, &job->scratch);
    double apart = 0, together = 0;
    for (int64_t row = 0; row < additive->design->length; row++) {
        if (!(weight_at(additive->design->weights, row) > 0)) continue;
        sums[problem->groups.of_row[row]][0] += additive->residual[row];
        apart += squares_of(additive, row);
    }
    for (int32_t g = 0; g < problem->groups.count; g++) together += sums[g][0] * sums[g][0];
    double excess = together / apart / copies - 1;
    for (int32_t i = 0; i < problem->encoding->input_count && excess > 0; i++)
        additive->features[i].design_effect = excess * likeness(additive, i, sums);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* Class weights are not counts. Kish's factor says how many times less the rows then tell. */
double dispersion_of_classes(const Design *design) {
    double positives = design->terms.outcome_sum, negatives = design->terms.weight - positives;
    bool balanced = design->weights != design->observations.weights;
    return balanced ? pow(design->terms.weight / 2, 2) / positives / negatives : 1;
}

odds_status dispersion_measure(Additive *additive, bool first) {
    double base = dispersion_of_classes(additive->design), copies = 1;
    if (!first && additive->dispersion == base) return ODDS_OK;
    TRY(measure_copies(additive, &copies));
    const double *weights = additive->design->observations.weights;
    double sum = 0, squares = 0;
    for (int64_t row = 0; weights && row < additive->design->length; row++)
        sum += weights[row], squares += weights[row] * weights[row];
    copies = fmax(copies, fmin(squares / sum, 1)); /* only weights under 1 make a row tell more */
    if (copies < NEAR_ONE && copies > 1 / NEAR_ONE) copies = 1;
    additive->dispersion = base * copies;
    return first && additive->problem->groups.count ? measure_groups(additive, copies) : ODDS_OK;
}

double dispersion_of_input(const Additive *additive, int32_t input) {
    return additive->dispersion * (1 + additive->features[input].design_effect);
}

double dispersion_of_grid(const Additive *additive, Grid grid) {
    double inner = dispersion_of_input(additive, grid.inner->input);
    return grid.outer ? fmin(inner, dispersion_of_input(additive, grid.outer->input)) : inner;
}
