/* The first sweep tallies, and keeps each row's probability of its own class. The second places
 * every other probability among those, which gives each class's ROC curve against the rest. */
#include "measure/classes.h"

#include <stdlib.h>

#include "measure/figures.h"

/* A row, in its own class's list. */
typedef struct {
    double probability, weight;
    double above,
        tied; /* other classes' rows: above it and under the one before; and level with it */
} Member;

typedef struct {
    const ClassScores *scores;
    Evaluation *evaluation;
    int64_t bins, *starts, *filled; /* by class, into `members` */
    Member *members;
    bool overflowed;
} Tally;

static void tally_row(void *context, int64_t row, const double *p) {
    Tally *tally = context;
    Evaluation *evaluation = tally->evaluation;
    int classes = evaluation->classes, own = (int)tally->scores->outcomes[row];
    double weight = tally->scores->weights ? tally->scores->weights[row] : 1;
    tally->overflowed |= isnan(p[own]) != 0;
    if (tally->overflowed) return;
    tally->members[tally->filled[own]++] = (Member){p[own], .weight = weight};
    evaluation->confusion[(int64_t)own * classes + likeliest_class(p, classes)] += weight;
    evaluation->log_loss -= weight * log(fmax(p[own], DBL_MIN));
    for (int k = 0; k < classes; k++) {
        int64_t index = (int64_t)(p[k] * (double)tally->bins);
        CalibrationBin *bin =
            &evaluation->per_class[k].calibration[index < tally->bins ? index : tally->bins - 1];
        bin->rows += weight;
        bin->mean_probability += weight * p[k];
        bin->observed_rate += weight * (k == own);
        evaluation->brier += weight * (p[k] - (k == own)) * (p[k] - (k == own));
    }
}

static int falling(const void *left, const void *right) {
    const Member *a = left, *b = right;
    return a->probability != b->probability
               ? (a->probability < b->probability) - (a->probability > b->probability)
               : (a->weight < b->weight) - (a->weight > b->weight);
}

static void place_row(void *context, int64_t row, const double *p) {
    const Tally *tally = context;
    int own = (int)tally->scores->outcomes[row];
    double weight = tally->scores->weights ? tally->scores->weights[row] : 1;
    for (int k = 0; k < tally->scores->classes; k++) {
        int64_t low = tally->starts[k], high = tally->filled[k] - 1;
        if (k == own || high < low || p[k] < tally->members[high].probability) continue;
        while (low < high) {
            int64_t middle = low + (high - low) / 2;
            if (tally->members[middle].probability > p[k]) low = middle + 1;
            else high = middle;
        }
        Member *next = &tally->members[low];
        *(next->probability == p[k] ? &next->tied : &next->above) += weight;
    }
}

/* The area, and the curve at even steps of recall. */
static void trace_roc(const Member *members, int64_t count, double negatives,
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

static void finish_bins(const MeasureSpec *spec, ClassFigures *figures) {
    for (int64_t k = 0; k < spec->bins; k++) {
        CalibrationBin bin = figures->calibration[k];
        if (bin.rows == 0) continue;
        ShareInterval interval =
            wilson_interval(bin.observed_rate, bin.rows, normal_critical(spec->level));
        figures->calibration[figures->calibration_count++] =
            (CalibrationBin){(double)k / (double)spec->bins,
                             (double)(k + 1) / (double)spec->bins,
                             bin.rows,
                             bin.mean_probability / bin.rows,
                             bin.observed_rate / bin.rows,
                             interval.low,
                             interval.high};
    }
}

/* Means are over the classes that have rows; that of F1 also counts those that are only called. */
static void summarise(const MeasureSpec *spec, const Tally *tally, Evaluation *all) {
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
        trace_roc(tally->members + tally->starts[k], tally->filled[k] - tally->starts[k],
                  all->rows - own->rows, own);
        finish_bins(spec, own);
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
    all->log_loss /= all->rows;
    all->brier /= all->rows;
}

odds_status measure_classes(Job *job, const MeasureSpec *spec, const ClassScores *scores,
                            Evaluation *evaluation) {
    Arena *arena = &job->scratch, mark = *arena;
    int classes = scores->classes;
    *evaluation = measure_counts((odds_counts){NAN, NAN, NAN, NAN}, spec->level);
    evaluation->rows = evaluation->log_loss = evaluation->brier = 0;
    evaluation->classes = classes;
    evaluation->confusion = NEW(&job->kept, double, (int64_t)classes *classes);
    evaluation->per_class = NEW(&job->kept, ClassFigures, classes);
    Tally tally = {scores,
                   evaluation,
                   spec->bins,
                   NEW(arena, int64_t, classes + 1),
                   NEW(arena, int64_t, classes),
                   NULL,
                   false};
    CalibrationBin *bins = NEW(&job->kept, CalibrationBin, classes * spec->bins);
    CHECK_MEMORY(job, &job->kept);
    CHECK_MEMORY(job, arena);
    for (int64_t row = 0; row < scores->count; row++) {
        double weight = scores->weights ? scores->weights[row] : 1;
        tally.starts[(int)scores->outcomes[row] + 1] += weight > 0;
        evaluation->per_class[(int)scores->outcomes[row]].rows += weight;
    }
    for (int k = 0; k < classes; k++) {
        tally.starts[k + 1] += tally.filled[k] = tally.starts[k];
        evaluation->rows += evaluation->per_class[k].rows;
        evaluation->per_class[k].name = scores->names[k];
        evaluation->per_class[k].calibration = bins + k * spec->bins;
    }
    tally.members = NEW(arena, Member, tally.starts[classes]);
    CHECK_MEMORY(job, arena);
    TRY(scores->sweep(job, scores->source, (RowVisitor){tally_row, &tally}));
    if (tally.overflowed)
        return FAIL(job, ODDS_BAD_DATA,
                    "a number is so far from the other rows' that its score overflows");
    for (int k = 0; k < classes; k++)
        qsort(tally.members + tally.starts[k], (size_t)(tally.filled[k] - tally.starts[k]),
              sizeof(Member), falling);
    TRY(scores->sweep(job, scores->source, (RowVisitor){place_row, &tally}));
    summarise(spec, &tally, evaluation);
    arena_release(arena, mark);
    return ODDS_OK;
}
