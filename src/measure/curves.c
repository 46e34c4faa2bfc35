/* The figures of the ROC and precision-recall curves. */
#include "measure/figures.h"

/* From one score of a positive row to the next, the ROC curve runs level over the negatives between
 * them, from `fp_before` to `fp_above`, and then slants up over the rows that tie. */
typedef struct {
    double fp_before, fp_above, fp;
    double tp_above, tp;
    int64_t positives, negatives; /* the entries passed */
} Stair;

static inline bool next_stair(const Ranking *ranking, Stair *stair) {
    const RankedClass *positives = &ranking->positives, *negatives = &ranking->negatives;
    Key key = positives->keys[stair->positives];
    if (key == NO_KEY) return false;
    stair->fp_before = stair->fp;
    stair->tp_above = stair->tp;
    while (negatives->keys[stair->negatives] < key) stair->negatives++;
    stair->fp_above = ranked_weight(negatives, stair->negatives);
    while (negatives->keys[stair->negatives] == key) stair->negatives++;
    while (positives->keys[stair->positives] == key) stair->positives++;
    stair->fp = ranked_weight(negatives, stair->negatives);
    stair->tp = ranked_weight(positives, stair->positives);
    return true;
}

/* Counts the pairs in the right order and in the wrong one, a tie half each. Whole weights give
 * exact counts; the unit, a power of two, only keeps huge ones from overflowing. */
double roc_area(const Ranking *ranking) {
    double negatives = ranking->negatives.total;
    if (ranking->positives.total == 0 || negatives == 0) return NAN;
    double unit = ldexp(1, -ilogb(negatives)), right = 0, wrong = 0;
    for (Stair stair = {0}; next_stair(ranking, &stair);) {
        double tied = stair.tp - stair.tp_above, above = (stair.fp_above + stair.fp) / 2;
        right += tied * ((negatives - above) * unit);
        wrong += tied * (above * unit);
    }
    return right / (right + wrong);
}

static double square(double x) {
    return x * x;
}

/* DeLong, DeLong and Clarke-Pearson (1988): a row's placement is the share of the other class that
 * it is rightly ordered against. Both classes' placements average to the AUC, whose variance is the
 * sum of the variances of those two means. */
void measure_curves(const Ranking *ranking, double level, Evaluation *evaluation) {
    double positives = ranking->positives.total, negatives = ranking->negatives.total;
    if (positives == 0) return;
    double auc = roc_area(ranking), precisions = 0, ks = 0;
    double positive_squares = 0, negative_squares = 0;
    Stair stair = {0};
    while (next_stair(ranking, &stair)) {
        double tied = stair.tp - stair.tp_above;
        double tpr_above = stair.tp_above / positives, tpr = stair.tp / positives;
        double fpr_above = stair.fp_above / negatives, fpr = stair.fp / negatives;
        positive_squares += tied * square(1 - (fpr_above + fpr) / 2 - auc);
        negative_squares += (stair.fp_above - stair.fp_before) * square(tpr_above - auc) +
                            (stair.fp - stair.fp_above) * square((tpr_above + tpr) / 2 - auc);
        precisions += tied * (stair.tp / (stair.tp + stair.fp));
        if (fabs(tpr_above - fpr_above) > ks) ks = fabs(tpr_above - fpr_above);
        if (fabs(tpr - fpr) > ks) ks = fabs(tpr - fpr);
    }
    negative_squares += (negatives - stair.fp) * square(1 - auc);

    evaluation->average_precision = fmin(precisions / positives, 1);
    if (negatives == 0) return;
    evaluation->auc = auc;
    evaluation->auc_error = 0;
    evaluation->ks = ks;
    if (positives <= 1 || negatives <= 1) return;
    double variance = positive_squares / (positives - 1) / positives +
                      negative_squares / (negatives - 1) / negatives;
    evaluation->spread = (AucSpread){variance, positives + negatives, positives, negatives};
    set_auc_interval(evaluation, normal_critical(level));
}

odds_status measure_auc(Job *job, const Scores *scores, double *auc) {
    Arena mark = job->scratch;
    Ranking ranking;
    TRY(ranking_make(job, scores, &ranking));
    *auc = roc_area(&ranking);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

odds_status measure_partial_auc(Job *job, const Scores *scores, double max_fpr, double *auc) {
    Arena mark = job->scratch;
    Ranking ranking;
    TRY(ranking_make(job, scores, &ranking));
    double area = 0, fpr = 0, tpr = 0;
    for (RankPoint point = {0}; fpr < max_fpr && ranking_next(&ranking, &point);) {
        double next_fpr = point.fp / ranking.negatives.total;
        double rise = point.tp / ranking.positives.total - tpr;
        double width = fmin(next_fpr, max_fpr) - fpr;
        if (width > 0) area += width * (tpr + rise * (width / (next_fpr - fpr)) / 2);
        fpr = next_fpr;
        tpr = point.tp / ranking.positives.total;
    }
    double chance = max_fpr * max_fpr / 2;
    bool defined = ranking.positives.total > 0 && ranking.negatives.total > 0;
    *auc = defined ? (1 + (area - chance) / (max_fpr - chance)) / 2 : NAN;
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

odds_status measure_points(Job *job, const Scores *scores, double *thresholds, double *tp,
                           double *fp, int64_t *count) {
    Arena mark = job->scratch;
    Ranking ranking;
    TRY(ranking_make(job, scores, &ranking));
    int64_t k = 0;
    for (RankPoint point = {0}; ranking_next(&ranking, &point); k++) {
        if (thresholds) thresholds[k] = as_score(scores->logits, point.value);
        if (tp) tp[k] = point.tp;
        if (fp) fp[k] = point.fp;
    }
    *count = k;
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
