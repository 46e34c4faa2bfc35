#include "measure/threshold_curve.h"

#include <stdlib.h>

#include "base/range.h"
#include "measure/figures.h"

enum {
    EVEN_STEPS = 125,  /* at most, over the range of the scores */
    CLASS_STEPS = 50,  /* more stops wherever one step would pass this part of a class */
    CURVE_STEPS = 400, /* a curve is drawn to this part of its axes */
    MOST_STOPS = EVEN_STEPS + 2 * CLASS_STEPS + 4,
    MOST_POINTS = 4 * CURVE_STEPS + 4,
    MOST_BINS = 20
};

typedef struct {
    double at[MOST_STOPS];
    int count;
} Stops;

static bool has_stop(const Stops *stops, double above, double up_to) {
    for (int k = 0; k < stops->count; k++)
        if (stops->at[k] > above && stops->at[k] <= up_to) return true;
    return false;
}

/* From one that flags every row to one that flags none. */
static void add_even_stops(const Ranking *ranking, Stops *stops) {
    double low = as_score(ranking->logits, ranking->lowest);
    double high = as_score(ranking->logits, ranking->highest);
    double step = round_step(high / EVEN_STEPS - low / EVEN_STEPS);
    if (!(step > 0)) return;
    bool bounded = ranking_has_probabilities(ranking);
    for (int k = 0; k < EVEN_STEPS + 3; k++) {
        double stop = round_multiple(floor(low / step) + k, step);
        if (bounded && stop > 1) return;
        if (isfinite(stop) && !has_stop(stops, nextafter(stop, -INFINITY), stop))
            stops->at[stops->count++] = stop;
        if (stop > high) return;
    }
}

static double score_flagging(const Ranking *ranking, const RankedClass *ranked, double share) {
    return as_score(ranking->logits, ranked_value(ranked, share));
}

/* Only where the classes overlap is there anything to trade. */
static void add_class_stops(const Ranking *ranking, const RankedClass *ranked, Stops *stops) {
    double lowest = score_flagging(ranking, &ranking->positives, 1);
    double highest = score_flagging(ranking, &ranking->negatives, 0);
    for (int k = 0; k < CLASS_STEPS; k++) {
        double high = score_flagging(ranking, ranked, (double)k / CLASS_STEPS);
        double near = score_flagging(ranking, ranked, (k + 0.5) / CLASS_STEPS);
        double low = score_flagging(ranking, ranked, (k + 1.0) / CLASS_STEPS);
        if (low == high || high < lowest || low > highest || has_stop(stops, low, high)) continue;
        stops->at[stops->count++] = roundest(low, near > low ? near : high, high);
    }
}

static bool has_both_classes(const Ranking *ranking) {
    return ranking->positives.count && ranking->negatives.count;
}

static void choose_stops(const Ranking *ranking, double threshold, Stops *stops) {
    *stops = (Stops){{threshold}, 1};
    add_even_stops(ranking, stops);
    if (has_both_classes(ranking)) {
        add_class_stops(ranking, &ranking->positives, stops);
        add_class_stops(ranking, &ranking->negatives, stops);
    }
    qsort(stops->at, (size_t)stops->count, sizeof *stops->at, compare_numbers);
}

/* Nearly all of each class, and the threshold if it is near. A model's scores are spread in log
 * odds unless they are close together; odds past 10,000 to 1 are lumped, unless that is where the
 * classes meet. */
static Spread frame_spread(const Ranking *ranking, double threshold) {
    const RankedClass *upper = ranking->positives.count ? &ranking->positives : &ranking->negatives;
    const RankedClass *lower = ranking->negatives.count ? &ranking->negatives : upper;
    double low = fmin(ranked_value(upper, 0.995), ranked_value(lower, 0.995));
    double high = fmax(ranked_value(upper, 0.005), ranked_value(lower, 0.005));
    Spread spread = {.in_logits = ranking->logits && high - low > 4};
    double fence = threshold, far = log(1e4);
    if (spread.in_logits) {
        fence = threshold > 0 && threshold < 1 ? logit(threshold) : 0;
        low = fmax(low, fmin(-far, ranked_value(upper, 0.5) - far / 2));
        high = fmin(high, fmax(far, ranked_value(lower, 0.5) + far / 2));
    } else {
        low = as_score(ranking->logits, low);
        high = as_score(ranking->logits, high);
    }
    bool is_near = fmax(low - fence, fence - high) <= high / 3 - low / 3;
    spread.low = is_near ? fmin(low, fence) : low;
    spread.high = is_near ? fmax(high, fence) : high;
    if (spread.low == spread.high) spread.low -= 0.5, spread.high += 0.5;
    return spread;
}

/* The share of a class from `edge` up. */
static double share_from(const RankedClass *ranked, bool convert, double edge) {
    int64_t low = 0, high = ranked->count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (as_score(convert, key_value(ranked->keys[middle])) >= edge) low = middle + 1;
        else high = middle;
    }
    return ranked_weight(ranked, low) / ranked->total;
}

static void fill_spread(const Ranking *ranking, const RankedClass *ranked, const Spread *spread,
                        double *shares) {
    double above = 0;
    for (int bar = SCORE_BARS - 1; bar >= 0 && ranked->count; bar--) {
        double part = (double)bar / SCORE_BARS,
               edge = spread->low * (1 - part) + spread->high * part;
        double share = bar ? share_from(ranked, ranking->logits && !spread->in_logits, edge) : 1;
        shares[bar] = share - above;
        above = share;
    }
}

/* Recall and the alarm rate rise by 2 in all, so they take at most 2 · CURVE_STEPS points.
 * Precision can swing without bound, and gets as many again. */
static void trace_curve(const Ranking *ranking, ThresholdCurve *curve) {
    double positives = ranking->positives.total, negatives = ranking->negatives.total;
    double per_positive = CURVE_STEPS / positives, per_negative = CURVE_STEPS / negatives;
    double due = 0, precision = 0;
    int swings = 0;
    for (RankPoint point = {0}; ranking_next(ranking, &point);) {
        double flagged = point.tp + point.fp;
        double travelled = point.tp * per_positive + point.fp * per_negative;
        bool last = point.positives == ranking->positives.count &&
                    point.negatives == ranking->negatives.count;
        if (travelled < due && !last) {
            bool swung = fabs(point.tp - precision * flagged) > flagged / 100;
            if (!swung || swings++ >= 2 * CURVE_STEPS) continue;
        }
        due = travelled + 1;
        precision = point.tp / flagged;
        if (curve->curve_count == MOST_POINTS) return; /* weights too small to divide by */
        curve->curve[curve->curve_count++] =
            (CurvePoint){point.tp / positives, point.fp / negatives, precision,
                         flagged / (positives + negatives)};
    }
}

odds_status measure_threshold_curve(Job *job, const MeasureSpec *spec, const Scores *scores,
                                    double threshold, ThresholdCurve *curve) {
    Ranking ranking;
    TRY(ranking_make(job, scores, &ranking));
    *curve = (ThresholdCurve){.probabilities = ranking_has_probabilities(&ranking),
                              .curve = NEW(&job->scratch, CurvePoint, MOST_POINTS)};
    CHECK_MEMORY(job, &job->scratch);
    if (isnan(ranking.highest)) return ODDS_OK;
    if (has_both_classes(&ranking)) trace_curve(&ranking, curve);
    Spread *spread = &curve->spread;
    *spread = frame_spread(&ranking, threshold);
    fill_spread(&ranking, &ranking.positives, spread, spread->shares[POSITIVE]);
    fill_spread(&ranking, &ranking.negatives, spread, spread->shares[NEGATIVE]);

    Stops stops;
    choose_stops(&ranking, threshold, &stops);
    while (stops.at[curve->chosen] < threshold) curve->chosen++;
    int64_t bins = spec->bins < MOST_BINS ? spec->bins : MOST_BINS;
    double edges[MOST_BINS + 1] = {0};
    if (curve->probabilities) quantile_edges(&ranking, bins, edges);
    Evaluation lists;
    TRY(measure_at_cuts(job, scores, stops.at, stops.count, edges, curve->probabilities ? bins : 0,
                        spec->level, &lists));
    curve->stops = lists.thresholds;
    curve->stop_count = lists.threshold_count;
    curve->calibration = lists.calibration;
    curve->calibration_count = lists.calibration_count;
    return ODDS_OK;
}
