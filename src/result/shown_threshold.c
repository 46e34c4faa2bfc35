/* A rule's threshold is some row's score, with 17 digits. Rounded carelessly it passes that row. */
#include "base/distribution.h"
#include "base/number.h"
#include "design/design.h"
#include "result/shown.h"

/* A threshold of up to TYPED_DIGITS is taken to be someone's choice, and keeps them all. */
enum { FEWEST_DIGITS = 4, TYPED_DIGITS = 10, EXACT_DIGITS = 17 };

static double rounded(double value, int digits) {
    double result = value;
    return number_parse(number_rounded(value, digits).text, &result) ? result : value;
}

static double score_at(const Scores *scores, int64_t row) {
    return scores->logits ? logistic(scores->values[row]) : scores->values[row];
}

double shown_threshold(const Scores *scores, double threshold) {
    if (!scores || !scores->values || !isfinite(threshold) ||
        rounded(threshold, TYPED_DIGITS) == threshold)
        return threshold;
    double highest_cleared = -INFINITY, lowest_called = INFINITY;
    for (int64_t row = 0; row < scores->count; row++) {
        if (!(weight_at(scores->weights, row) > 0)) continue;
        double score = score_at(scores, row);
        if (score >= threshold) lowest_called = fmin(lowest_called, score);
        else highest_cleared = fmax(highest_cleared, score);
    }
    for (int digits = FEWEST_DIGITS; digits < EXACT_DIGITS; digits++) {
        double unit = pow(10, floor(log10(fabs(threshold))) + 1 - digits);
        double near = rounded(threshold, digits);
        if (near > lowest_called || (near == 1 && threshold < 1))
            near = rounded(threshold - unit / 2, digits);
        if (near > highest_cleared && near <= lowest_called) return near;
    }
    return threshold;
}

ThresholdRow counts_at_threshold(const Scores *scores, double threshold) {
    ThresholdRow counts = {.threshold = threshold};
    for (int64_t row = 0; row < scores->count; row++) {
        double weight = weight_at(scores->weights, row);
        if (!(weight > 0)) continue;
        bool called = score_at(scores, row) >= threshold;
        *(called ? &counts.tp : &counts.fn) += weight * scores->outcomes[row];
        *(called ? &counts.fp : &counts.tn) += weight * (1 - scores->outcomes[row]);
    }
    counts.recall = counts.tp / (counts.tp + counts.fn);
    counts.precision = counts.tp / (counts.tp + counts.fp);
    return counts;
}
