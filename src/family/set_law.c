/* Adding one number to every score changes no conditional chance. It is set so that independent
 * draws would choose about the right count, and then every sum is a probability and none overflows
 * (Chen, Dempster and Liu 1994). With m of n rows chosen, a set costs n·m. */
#include "family/set_law.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/distribution.h"
#include "family/family.h"
#include "kernel/kernel.h"

enum { MOST_CELLS = 25000000 };
static const double NEGLIGIBLE = 1e-200; /* taken for 0, since subnormal numbers are slow */

static int64_t count_cases(CaseSets all, int32_t set) {
    int64_t cases = !all.outcomes;
    for (int64_t k = all.sets.starts[set]; all.outcomes && k < all.sets.starts[set + 1]; k++)
        cases += all.outcomes[all.sets.rows[k]] > 0;
    return cases;
}

odds_status set_law_open(Job *job, CaseSets all, SetLaw *law, LargestSet *largest) {
    int64_t cells = 0;
    *largest = (LargestSet){0};
    for (int32_t set = 0; set < all.sets.count; set++) {
        int64_t size = all.sets.starts[set + 1] - all.sets.starts[set],
                cases = count_cases(all, set);
        int64_t chosen = cases < size - cases ? cases : size - cases;
        if (size > largest->size) largest->size = size;
        if (chosen > largest->chosen) largest->chosen = chosen;
        if (chosen > 1 && (double)size * (double)chosen > MOST_CELLS)
            return FAIL(job, ODDS_BAD_DATA,
                        "a set of {matched} has %lld rows, %lld of them in its rarer class, and "
                        "the product "
                        "of the two may be up to 25 million; sets so large need no conditioning, "
                        "so name their column in {categorical}",
                        (long long)size, (long long)chosen);
        if (chosen > 1 && (size + 1) * (chosen + 1) > cells) cells = (size + 1) * (chosen + 1);
    }
    Arena *arena = &job->scratch;
    *law = (SetLaw){.z = NEW(arena, double, largest->size),
                    NEW(arena, double, largest->size),
                    NEW(arena, double, largest->size),
                    NEW(arena, double, largest->size),
                    NEW(arena, double, largest->chosen + 1),
                    NEW(arena, double, cells)};
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}

/* With one row chosen, the law is the softmax. */
static double choose_one(SetLaw *law) {
    int64_t top = 0;
    double others = 0, loss = 0;
    for (int64_t i = 1; i < law->size; i++) top = law->z[i] > law->z[top] ? i : top;
    for (int64_t i = 0; i < law->size; i++) {
        law->p[i] = exp(law->z[i] - law->z[top]);
        if (i != top) others += law->p[i];
        if (law->y[i] > 0) loss = law->z[top] - law->z[i];
    }
    for (int64_t i = 0; i < law->size; i++) law->p[i] /= 1 + others;
    return loss + log1p(others);
}

/* Returns the shift, which is found by bisection. */
static double tilt(SetLaw *law) {
    double low = INFINITY, high = -INFINITY, mean = 0,
           even = logit((double)law->chosen / (double)law->size);
    for (int64_t i = 0; i < law->size; i++) {
        low = fmin(low, even - law->z[i]), high = fmax(high, even - law->z[i]);
        mean += law->z[i] / (double)law->size;
    }
    double shift = even - mean;
    for (int halvings = 0;; halvings++) {
        double excess = -(double)law->chosen;
        for (int64_t i = 0; i < law->size; i++)
            excess += law->tilted[i] = logistic(law->z[i] + shift);
        if (!(fabs(excess) > 0.25) || halvings == 100) return shift;
        *(excess > 0 ? &high : &low) = shift;
        shift = (low + high) / 2;
    }
}

/* The chances of each count, with one more row. `to` may be `from`. */
static void add_row(const SetLaw *law, double chance, const double *from, double *to) {
    for (int64_t k = law->chosen; k >= 0; k--) {
        double sum = (1 - chance) * from[k] + (k ? chance * from[k - 1] : 0);
        to[k] = sum < NEGLIGIBLE ? 0 : sum;
    }
}

static void start_counts(const SetLaw *law, double *counts) {
    for (int64_t k = 0; k <= law->chosen; k++) counts[k] = k == 0;
}

static double *counts_from(const SetLaw *law, int64_t i) {
    return law->after + i * (law->chosen + 1);
}

static double choose_several(SetLaw *law) {
    double shift = tilt(law), loss = 0;
    start_counts(law, counts_from(law, law->size));
    for (int64_t i = law->size - 1; i >= 0; i--)
        add_row(law, law->tilted[i], counts_from(law, i + 1), counts_from(law, i));
    law->total = law->after[law->chosen];
    start_counts(law, law->before);
    for (int64_t i = 0; i < law->size; i++) {
        const double *after = counts_from(law, i + 1);
        double others = 0;
        for (int64_t k = 0; k < law->chosen; k++)
            others += law->before[k] * after[law->chosen - 1 - k];
        law->p[i] = fmin(law->tilted[i] * others / law->total, 1);
        add_row(law, law->tilted[i], law->before, law->before);
        loss += binomial_loss(law->z[i] + shift, law->y[i], 1 - law->y[i]);
    }
    return law->total > 0 ? fmax(loss + log(law->total), 0) : (double)INFINITY;
}

double set_law_solve(SetLaw *law, CaseSets all, int32_t set, const double *z) {
    const int64_t *rows = all.sets.rows + all.sets.starts[set], cases = count_cases(all, set);
    law->size = all.sets.starts[set + 1] - all.sets.starts[set];
    law->of_controls = cases > 1 && 2 * cases > law->size;
    law->chosen = law->of_controls ? law->size - cases : cases;
    for (int64_t i = 0; i < law->size; i++) {
        law->z[i] = law->of_controls ? -z[rows[i]] : z[rows[i]];
        law->y[i] = all.outcomes && (all.outcomes[rows[i]] > 0) != law->of_controls;
        law->p[i] = 0;
    }
    return law->chosen > 1 ? choose_several(law) : law->chosen ? choose_one(law) : 0;
}

/* The first row is taken out first, so that a term which is constant in the set is exactly 0. */
static void centre_rows(const SetLaw *law, int width, int64_t stride, double *x, double *mean) {
    const Kernels *kernel = kernels();
    memset(mean, 0, (size_t)width * sizeof *mean);
    for (int64_t i = law->size - 1; i >= 0; i--) {
        for (int j = 0; j < width; j++) x[i * stride + j] -= x[j];
        kernel->add_scaled(width, law->p[i] / (double)law->chosen, x + i * stride, mean);
    }
    for (int64_t i = 0; i < law->size; i++) kernel->add_scaled(width, -1, mean, x + i * stride);
}

/* uᵢ = pᵢ·xᵢ/2 + E[yᵢ·Σ yⱼ·xⱼ] over the rows j before i. Row k of `moments` is that sum where k of
 * them are chosen, times the chance of it. */
void set_law_covariance(const SetLaw *law, int width, int64_t stride, double *x, double *u,
                        double *moments) {
    const Kernels *kernel = kernels();
    centre_rows(law, width, stride, x, moments);
    memset(moments, 0, (size_t)(law->chosen * stride) * sizeof *moments);
    start_counts(law, law->before);
    for (int64_t i = 0; i < law->size; i++, x += stride, u += stride) {
        for (int j = 0; j < width; j++) u[j] = law->p[i] / 2 * x[j];
        if (law->chosen < 2) continue;
        const double chance = law->tilted[i], *after = counts_from(law, i + 1);
        for (int64_t k = law->chosen - 1 < i + 1 ? law->chosen - 1 : i + 1; k > 0; k--) {
            double *own = moments + k * stride;
            const double *fewer = own - stride, entering = chance * law->before[k - 1];
            const double staying = law->before[k] > 0 ? 1 - chance : 0;
            double weight = chance * after[law->chosen - 1 - k] / law->total;
            if (weight * law->before[k] > NEGLIGIBLE) kernel->add_scaled(width, weight, own, u);
            for (int j = 0; j < width; j++)
                own[j] =
                    staying * own[j] + (entering > 0 ? chance * fewer[j] + entering * x[j] : 0);
        }
        add_row(law, chance, law->before, law->before);
    }
}

odds_status sets_condition(Job *job, Groups sets, int64_t length, const double *weights,
                           const double *outcomes, const double *z, double *probabilities,
                           Loss *loss) {
    Arena mark = job->scratch;
    CaseSets all = {.outcomes = outcomes};
    SetLaw law;
    TRY(group_rows(job, sets, length, weights, &all.sets));
    TRY(set_law_open(job, all, &law, &(LargestSet){0}));
    for (int32_t set = 0; set < all.sets.count; set++) {
        const int64_t *rows = all.sets.rows + all.sets.starts[set];
        if (all.sets.starts[set] == all.sets.starts[set + 1]) continue;
        double own = set_law_solve(&law, all, set, z);
        if (loss) *loss = (Loss){loss->sum + own, loss->weight + (double)law.size};
        for (int64_t i = 0; i < law.size; i++)
            probabilities[rows[i]] = law.of_controls ? 1 - law.p[i] : law.p[i];
        if (law.chosen > 1) TRY(job_poll(job, false));
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

odds_status sets_condition_scores(Job *job, Groups sets, int64_t length, const double *weights,
                                  const double *outcomes, double *z) {
    TRY(sets_condition(job, sets, length, weights, outcomes, z, z, NULL));
    for (int64_t row = 0; row < length; row++)
        if (!weights || weights[row] > 0)
            z[row] = logit(fmin(fmax(z[row], DBL_EPSILON), 1 - DBL_EPSILON));
    return ODDS_OK;
}
