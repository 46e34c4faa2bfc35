#include "measure/class_tally.h"

#include "measure/figures.h"

/* The sums are two totals, the confusion matrix, and then each class's calibration bins. */
enum { TOTAL_LOSS, TOTAL_SQUARED_ERROR, TOTALS };
enum { BIN_ROWS, BIN_PROBABILITY, BIN_MEMBERS, BIN_SUMS };

int64_t class_tally_size(int classes, int64_t bins) {
    return TOTALS + classes * (classes + BIN_SUMS * bins);
}

static double *bin_at(const ClassTally *tally, int k, int64_t bin) {
    return tally->sums + class_tally_size(tally->classes, 0) + BIN_SUMS * (k * tally->bins + bin);
}

void class_tally_add(const ClassTally *tally, int own, double weight, const double *p) {
    double *sums = tally->sums;
    sums[TOTALS + (int64_t)own * tally->classes + likeliest_class(p, tally->classes)] += weight;
    sums[TOTAL_LOSS] -= weight * log(fmax(p[own], DBL_MIN));
    for (int k = 0; k < tally->classes; k++) {
        int64_t index = (int64_t)(p[k] * (double)tally->bins);
        double *bin = bin_at(tally, k, index < tally->bins ? index : tally->bins - 1);
        bin[BIN_ROWS] += weight;
        bin[BIN_PROBABILITY] += weight * p[k];
        bin[BIN_MEMBERS] += weight * (k == own);
        sums[TOTAL_SQUARED_ERROR] += weight * (p[k] - (k == own)) * (p[k] - (k == own));
    }
}

/* The area, and the curve at even steps of recall. */
static void trace_roc(const ClassMember *members, int64_t count, double negatives,
                      ClassFigures *figures) {
    double above = 0, level = 0, caught = 0, wrong = 0;
    for (int64_t i = 0, step = 1; i < count; i++) {
        if (!i || members[i].probability != members[i - 1].probability) {
            above += level + members[i].above;
            level = members[i].tied;
        }
        wrong += members[i].weight / figures->rows * (above + level / 2) / negatives;
        caught += members[i].weight;
        for (; step <= ROC_STEPS &&
               (caught * ROC_STEPS >= (double)step * figures->rows || i == count - 1);
             step++)
            figures->false_positive_rates[step] = (above + level / 2) / negatives;
    }
    figures->auc = count && negatives > 0 ? 1 - wrong : (double)NAN;
}

static void list_bins(const ClassTally *tally, int of_class, double level, ClassFigures *figures) {
    for (int64_t k = 0; k < tally->bins; k++) {
        const double *bin = bin_at(tally, of_class, k);
        double rows = bin[BIN_ROWS];
        if (rows == 0) continue;
        ShareInterval interval = wilson_interval(bin[BIN_MEMBERS], rows, normal_critical(level));
        figures->calibration[figures->calibration_count++] =
            (CalibrationBin){(double)k / (double)tally->bins,
                             (double)(k + 1) / (double)tally->bins,
                             rows,
                             bin[BIN_PROBABILITY] / rows,
                             bin[BIN_MEMBERS] / rows,
                             interval.low,
                             interval.high};
    }
}

/* Means are over the classes that have rows; that of F1 also counts those that are only called. */
static void summarise(const ClassMember *members, const int64_t *starts, Evaluation *all) {
    double right = 0, recalls = 0, f1s = 0, aucs = 0, with_rows = 0, in_play = 0;
    all->baseline_accuracy = all->baseline_log_loss = 0;
    for (int k = 0; k < all->classes; k++) {
        ClassFigures *own = &all->per_class[k];
        double hits = all->confusion[(int64_t)k * all->classes + k], called = 0,
               share = own->rows / all->rows;
        for (int real = 0; real < all->classes; real++)
            called += all->confusion[(int64_t)real * all->classes + k];
        own->recall = hits / own->rows;
        own->precision = hits / called;
        own->f1 = 2 * hits / (own->rows + called);
        trace_roc(members + starts[k], starts[k + 1] - starts[k], all->rows - own->rows, own);
        if (own->rows + called > 0) f1s += own->f1, in_play++;
        if (own->rows == 0) continue;
        right += hits, recalls += own->recall, aucs += own->auc, with_rows++;
        all->baseline_accuracy = fmax(all->baseline_accuracy, share);
        all->baseline_log_loss -= share * log(share);
    }
    all->accuracy = right / all->rows;
    all->balanced_accuracy = recalls / with_rows;
    all->macro_f1 = f1s / in_play;
    all->auc = aucs / with_rows;
}

odds_status class_tally_measure(Job *job, const MeasureSpec *spec, const ClassTally *tally,
                                const char *const *names, const ClassMember *members,
                                const int64_t *starts, Evaluation *evaluation) {
    int64_t classes = tally->classes;
    *evaluation = measure_counts((odds_counts){NAN, NAN, NAN, NAN}, spec->level);
    evaluation->rows = evaluation->auc_error = 0;
    evaluation->classes = tally->classes;
    evaluation->confusion = COPY(&job->kept, double, tally->sums + TOTALS, classes * classes);
    evaluation->per_class = NEW(&job->kept, ClassFigures, classes);
    CalibrationBin *bins = NEW(&job->kept, CalibrationBin, classes * tally->bins);
    CHECK_MEMORY(job, &job->kept);
    for (int k = 0; k < classes; k++) {
        ClassFigures *own = &evaluation->per_class[k];
        *own = (ClassFigures){names[k], .calibration = bins + k * tally->bins};
        for (int called = 0; called < classes; called++)
            own->rows += evaluation->confusion[k * classes + called];
        evaluation->rows += own->rows;
        list_bins(tally, k, spec->level, own);
    }
    summarise(members, starts, evaluation);
    evaluation->log_loss = tally->sums[TOTAL_LOSS] / evaluation->rows;
    evaluation->brier = tally->sums[TOTAL_SQUARED_ERROR] / evaluation->rows;
    return ODDS_OK;
}
