/* The gains table: what each tenth of the rows holds, from the highest scores down. */
#include "measure/figures.h"
#include "measure/rows.h"

odds_status measure_gains(Job *job, const Ranking *ranking, Evaluation *evaluation) {
    double positives = ranking->positives.total, negatives = ranking->negatives.total,
           rows = positives + negatives;
    if (!(positives > 0 && negatives > 0)) return ODDS_OK;
    evaluation->gains = NEW(&job->kept, Gain, GAINS);
    CHECK_MEMORY(job, &job->kept);
    RankPoint before = {0}, point = {0};
    double caught = 0, slack = 1e-12 * rows;
    for (int k = 0; k < GAINS; k++) {
        double start = rows * k / GAINS, end = rows * (k + 1) / GAINS, high = NAN;
        for (;;) {
            if (isnan(high) && point.tp + point.fp > start + slack) high = point.value;
            RankPoint next = point;
            if (point.tp + point.fp >= end - slack || !ranking_next(ranking, &next)) break;
            before = point, point = next;
        }
        double passed = before.tp + before.fp,
               share = fmin((end - passed) / (point.tp + point.fp - passed), 1);
        double reached = before.tp + share * (point.tp - before.tp),
               own = fmax(reached - caught, 0);
        evaluation->gains[k] = (Gain){k + 1,
                                      as_score(ranking->logits, high),
                                      as_score(ranking->logits, point.value),
                                      rows / GAINS,
                                      own,
                                      own * GAINS / rows,
                                      reached / positives,
                                      reached / end * rows / positives,
                                      reached / positives - (end - reached) / negatives,
                                      NAN,
                                      NAN};
        caught = reached;
    }
    return ODDS_OK;
}
