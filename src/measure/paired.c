/* Each figure is a mean over rows, so its difference is the mean of the rows' differences. The AUC
 * is two such means, of the placements of either class (DeLong and others 1988). */
#include "measure/paired.h"

#include "measure/ranking.h"

typedef struct {
    double weight, sum;
} Total;

typedef struct {
    Total all;
    double squares;
    Total *by_group; /* NULL where rows are independent */
} Mean;

enum { LOSS, SQUARED_ERROR, RIGHT, PLACEMENTS, MEANS = PLACEMENTS + CLASSES };

typedef struct {
    Mean means[MEANS];
    Groups groups;
    double level;
    double *influence, *work; /* for groups_variation */
} Pairing;

static void add(Pairing *pairing, int which, int64_t row, double weight, double difference) {
    Mean *mean = &pairing->means[which];
    mean->all = (Total){mean->all.weight + weight, mean->all.sum + weight * difference};
    mean->squares += weight * difference * difference;
    Total *own = mean->by_group ? &mean->by_group[pairing->groups.of_row[row]] : NULL;
    if (own) *own = (Total){own->weight + weight, own->sum + weight * difference};
}

/* Of the sum of some means. */
static double variance_of(const Pairing *pairing, const Mean *means, int count, double *degrees) {
    double variance = 0;
    for (const Mean *mean = means; mean < means + count && !pairing->groups.count; mean++) {
        double rows = mean->all.weight;
        if (!(rows > 1)) return NAN;
        variance += fmax(mean->squares - pow(mean->all.sum, 2) / rows, 0) / (rows - 1) / rows;
    }
    for (int32_t g = 0; g < pairing->groups.count; g++) {
        double influence = 0, weight = 0;
        for (const Mean *mean = means; mean < means + count && mean->by_group; mean++) {
            Total own = mean->by_group[g], all = mean->all;
            influence += (own.sum - own.weight * all.sum / all.weight) / all.weight;
            weight += own.weight;
        }
        pairing->influence[g] = weight > 0 ? influence : (double)NAN;
    }
    *degrees = INFINITY;
    if (!pairing->groups.count) return variance;
    Variation own = groups_variation(pairing->groups, pairing->influence, pairing->work);
    *degrees = own.degrees;
    return own.units > 1 ? own.variance : (double)NAN;
}

static Difference difference_of(const Pairing *pairing, int first, int count, double value) {
    double degrees = NAN,
           error = sqrt(variance_of(pairing, pairing->means + first, count, &degrees));
    /* Rows that all differ alike are too few to show a spread. */
    if (!isfinite(value) || !isfinite(error) || (error == 0 && value != 0))
        return (Difference){isfinite(value) ? value : (double)NAN, NAN, NAN, NAN};
    double reach = student_critical(pairing->level, degrees) * error;
    return (Difference){value, value - reach, value + reach,
                        value == 0 ? 1 : student_two_tails(value / error, degrees)};
}

static double loss_at(const Scores *scores, int64_t row, int side) {
    double value = scores->values[row];
    if (scores->logits) return binomial_loss(value, side == POSITIVE, side == NEGATIVE);
    return side == POSITIVE ? -log(value) : -log1p(-value);
}

static odds_status pair_two_classes(Job *job, const Measured measured[2], Pairing *pairing) {
    Ranking rankings[2];
    for (int k = 0; k < 2; k++) TRY(ranking_make(job, &measured[k].scores, &rankings[k]));
    for (int64_t row = 0; row < measured->scores.count; row++) {
        RowWeight weight = row_weight(&measured->scores, row);
        for (int side = 0; side < CLASSES; side++) {
            if (weight.of[side] == 0) continue;
            double figures[2][PLACEMENTS + 1];
            for (int k = 0; k < 2; k++) {
                const Scores *scores = &measured[k].scores;
                double p = as_score(scores->logits, scores->values[row]);
                figures[k][LOSS] = loss_at(scores, row, side);
                figures[k][SQUARED_ERROR] = (p - side) * (p - side);
                figures[k][RIGHT] = (p >= measured[k].threshold) == side;
                figures[k][PLACEMENTS] = ranking_placement(&rankings[k], scores->values[row], side);
            }
            for (int f = 0; f <= PLACEMENTS; f++)
                add(pairing, f < PLACEMENTS ? f : f + side, row, weight.of[side],
                    figures[1][f] - figures[0][f]);
        }
        if (row % SLICE_ROWS == 0) TRY(job_poll(job, false));
    }
    return ODDS_OK;
}

typedef struct {
    const ClassScores *scores;
    double (*differences)[PLACEMENTS]; /* by row */
    double sign;
} ClassVisit;

static void add_row(void *context, int64_t row, const double *p) {
    const ClassVisit *visit = context;
    int own = (int)visit->scores->outcomes[row], classes = visit->scores->classes;
    double *sums = visit->differences[row], squares = 0;
    for (int k = 0; k < classes; k++) squares += (p[k] - (k == own)) * (p[k] - (k == own));
    sums[LOSS] -= visit->sign * log(fmax(p[own], DBL_MIN));
    sums[SQUARED_ERROR] += visit->sign * squares;
    sums[RIGHT] += visit->sign * (likeliest_class(p, classes) == own);
}

static odds_status pair_classes(Job *job, const Measured measured[2], Pairing *pairing) {
    const ClassScores *first = &measured->of_classes;
    ClassVisit visit = {.differences =
                            arena_alloc(&job->scratch, first->count, sizeof *visit.differences)};
    CHECK_MEMORY(job, &job->scratch);
    for (int k = 0; k < 2; k++) {
        visit.scores = &measured[k].of_classes;
        visit.sign = k ? 1 : -1;
        TRY(visit.scores->sweep(job, visit.scores->source, (RowVisitor){add_row, &visit}));
    }
    for (int64_t row = 0; row < first->count; row++)
        for (int f = 0; f < PLACEMENTS && weight_at(first->weights, row) > 0; f++)
            add(pairing, f, row, weight_at(first->weights, row), visit.differences[row][f]);
    return ODDS_OK;
}

odds_status measure_differences(Job *job, double level, const Measured measured[2],
                                const Evaluation *const evaluations[2], Differences *differences) {
    Arena mark = job->scratch;
    Pairing pairing = {.groups = measured->alike,
                       .level = level,
                       NEW(&job->scratch, double, measured->alike.count),
                       NEW(&job->scratch, double, 2 * strata_count(measured->alike))};
    for (int k = 0; k < MEANS && pairing.groups.count; k++)
        pairing.means[k].by_group = NEW(&job->scratch, Total, pairing.groups.count);
    CHECK_MEMORY(job, &job->scratch);
    TRY((measured->of_classes.classes ? pair_classes : pair_two_classes)(job, measured, &pairing));
    const Evaluation *a = evaluations[0], *b = evaluations[1];
    bool verdicts = !isnan(a->brier + b->brier); /* other scores have no natural threshold */
    *differences = (Differences){
        difference_of(&pairing, PLACEMENTS, CLASSES, b->auc - a->auc),
        difference_of(&pairing, LOSS, 1, b->log_loss - a->log_loss),
        difference_of(&pairing, SQUARED_ERROR, 1, b->brier - a->brier),
        difference_of(&pairing, RIGHT, 1, verdicts ? b->accuracy - a->accuracy : (double)NAN)};
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
