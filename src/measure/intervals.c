/* Intervals for figures of rows that are not independent: rows in groups, and out-of-fold scores.
 */
#include "measure/figures.h"

/* Simulation asks for this share more than the plain variances where a strong model has few rows.
 */
static const double LEAST_EXCESS = 0.2;

/* The variance of Hanley and McNeil (1982) at a true AUC, made symmetric by Newcombe (2006). */
static double usual_variance(double auc, double positives, double negatives) {
    double others = fmax((positives + negatives) / 2 - 1, 0);
    return auc * (1 - auc) * (1 + others * ((1 - auc) / (2 - auc) + auc / (1 + auc))) / positives /
           negatives;
}

/* The true AUC, toward `limit`, that is `critical` of its own errors from the one observed. */
static double score_bound(double auc, double limit, const AucSpread *spread, double critical) {
    double inside = auc;
    for (int halvings = 0; halvings < 60; halvings++) {
        double middle = (inside + limit) / 2;
        double error = sqrt(usual_variance(middle, spread->positives, spread->negatives));
        *(fabs(middle - auc) <= critical * error ? &inside : &limit) = middle;
    }
    return inside;
}

void set_auc_interval(Evaluation *evaluation, double critical) {
    const AucSpread *spread = &evaluation->spread;
    double auc = evaluation->auc, half_width = critical * sqrt(spread->variance);
    bool flat = auc - half_width == auc + half_width;
    evaluation->auc_ci_low =
        flat ? score_bound(auc, 0, spread, critical) : fmax(auc - half_width, 0);
    evaluation->auc_ci_high =
        flat ? score_bound(auc, 1, spread, critical) : fmin(auc + half_width, 1);
}

/* Multiplies the variance behind a Wilson interval, which is symmetric in logits. */
static void widen_share(double share, double factor, double *low, double *high) {
    if (share == 0) *high = logistic(logit(*high) + log(factor));
    if (share == 1) *low = logistic(logit(*low) - log(factor));
    if (!(share > 0 && share < 1)) return;
    double half_width = (logit(*high) - logit(*low)) / 2 * sqrt(factor);
    *low = logistic(logit(share) - half_width);
    *high = logistic(logit(share) + half_width);
}

/* docs/maths.md derives this, under "Intervals of the figures". */
void measure_allow_for_fitting(Evaluation *evaluation, double level, Overfitting fitting) {
    const AucSpread *spread = &evaluation->spread;
    double factor = 1 + (LEAST_EXCESS + fitting.noise) * fitting.tested;
    widen_share(evaluation->recall, factor, &evaluation->recall_ci_low,
                &evaluation->recall_ci_high);
    widen_share(evaluation->precision, factor, &evaluation->precision_ci_low,
                &evaluation->precision_ci_high);
    if (isnan(evaluation->auc_ci_low)) return;
    double auc = evaluation->auc, low = fmin(auc, evaluation->auc_within_folds);
    double high = fmax(auc, evaluation->auc_within_folds);
    double critical =
        student_critical(level,
                         fmin(spread->units - 1, 2 * fmin(spread->positives, spread->negatives))) *
        sqrt(factor);
    double error = sqrt(spread->variance) / (auc * (1 - auc));
    if (!(error > 1e-12 && isfinite(error))) {
        evaluation->auc_ci_low = score_bound(low, 0, spread, critical);
        evaluation->auc_ci_high = score_bound(high, 1, spread, critical);
        return;
    }
    /* Each fold may rank perfectly where the pool does not; that proves no AUC of 1. */
    double bottom = logit(low > 0 ? low : auc), top = logit(high < 1 ? high : auc);
    if (top > 0) top *= sqrt(1 + fitting.noise * (1 / fitting.trained - 1));
    evaluation->auc_ci_low = logistic(bottom - critical * error);
    evaluation->auc_ci_high = logistic(top + critical * error);
}

odds_status measure_pairs(Job *job, const Scores *scores, Pairs *pairs) {
    double auc, positives = 0, negatives = 0;
    TRY(measure_auc(job, scores, &auc));
    if (isnan(auc)) return ODDS_OK;
    for (int64_t row = 0; row < scores->count; row++) {
        RowWeight weight = row_weight(scores, row);
        positives += weight.of[POSITIVE];
        negatives += weight.of[NEGATIVE];
    }
    pairs->all += (long double)positives * negatives;
    pairs->ordered += (long double)positives * negatives * auc;
    return ODDS_OK;
}

typedef struct {
    const Scores *scores;
    Groups groups;
    double level;
    double (*sums)[2]; /* by group */
} Grouped;

static void clear_sums(const Grouped *grouped) {
    for (int32_t g = 0; g < grouped->groups.count; g++)
        grouped->sums[g][0] = grouped->sums[g][1] = 0;
}

/* The share of a class that outscores a key, a tie counting half. */
static double share_above(const RankedClass *ranked, Key key) {
    double sum = 0;
    for (Key bound = key; bound <= key + 1; bound++) {
        int64_t low = 0, high = ranked->count;
        while (low < high) {
            int64_t middle = low + (high - low) / 2;
            if (ranked->keys[middle] < bound) low = middle + 1;
            else high = middle;
        }
        sum += ranked_weight(ranked, low);
    }
    return sum / 2 / ranked->total;
}

/* Obuchowski (1997): DeLong's placements, summed within each group. */
static odds_status group_auc(Job *job, const Grouped *grouped, Evaluation *evaluation) {
    const Scores *scores = grouped->scores;
    Ranking ranking;
    double *influence = NEW(&job->scratch, double, grouped->groups.count), auc = evaluation->auc;
    CHECK_MEMORY(job, &job->scratch);
    TRY(ranking_make(job, scores, &ranking));
    for (int64_t row = 0; row < scores->count; row++) {
        RowWeight weight = row_weight(scores, row);
        Key key = key_of(scores->values[row]);
        for (int side = 0; side < CLASSES; side++) {
            if (weight.of[side] == 0) continue;
            int32_t g = grouped->groups.of_row[row];
            double share = weight.of[side] / (side ? ranking.positives : ranking.negatives).total;
            double placement = side ? 1 - share_above(&ranking.negatives, key)
                                    : share_above(&ranking.positives, key);
            influence[g] += share * (placement - auc);
            grouped->sums[g][side] += share;
        }
    }
    /* A class counts as Kish's (1965) effective number of groups. */
    AucSpread spread = {0};
    for (int32_t g = 0; g < grouped->groups.count; g++) {
        const double *shares = grouped->sums[g];
        spread.variance += influence[g] * influence[g];
        spread.units += shares[NEGATIVE] + shares[POSITIVE] > 0;
        spread.positives += shares[POSITIVE] * shares[POSITIVE];
        spread.negatives += shares[NEGATIVE] * shares[NEGATIVE];
    }
    evaluation->spread = (AucSpread){spread.variance * spread.units / (spread.units - 1),
                                     spread.units, 1 / spread.positives, 1 / spread.negatives};
    if (spread.units > 1)
        set_auc_interval(evaluation, student_critical(grouped->level, spread.units - 1));
    else evaluation->auc_ci_low = evaluation->auc_ci_high = NAN;
    return ODDS_OK;
}

/* Wilson's interval on the effective number of rows (Korn and Graubard 1998), from each group's
 * events and rows. Where there is no variance to go by, a group's rows count as alike. */
static void group_share(const Grouped *grouped, double *low, double *high) {
    double events = 0, rows = 0, units = 0, squares = 0, size_squares = 0;
    for (int32_t g = 0; g < grouped->groups.count; g++)
        events += grouped->sums[g][0], rows += grouped->sums[g][1],
            units += grouped->sums[g][1] > 0;
    double share = events / rows;
    for (int32_t g = 0; g < grouped->groups.count; g++) {
        squares += pow((grouped->sums[g][0] - share * grouped->sums[g][1]) / rows, 2);
        size_squares += pow(grouped->sums[g][1] / rows, 2);
    }
    if (rows > 0) {
        double effective = squares > 0 && units > 1
                               ? share * (1 - share) / squares * (units - 1) / units
                               : 1 / size_squares;
        effective = fmin(effective, rows);
        ShareInterval interval = wilson_interval(share * effective, effective,
                                                 student_critical(grouped->level, units - 1));
        *low = interval.low;
        *high = interval.high;
    }
    clear_sums(grouped);
}

odds_status measure_allow_for_groups(Job *job, const Scores *scores, Groups groups,
                                     const bool *called, double level, Evaluation *evaluation) {
    Arena mark = job->scratch;
    Grouped grouped = {scores, groups, level,
                       arena_alloc(&job->scratch, groups.count, sizeof *grouped.sums)};
    CHECK_MEMORY(job, &job->scratch);
    if (!isnan(evaluation->auc_ci_low)) TRY(group_auc(job, &grouped, evaluation));
    clear_sums(&grouped);

    /* Each bin's rate; before them recall, and precision. */
    for (int64_t k = -2; k < evaluation->calibration_count; k++) {
        CalibrationBin *bin = k < 0 ? NULL : &evaluation->calibration[k];
        for (int64_t row = 0; row < scores->count; row++) {
            RowWeight weight = row_weight(scores, row);
            double positives = weight.of[POSITIVE], rows = positives + weight.of[NEGATIVE];
            if (rows == 0) continue;
            double p = as_score(scores->logits, scores->values[row]),
                   *sums = grouped.sums[groups.of_row[row]];
            bool counted =
                bin ? p >= bin->low && (p < bin->high || k + 1 == evaluation->calibration_count)
                : called ? called[row]
                         : p >= evaluation->threshold;
            sums[0] += counted * positives;
            sums[1] += k == -2 ? positives : counted * rows;
        }
        if (bin) group_share(&grouped, &bin->ci_low, &bin->ci_high);
        else if (k == -2)
            group_share(&grouped, &evaluation->recall_ci_low, &evaluation->recall_ci_high);
        else group_share(&grouped, &evaluation->precision_ci_low, &evaluation->precision_ci_high);
        TRY(job_poll(job, false));
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
