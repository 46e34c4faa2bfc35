/* Threshold rules. */
#include "base/parallel.h"
#include "measure/ranking.h"

/* Figures this close, relatively, differ by rounding alone: 3 · 0.1 costs no more than 0.3. */
static const double ROUNDING = 1e-12;

/* How a threshold fares: how far it is from what the rule demands, and then what it loses. */
typedef struct {
    double shortfall, loss;
} Merit;

static bool clearly_less(double a, double b) {
    return a < b * (1 - ROUNDING);
}

/* NaN when `got` is undefined. */
static double shortfall(double got, double wanted) {
    return got >= wanted * (1 - ROUNDING) ? 0 : wanted - got;
}

static Merit merit_of(const ThresholdRule *rule, const Ranking *ranking, RankPoint point) {
    double positives = ranking->positives.total, negatives = ranking->negatives.total;
    double tp = point.tp, fp = point.fp, fn = positives - tp, tn = negatives - fp;
    switch (rule->kind) {
    case RULE_RECALL: return (Merit){shortfall(tp / positives, rule->value), 0};
    case RULE_PRECISION: return (Merit){shortfall(tp / (tp + fp), rule->value), fn};
    case RULE_F1: return (Merit){0, (fn + fp) / (2 * tp + fn + fp)};
    case RULE_YOUDEN: return (Merit){0, fn / positives + fp / negatives};
    case RULE_COST: return (Merit){0, rule->value * fn + rule->alarm_cost * fp};
    default: return (Merit){shortfall(rule->value, (tp + fp) / (positives + negatives)), fn + tn};
    }
}

static bool is_better(Merit merit, Merit best) {
    if (clearly_less(best.shortfall, merit.shortfall)) return false;
    return clearly_less(merit.shortfall, best.shortfall) || clearly_less(merit.loss, best.loss);
}

typedef struct {
    const Scores *scores;
    double *probabilities;
} Conversion;

static void convert_slice(void *context, int64_t index, int worker) {
    (void)worker;
    const Conversion *conversion = context;
    Slice slice = slice_at(conversion->scores->count, index);
    for (int64_t row = slice.first; row < slice.end; row++)
        conversion->probabilities[row] = logistic(conversion->scores->values[row]);
}

/* A threshold cannot part two logits that round to one probability, so a rule must see them tie. */
static odds_status rank_as_thresholds(Job *job, const Scores *scores, Ranking *ranking) {
    Scores seen = *scores;
    if (scores->logits) {
        Conversion conversion = {scores, NEW(&job->scratch, double, scores->count)};
        CHECK_MEMORY(job, &job->scratch);
        TRY(parallel_for(job, slice_count(scores->count), convert_slice, &conversion));
        seen.values = conversion.probabilities;
        seen.logits = false;
    }
    return ranking_make(job, &seen, ranking);
}

odds_status measure_threshold(Job *job, const Scores *scores, const ThresholdRule *rule,
                              double *threshold, bool *met) {
    *met = rule->kind == RULE_FIXED;
    *threshold = *met ? rule->value : 0.5 /* for want of rows */;
    if (*met) return ODDS_OK;

    Arena mark = job->scratch;
    Ranking ranking;
    TRY(rank_as_thresholds(job, scores, &ranking));
    Merit best = {NAN, NAN};
    for (RankPoint point = {0}; ranking_next(&ranking, &point);) {
        Merit merit = merit_of(rule, &ranking, point);
        if (point.value == ranking.highest || is_better(merit, best)) {
            best = merit;
            *threshold = point.value;
        }
    }
    *met = best.shortfall == 0 && !isnan(best.loss);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
