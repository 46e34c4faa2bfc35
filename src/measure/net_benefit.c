/* The decision curve. Whoever acts from the probability t up holds a false positive to cost
 * t / (1 - t) of a true one (Vickers and Elkin 2006). */
#include "measure/figures.h"

static const double RARE_THRESHOLDS[] = {0.001, 0.002, 0.005};
enum { RARE = sizeof RARE_THRESHOLDS / sizeof(double), HUNDREDTHS = 99 };

NetBenefit net_benefit_at(double threshold, odds_counts counts) {
    double rows = counts.tp + counts.fn + counts.fp + counts.tn, odds = threshold / (1 - threshold);
    return (NetBenefit){threshold, (counts.tp - counts.fp * odds) / rows,
                        (counts.tp + counts.fn - (counts.fp + counts.tn) * odds) / rows};
}

static double flagged_at(const Ranking *ranking, const RankedClass *ranked, double threshold) {
    int64_t low = 0, high = ranked->count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (as_score(ranking->logits, key_value(ranked->keys[middle])) >= threshold)
            low = middle + 1;
        else high = middle;
    }
    return ranked_weight(ranked, low);
}

odds_status measure_net_benefit(Job *job, const Ranking *ranking, Evaluation *evaluation) {
    evaluation->net_benefit = NEW(&job->kept, NetBenefit, RARE + HUNDREDTHS);
    CHECK_MEMORY(job, &job->kept);
    evaluation->net_benefit_count = RARE + HUNDREDTHS;
    for (int k = 0; k < RARE + HUNDREDTHS; k++) {
        double threshold = k < RARE ? RARE_THRESHOLDS[k] : (k - RARE + 1) / 100.0;
        double tp = flagged_at(ranking, &ranking->positives, threshold);
        double fp = flagged_at(ranking, &ranking->negatives, threshold);
        evaluation->net_benefit[k] =
            net_benefit_at(threshold, (odds_counts){tp, ranking->positives.total - tp, fp,
                                                    ranking->negatives.total - fp});
    }
    return ODDS_OK;
}
