#include "shards/histogram.h"

#include <string.h>

#include "measure/rows.h"

/* Either side of the centre has cells from NEAREST up, through so many doublings. */
enum { OCTAVES = 20, FINENESS_BITS = 9 };
static const double NEAREST = 0x1p-12;

/* The sums are two totals and then three for each cell, which has two maxima besides. */
enum { TOTAL_LOSS, TOTAL_SQUARED_ERROR, TOTALS };
enum { WEIGHTED_SCORE = CLASSES, CELL_SUMS };
enum { HIGHEST, NEGATED_LEAST, CELL_MAXIMA };

int64_t histogram_width(int fineness) {
    return (int64_t)2 * OCTAVES << fineness;
}

static int64_t cell_count(const ShardRequest *request) {
    return histogram_width(FINENESS_BITS) + request->bins;
}

void histogram_size(const ShardRequest *request, int64_t *sum_count, int64_t *maximum_count) {
    *sum_count = TOTALS + CELL_SUMS * cell_count(request);
    *maximum_count = CELL_MAXIMA * cell_count(request);
}

/* The exponent and the first bits of the fraction, which rise with a positive number. */
static int64_t leading_bits(double value, int fineness) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> (DBL_MANT_DIG - 1 - fineness);
}

int64_t histogram_place(double above, int fineness) {
    int64_t side = histogram_width(fineness) / 2;
    int64_t away = leading_bits(fabs(above) + NEAREST, fineness) - leading_bits(NEAREST, fineness);
    if (away >= side) away = side - 1;
    return above < 0 ? side - 1 - away : side + away;
}

/* A sum of three counts that each rise with z, so it changes wherever one of them does. */
static int64_t cell_of(const ShardRequest *request, double z, double p) {
    double bins = (double)request->bins, bin = fmin(floor(p * bins) + 1, bins - 1);
    while (bin / bins > p) bin--;
    return histogram_place(z - request->centre, FINENESS_BITS) + (int64_t)bin +
           (p >= request->threshold);
}

void histogram_add(const ShardRequest *request, const Scores *scores, Answer *answer) {
    for (int64_t row = 0; row < scores->count; row++) {
        RowWeight weight = row_weight(scores, row);
        double positives = weight.of[POSITIVE], negatives = weight.of[NEGATIVE];
        if (positives + negatives == 0) continue;
        double z = scores->values[row], p = logistic(z);
        answer->sums[TOTAL_LOSS] += binomial_loss(z, positives, negatives);
        answer->sums[TOTAL_SQUARED_ERROR] += positives * (1 - p) * (1 - p) + negatives * p * p;

        int64_t cell = cell_of(request, z, p);
        double *sums = answer->sums + TOTALS + CELL_SUMS * cell;
        double *maxima = answer->maxima + CELL_MAXIMA * cell;
        sums[POSITIVE] += positives;
        sums[NEGATIVE] += negatives;
        sums[WEIGHTED_SCORE] += (positives + negatives) * z;
        maxima[HIGHEST] = fmax(maxima[HIGHEST], z);
        maxima[NEGATED_LEAST] = fmax(maxima[NEGATED_LEAST], -z);
    }
}

/* A pair of a positive and a negative in one cell counts half, and so is off by half at most. */
static double most_auc_error(const ShardRequest *request, const Answer *answer,
                             const Evaluation *evaluation) {
    if (isnan(evaluation->auc)) return NAN;
    double positives = evaluation->positives, negatives = evaluation->fp + evaluation->tn;
    double tied = 0;
    for (int64_t cell = 0; cell < cell_count(request); cell++) {
        const double *sums = answer->sums + TOTALS + CELL_SUMS * cell;
        const double *maxima = answer->maxima + CELL_MAXIMA * cell;
        if (maxima[HIGHEST] > -maxima[NEGATED_LEAST])
            tied += sums[POSITIVE] / positives * (sums[NEGATIVE] / negatives);
    }
    return tied / 2;
}

odds_status histogram_cells(Job *job, const ShardRequest *request, const Answer *answer,
                            Scores *cells) {
    int64_t room = CLASSES * cell_count(request), count = 0;
    double *values = NEW(&job->scratch, double, room), *outcomes = NEW(&job->scratch, double, room);
    double *weights = NEW(&job->scratch, double, room);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t cell = 0; cell < cell_count(request); cell++) {
        const double *sums = answer->sums + TOTALS + CELL_SUMS * cell;
        const double *maxima = answer->maxima + CELL_MAXIMA * cell;
        for (int side = 0; side < CLASSES; side++) {
            if (!(sums[side] > 0)) continue;
            double mean = sums[WEIGHTED_SCORE] / (sums[POSITIVE] + sums[NEGATIVE]);
            values[count] = fmin(fmax(mean, -maxima[NEGATED_LEAST]), maxima[HIGHEST]);
            outcomes[count] = side == POSITIVE;
            weights[count++] = sums[side];
        }
    }
    *cells = (Scores){count, values, true, outcomes, weights};
    return ODDS_OK;
}

odds_status histogram_refuse_empty(Job *job) {
    return FAIL(job, ODDS_BAD_USAGE,
                "no row was set aside to measure on; give a larger {holdout}, or {cv 0}");
}

odds_status histogram_measure(Job *job, const MeasureSpec *spec, const ShardRequest *request,
                              const Answer *answer, Scores *cells, Evaluation *evaluation) {
    TRY(histogram_cells(job, request, answer, cells));
    if (!cells->count) return histogram_refuse_empty(job);
    TRY(measure_scores(job, spec, cells, request->threshold, NULL, evaluation));
    evaluation->log_loss = answer->sums[TOTAL_LOSS] / evaluation->rows;
    evaluation->brier = answer->sums[TOTAL_SQUARED_ERROR] / evaluation->rows;
    evaluation->auc_error = most_auc_error(request, answer, evaluation);
    return ODDS_OK;
}
