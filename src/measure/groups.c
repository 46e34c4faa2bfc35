/* Intervals for the figures of rows that are alike within groups. */
#include "measure/figures.h"

/* Fewer may agree by chance, so their variance is no less than that of independent rows. */
enum { FEW_GROUPS = 10 };

typedef struct {
    const Scores *scores;
    Groups groups;
    double level;
    double (*sums)[2]; /* by group */
    double *influence, *work;
} Grouped;

static void clear_sums(const Grouped *grouped) {
    for (int32_t g = 0; g < grouped->groups.count; g++)
        grouped->sums[g][0] = grouped->sums[g][1] = 0;
}

/* Obuchowski (1997): DeLong's placements, summed within each group. */
static odds_status group_auc(Job *job, const Grouped *grouped, Evaluation *evaluation) {
    const Scores *scores = grouped->scores;
    Ranking ranking;
    double *influence = grouped->influence, auc = evaluation->auc;
    TRY(ranking_make(job, scores, &ranking));
    for (int64_t row = 0; row < scores->count; row++) {
        RowWeight weight = row_weight(scores, row);
        for (int side = 0; side < CLASSES; side++) {
            if (weight.of[side] == 0) continue;
            int32_t g = grouped->groups.of_row[row];
            double share = weight.of[side] / (side ? ranking.positives : ranking.negatives).total;
            influence[g] += share * (ranking_placement(&ranking, scores->values[row], side) - auc);
            grouped->sums[g][side] += share;
        }
    }
    /* A class counts as Kish's (1965) effective number of groups. */
    AucSpread spread = {0};
    for (int32_t g = 0; g < grouped->groups.count; g++) {
        const double *shares = grouped->sums[g];
        if (!(shares[NEGATIVE] + shares[POSITIVE] > 0)) influence[g] = NAN;
        spread.positives += shares[POSITIVE] * shares[POSITIVE];
        spread.negatives += shares[NEGATIVE] * shares[NEGATIVE];
    }
    Variation own = groups_variation(grouped->groups, influence, grouped->work);
    if (own.units < FEW_GROUPS && !grouped->groups.strata)
        own.variance = fmax(own.variance, evaluation->spread.variance);
    evaluation->spread =
        (AucSpread){own.variance, own.degrees + 1, 1 / spread.positives, 1 / spread.negatives};
    if (own.units > 1) set_auc_interval(evaluation, student_critical(grouped->level, own.degrees));
    else evaluation->auc_ci_low = evaluation->auc_ci_high = NAN;
    return ODDS_OK;
}

/* Rows of one kind: how many, and the sums of their weights and of the squares of those. */
typedef struct {
    double rows, weight, squares;
} Mass;

static void add_mass(Mass *mass, double weight) {
    *mass =
        (Mass){mass->rows + (weight > 0), mass->weight + weight, mass->squares + weight * weight};
}

/* The rows that a share counts, the others of its whole, and all those of the classes of each. */
typedef struct {
    Mass sides[2], alike[2];
} Masses;

/* Sampling weights differ by class, so each side counts as its own effective number of rows, with
 * one more of the usual weight lest a heavy row was missed. Wilson's interval on those counts,
 * fewer by the design effect, then has its odds scaled back. */
static ShareInterval sampled_share(const Masses *masses, Variation design, double critical) {
    double unit[2], counts[2], total = masses->sides[0].weight + masses->sides[1].weight, plain = 0;
    for (int k = 0; k < 2; k++) {
        Mass own = masses->sides[k], alike = masses->alike[masses->alike[k].weight > 0 ? k : 1 - k];
        double usual = alike.squares / alike.weight;
        unit[k] = (own.squares + usual * usual) / (own.weight + usual);
        counts[k] = own.weight / unit[k];
        plain += own.squares * pow((total - own.weight) / total / total, 2);
    }
    double rows = masses->sides[0].rows + masses->sides[1].rows;
    double effect = design.variance > 0 && plain > 0 && design.units > 1 ? design.variance / plain
                                                                         : rows / design.units;
    ShareInterval even =
        wilson_interval(counts[0] / effect, counts[0] / effect + counts[1] / effect, critical);
    double shift = log(unit[0] / unit[1]);
    return (ShareInterval){logistic(logit(even.low) + shift), logistic(logit(even.high) + shift)};
}

/* Wilson's interval on the effective number of rows (Korn and Graubard 1998), from each group's
 * events and rows. Where there is no variance to go by, a group's rows count as alike. */
static void group_share(const Grouped *grouped, const Masses *masses, double *low, double *high) {
    double events = 0, rows = 0, size_squares = 0;
    for (int32_t g = 0; g < grouped->groups.count; g++)
        events += grouped->sums[g][0], rows += grouped->sums[g][1];
    double share = events / rows;
    for (int32_t g = 0; g < grouped->groups.count; g++) {
        const double *sums = grouped->sums[g];
        grouped->influence[g] = sums[1] > 0 ? (sums[0] - share * sums[1]) / rows : (double)NAN;
        size_squares += pow(sums[1] / rows, 2);
    }
    clear_sums(grouped);
    if (!(rows > 0)) return;
    Variation own = groups_variation(grouped->groups, grouped->influence, grouped->work);
    double critical = student_critical(grouped->level, own.degrees);
    double effective = fmin(own.variance > 0 && own.units > 1 ? share * (1 - share) / own.variance
                                                              : 1 / size_squares,
                            rows);
    ShareInterval interval = grouped->groups.strata
                                 ? sampled_share(masses, own, critical)
                                 : wilson_interval(share * effective, effective, critical);
    *low = interval.low;
    *high = interval.high;
}

/* The share of some cells of the confusion matrix among others; or with a bin, among its rows. */
enum { TN = 1, FN = 2, FP = 4, TP = 8, ALL = TN | FN | FP | TP };

typedef struct {
    int part, whole;
    double *low, *high;
    const CalibrationBin *bin;
    bool is_last;
} Share;

static void sum_share(const Grouped *grouped, Share share, const bool *called, double threshold) {
    const Scores *scores = grouped->scores;
    const int cells[2] = {share.part, share.whole & ~share.part};
    Masses masses = {0};
    for (int64_t row = 0; row < scores->count; row++) {
        RowWeight weight = row_weight(scores, row);
        if (weight.of[POSITIVE] + weight.of[NEGATIVE] == 0) continue;
        double p = as_score(scores->logits, scores->values[row]);
        if (share.bin && !(p >= share.bin->low && (p < share.bin->high || share.is_last))) continue;
        double *sums = grouped->sums[grouped->groups.of_row[row]];
        for (int side = 0; side < CLASSES; side++) {
            int cell = 1 << (side + 2 * (called ? called[row] : p >= threshold));
            sums[0] += share.part & cell ? weight.of[side] : 0;
            sums[1] += share.whole & cell ? weight.of[side] : 0;
            for (int k = 0; grouped->groups.strata && k < 2; k++) {
                if (cells[k] & cell) add_mass(&masses.sides[k], weight.of[side]);
                if (cells[k] & (side ? TP | FN : TN | FP))
                    add_mass(&masses.alike[k], weight.of[side]);
            }
        }
    }
    group_share(grouped, &masses, share.low, share.high);
}

/* The sandwich error of a recalibration's slope if it is `free`, and else of its intercept, times
 * Student's quantile. */
static double sandwich_reach(const Grouped *grouped, Recalibration line, bool free) {
    const Scores *scores = grouped->scores;
    double h00 = 0, h01 = 0, h11 = 0;
    for (int64_t row = 0; row < scores->count; row++) {
        double weight = weight_at(scores->weights, row);
        if (!(weight > 0)) continue;
        double z = scores->logits ? scores->values[row] : logit(scores->values[row]);
        double p = logistic(line.intercept + line.slope * z), curvature = weight * p * (1 - p);
        double *sums = grouped->sums[grouped->groups.of_row[row]];
        sums[0] += weight * (scores->outcomes[row] - p);
        sums[1] += weight * (scores->outcomes[row] - p) * z;
        h00 += curvature, h01 += curvature * z, h11 += curvature * z * z;
    }
    for (int32_t g = 0; g < grouped->groups.count; g++) {
        const double *sums = grouped->sums[g];
        double influence =
            free ? (sums[1] - sums[0] * h01 / h00) / (h11 - h01 * h01 / h00) : sums[0] / h00;
        grouped->influence[g] = sums[0] != 0 || sums[1] != 0 ? influence : (double)NAN;
    }
    clear_sums(grouped);
    Variation own = groups_variation(grouped->groups, grouped->influence, grouped->work);
    return own.units < 2 ? (double)NAN
                         : student_critical(grouped->level, own.degrees) * sqrt(own.variance);
}

/* The curve's band widens as the wider of the two does. */
static void group_calibration(const Grouped *grouped, Evaluation *evaluation) {
    double intercept = evaluation->calibration_intercept;
    if (isnan(intercept)) return;
    double reach = sandwich_reach(grouped, (Recalibration){intercept, 1, 0}, false);
    double of_intercept = reach / (evaluation->calibration_intercept_ci_high - intercept);
    evaluation->calibration_intercept_ci_low = intercept - reach;
    evaluation->calibration_intercept_ci_high = intercept + reach;
    if (isnan(evaluation->line.slope)) return;
    double of_slope = sandwich_reach(grouped, evaluation->line, true) /
                      (evaluation->calibration_slope_ci_high - evaluation->line.slope);
    widen_calibration(evaluation, of_slope, fmax(of_slope, of_intercept));
}

odds_status measure_allow_for_groups(Job *job, const Scores *scores, Groups groups,
                                     const bool *called, double level, Evaluation *all) {
    Arena mark = job->scratch;
    Grouped grouped = {scores,
                       groups,
                       level,
                       arena_alloc(&job->scratch, groups.count, sizeof *grouped.sums),
                       NEW(&job->scratch, double, groups.count),
                       NEW(&job->scratch, double, 2 * strata_count(groups))};
    CHECK_MEMORY(job, &job->scratch);
    if (!isnan(groups.strata ? all->auc : all->auc_ci_low)) TRY(group_auc(job, &grouped, all));
    if (groups.matched) TRY(measure_within_sets(job, scores, groups, all));
    clear_sums(&grouped);
    group_calibration(&grouped, all);

    ShareInterval rate = {NAN, NAN};
    const Share shares[] = {
        {TP, TP | FN, &all->recall_ci_low, .high = &all->recall_ci_high},
        {TP, TP | FP, &all->precision_ci_low, .high = &all->precision_ci_high},
        {TN, TN | FP, &all->specificity_ci_low, .high = &all->specificity_ci_high},
        {TN, TN | FN, &all->npv_ci_low, .high = &all->npv_ci_high},
        {TP | FP, ALL, &all->flagged_ci_low, .high = &all->flagged_ci_high},
        {TP | FN, ALL, &rate.low, .high = &rate.high}};
    for (size_t k = 0; k < sizeof shares / sizeof *shares; k++)
        sum_share(&grouped, shares[k], called, all->threshold);
    set_observed_expected(all, rate);
    for (int64_t k = 0; k < all->calibration_count; k++) {
        CalibrationBin *bin = &all->calibration[k];
        Share share = {TP | FN,       ALL, &bin->ci_low,
                       &bin->ci_high, bin, k + 1 == all->calibration_count};
        sum_share(&grouped, share, called, all->threshold);
        TRY(job_poll(job, false));
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
