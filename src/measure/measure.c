/* Every figure of a set of scores. One pass tallies the rows: into the confusion matrix, between
 * the thresholds of the table, and into the calibration bins. */
#include "base/parallel.h"
#include "base/search.h"
#include "measure/figures.h"

typedef struct {
    double positives, negatives, score; /* the last is summed over the rows */
} Cell;

/* Cell k holds the scores that reach k of the rising cuts. */
typedef struct {
    const double *cuts;
    int64_t cut_count;
    Cell *cells; /* cut_count + 1 for each slice, `stride` apart; the first slice's get the sums */
    int64_t stride;
} Histogram;

typedef struct {
    const Scores *scores;
    const bool *called;
    Histogram confusion, table, bins;
    double squared_error[MAX_SLICES];
} Tally;

static Histogram new_histogram(Job *job, const Scores *scores, const double *cuts, int64_t count) {
    int64_t stride = count + 4; /* keeps two slices off one cache line */
    Cell *cells = NEW(&job->scratch, Cell, slice_count(scores->count) * stride);
    return (Histogram){cuts, count, cells, stride};
}

static inline void cell_add(Cell *sum, Cell cell) {
    *sum = (Cell){sum->positives + cell.positives, sum->negatives + cell.negatives,
                  sum->score + cell.score};
}

static void merge_slices(const Histogram *histogram, int64_t slices) {
    for (int64_t s = 1; s < slices; s++)
        for (int64_t k = 0; k <= histogram->cut_count; k++)
            cell_add(&histogram->cells[k], histogram->cells[s * histogram->stride + k]);
}

static void tally_slice(void *context, int64_t index, int worker) {
    (void)worker;
    Tally *tally = context;
    const Scores *scores = tally->scores;
    Cell *confusion = tally->confusion.cells + index * tally->confusion.stride;
    Cell *table = tally->table.cells + index * tally->table.stride;
    Cell *bins = tally->bins.cells + index * tally->bins.stride;
    Slice slice = slice_at(scores->count, index);
    double squared_error = 0;
    for (int64_t row = slice.first; row < slice.end; row++) {
        RowWeight weight = row_weight(scores, row);
        double positives = weight.of[POSITIVE], negatives = weight.of[NEGATIVE];
        if (positives + negatives == 0) continue;
        double score = as_score(scores->logits, scores->values[row]);
        Cell cell = {positives, negatives, (positives + negatives) * score};
        cell_add(&confusion[tally->called ? tally->called[row] : score >= *tally->confusion.cuts],
                 cell);
        cell_add(&table[cuts_reached(tally->table.cuts, tally->table.cut_count, score)], cell);
        cell_add(&bins[cuts_reached(tally->bins.cuts, tally->bins.cut_count, score)], cell);
        squared_error += positives * (1 - score) * (1 - score) + negatives * score * score;
    }
    tally->squared_error[index] = squared_error;
}

static odds_status tally_rows(Job *job, Tally *tally) {
    int64_t slices = slice_count(tally->scores->count);
    TRY(parallel_for(job, slices, tally_slice, tally));
    merge_slices(&tally->confusion, slices);
    merge_slices(&tally->table, slices);
    merge_slices(&tally->bins, slices);
    for (int64_t s = 1; s < slices; s++) tally->squared_error[0] += tally->squared_error[s];
    return ODDS_OK;
}

static odds_counts counts_at(const Histogram *histogram, int64_t cut) {
    Cell passed = {0}, flagged = {0};
    for (int64_t k = 0; k <= histogram->cut_count; k++)
        cell_add(k > cut ? &flagged : &passed, histogram->cells[k]);
    return (odds_counts){flagged.positives, passed.positives, flagged.negatives, passed.negatives};
}

static void list_threshold(const Histogram *histogram, int64_t cut, Evaluation *evaluation) {
    odds_counts counts = counts_at(histogram, cut);
    evaluation->thresholds[evaluation->threshold_count++] =
        (ThresholdRow){.threshold = histogram->cuts[cut],
                       .tp = counts.tp,
                       .fn = counts.fn,
                       .fp = counts.fp,
                       .tn = counts.tn,
                       .recall = counts.tp / (counts.tp + counts.fn),
                       .precision = counts.tp / (counts.tp + counts.fp)};
}

/* The threshold in use takes its place among the round ones, with the counts of the confusion
 * matrix. */
static odds_status list_thresholds(Job *job, const Tally *tally, Evaluation *evaluation) {
    const Histogram *table = &tally->table;
    evaluation->thresholds = NEW(&job->kept, ThresholdRow, table->cut_count + 1);
    CHECK_MEMORY(job, &job->kept);
    for (int64_t k = 0; k < table->cut_count; k++)
        if (table->cuts[k] < evaluation->threshold) list_threshold(table, k, evaluation);
    list_threshold(&tally->confusion, 0, evaluation);
    for (int64_t k = 0; k < table->cut_count; k++)
        if (table->cuts[k] > evaluation->threshold) list_threshold(table, k, evaluation);
    return ODDS_OK;
}

static odds_status list_bins(Job *job, const Histogram *bins, const double *edges, double level,
                             Evaluation *evaluation) {
    const Cell *cells = bins->cells;
    evaluation->calibration = NEW(&job->kept, CalibrationBin, bins->cut_count + 1);
    CHECK_MEMORY(job, &job->kept);
    double critical = normal_critical(level);
    for (int64_t k = 0; k <= bins->cut_count; k++) {
        double rows = cells[k].positives + cells[k].negatives;
        if (rows == 0) continue;
        ShareInterval interval = wilson_interval(cells[k].positives, rows, critical);
        evaluation->calibration[evaluation->calibration_count++] = (CalibrationBin){
            .low = edges[k],
            .high = edges[k + 1],
            .rows = rows,
            .mean_probability = fmin(fmax(cells[k].score / rows, edges[k]), edges[k + 1]),
            .observed_rate = cells[k].positives / rows,
            .ci_low = interval.low,
            .ci_high = interval.high};
    }
    return ODDS_OK;
}

odds_status measure_scores(Job *job, const MeasureSpec *spec, const Scores *scores,
                           double threshold, const bool *called, Evaluation *evaluation) {
    Arena mark = job->scratch;
    Ranking ranking;
    TRY(ranking_make(job, scores, &ranking));
    bool probabilities = ranking_has_probabilities(&ranking) && !spec->ranks_only;

    double round[ROUND_THRESHOLDS], *edges = NEW(&job->scratch, double, spec->bins + 1);
    CHECK_MEMORY(job, &job->scratch);
    if (probabilities) calibration_edges(&ranking, spec, edges);
    Tally tally = {.scores = scores,
                   .called = called,
                   .confusion = new_histogram(job, scores, &threshold, 1),
                   .table = new_histogram(job, scores, round, round_thresholds(&ranking, round)),
                   .bins =
                       new_histogram(job, scores, edges + 1, probabilities ? spec->bins - 1 : 0)};
    CHECK_MEMORY(job, &job->scratch);
    TRY(tally_rows(job, &tally));

    *evaluation = measure_counts(counts_at(&tally.confusion, 0), spec->level);
    evaluation->threshold = threshold;
    measure_curves(&ranking, spec->level, evaluation);
    TRY(list_thresholds(job, &tally, evaluation));
    TRY(measure_gains(job, &ranking, evaluation));
    if (probabilities) {
        evaluation->brier = tally.squared_error[0] / evaluation->rows;
        TRY(list_bins(job, &tally.bins, edges, spec->level, evaluation));
        const Cell *sides = tally.confusion.cells;
        evaluation->mean_probability = (sides[0].score + sides[1].score) / evaluation->rows;
        set_observed_expected(evaluation, wilson_interval(evaluation->positives, evaluation->rows,
                                                          normal_critical(spec->level)));
        TRY(measure_likelihood(job, scores, &ranking, spec->level, evaluation));
        TRY(measure_calibration_curve(job, &ranking, spec->level, evaluation));
        TRY(measure_net_benefit(job, &ranking, evaluation));
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

odds_status measure_briefly(Job *job, const Scores *scores, double figures[BRIEF_FIGURES]) {
    Arena mark = job->scratch;
    Ranking ranking;
    Evaluation evaluation;
    TRY(ranking_make(job, scores, &ranking));
    TRY(measure_likelihood(job, scores, &ranking, 0.95, &evaluation));
    double squares = 0;
    for (int64_t row = 0; row < scores->count; row++) {
        double weight = weight_at(scores->weights, row), share = scores->outcomes[row];
        if (weight == 0) continue;
        double error = logistic(scores->values[row]) - share;
        squares += weight * (error * error + share * (1 - share));
    }
    figures[BRIEF_AUC] = roc_area(&ranking);
    figures[BRIEF_SLOPE] = evaluation.calibration_slope;
    figures[BRIEF_INTERCEPT] = evaluation.calibration_intercept;
    figures[BRIEF_BRIER] = squares / (ranking.positives.total + ranking.negatives.total);
    figures[BRIEF_LOG_LOSS] = evaluation.log_loss;
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

odds_status measure_at_cuts(Job *job, const Scores *scores, const double *cuts, int64_t count,
                            const double *edges, int64_t bins, double level,
                            Evaluation *evaluation) {
    Tally tally = {.scores = scores,
                   .confusion = new_histogram(job, scores, cuts, 1),
                   .table = new_histogram(job, scores, cuts, count),
                   .bins = new_histogram(job, scores, edges + 1, bins ? bins - 1 : 0)};
    *evaluation = (Evaluation){.thresholds = NEW(&job->scratch, ThresholdRow, count)};
    CHECK_MEMORY(job, &job->scratch);
    TRY(tally_rows(job, &tally));
    for (int64_t k = 0; k < count; k++) list_threshold(&tally.table, k, evaluation);
    return bins ? list_bins(job, &tally.bins, edges, level, evaluation) : ODDS_OK;
}
