/* Where the scores are cut: the edges of calibration bins, and the thresholds of the table. */
#include "base/number.h"
#include "measure/figures.h"

/* Walks down to the probability of the row that has `above` rows over it. */
static double probability_under(const Ranking *ranking, RankPoint *point, double above) {
    while (point->tp + point->fp <= above && ranking_next(ranking, point)) continue;
    return as_score(ranking->logits, point->value);
}

/* R's type 7 quantiles of the repeated rows. Weights that average under 1 are no counts of rows,
 * and are taken in units of their mean. */
void quantile_edges(const Ranking *ranking, int64_t bins, double *edges) {
    double total = ranking->positives.total + ranking->negatives.total;
    double entries = (double)(ranking->positives.count + ranking->negatives.count);
    double rows = fmax(total, entries), unit = total / rows;
    RankPoint upper = {0}, lower = {0};
    edges[0] = as_score(ranking->logits, ranking->lowest);
    edges[bins] = as_score(ranking->logits, ranking->highest);
    for (int64_t k = 1; k < bins; k++) {
        double position = (rows - 1) * (double)k / (double)bins, whole = floor(position);
        double high = probability_under(ranking, &upper, (whole + 0.5) * unit);
        double low = probability_under(ranking, &lower, (whole + 1.5) * unit);
        edges[bins - k] = high - (position - whole) * (high - low);
    }
}

void calibration_edges(const Ranking *ranking, const MeasureSpec *spec, double *edges) {
    int64_t bins = spec->bins;
    if (spec->bins_by == BINS_BY_QUANTILE) {
        quantile_edges(ranking, bins, edges);
        return;
    }
    /* One division gives the very double that "0.3" is read as; 3 · 0.1 does not. */
    for (int64_t k = 0; k <= bins; k++) edges[k] = (double)k / (double)bins;
}

/* Threshold k is sought near mark 2k + 1, between the marks on either side. */
enum { MARKS = 2 * ROUND_THRESHOLDS + 1 };

static double logit_flagging(const Ranking *ranking, const RankedClass *ranked, double share) {
    double value = ranked_value(ranked, share);
    return ranking->logits ? value : logit(value);
}

/* Even steps in log odds, from where nearly all positives are caught to where few are. Odds more
 * than 30 times off the base rate's, or off even, are rarely a choice. False if no range is left.
 */
static bool mark_by_odds(const Ranking *ranking, double *marks) {
    const RankedClass *positives = &ranking->positives, *negatives = &ranking->negatives;
    if (positives->count == 0 || negatives->count == 0) return false;
    double base = log(positives->total / negatives->total), far = log(30);
    double low =
        fmin(logit_flagging(ranking, positives, 0.98), logit_flagging(ranking, negatives, 0.1));
    double high = logit_flagging(ranking, positives, 0.05);
    low = fmax(low, fmin(base, 0) - far);
    high = fmin(high, fmax(base, 0) + far);
    if (low >= high) return false;
    for (int m = 0; m < MARKS; m++) marks[m] = logistic(low + (high - low) * m / (MARKS - 1));
    return true;
}

static void mark_by_recall(const Ranking *ranking, double *marks) {
    static const double recalls[MARKS] = {0.995, 0.98, 0.95, 0.9,  0.83, 0.75, 0.63,
                                          0.5,   0.37, 0.25, 0.17, 0.1,  0.03};
    const RankedClass *ranked =
        ranking->positives.count ? &ranking->positives : &ranking->negatives;
    for (int m = 0; m < MARKS; m++)
        marks[m] = as_score(ranking->logits, ranked_value(ranked, recalls[m]));
}

double roundest(double low, double near, double high) {
    if (low < 0 && high >= 0) return 0;
    for (int digits = 1; digits < DBL_DIG; digits++) {
        double rounded = near;
        bool finite = number_parse(number_rounded(near, digits).text, &rounded);
        if (finite && rounded > low && rounded <= high) return rounded;
    }
    return near;
}

int round_thresholds(const Ranking *ranking, double *thresholds) {
    if (isnan(ranking->highest)) return 0;
    double marks[MARKS];
    if (!ranking_has_probabilities(ranking) || !mark_by_odds(ranking, marks))
        mark_by_recall(ranking, marks);
    int count = 0;
    for (int m = 1; m < MARKS; m += 2) {
        double threshold = roundest(marks[m - 1], marks[m], marks[m + 1]);
        if (count == 0 || threshold > thresholds[count - 1]) thresholds[count++] = threshold;
    }
    return count;
}
