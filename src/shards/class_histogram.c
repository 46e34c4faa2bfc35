#include "shards/class_histogram.h"

#include "measure/class_tally.h"
#include "measure/rows.h"
#include "shards/histogram.h"

/* More classes get coarser cells, so that together they have about MOST_CELLS. */
enum { MOST_CELLS = 1 << 16, FINEST = 9, COARSEST = 3 };

/* The sums are the tally, and then for each cell the rows of other classes and of its own. */
enum { HIGHEST, NEGATED_LEAST, CELL_MAXIMA };

static int fineness_of(const ShardRequest *request) {
    int fineness = FINEST;
    while (fineness > COARSEST && request->classes.count * histogram_width(fineness) > MOST_CELLS)
        fineness--;
    return fineness;
}

static ClassTally tally_in(const ShardRequest *request, const Answer *answer) {
    return (ClassTally){(int)request->classes.count, request->bins, answer->sums};
}

static double *sums_at(const ClassTally *tally, int64_t cell) {
    return tally->sums + class_tally_size(tally->classes, tally->bins) + CLASSES * cell;
}

void class_histogram_size(const ShardRequest *request, int64_t *sum_count, int64_t *maximum_count) {
    int64_t cells = request->classes.count * histogram_width(fineness_of(request));
    *sum_count = class_tally_size((int)request->classes.count, request->bins) + CLASSES * cells;
    *maximum_count = CELL_MAXIMA * cells;
}

void class_histogram_add(const ShardRequest *request, int own, double weight, const double *p,
                         Answer *answer) {
    ClassTally tally = tally_in(request, answer);
    class_tally_add(&tally, own, weight, p);
    int fineness = fineness_of(request);
    for (int k = 0; k < tally.classes; k++) {
        double above = logit(fmin(p[k], 1)) - request->class_centres[k];
        int64_t cell = k * histogram_width(fineness) + histogram_place(above, fineness);
        double *maxima = answer->maxima + CELL_MAXIMA * cell;
        sums_at(&tally, cell)[k == own] += weight;
        maxima[HIGHEST] = fmax(maxima[HIGHEST], p[k]);
        maxima[NEGATED_LEAST] = fmax(maxima[NEGATED_LEAST], -p[k]);
    }
}

/* A class's rows in one cell are one member, level with the cell's other rows. */
static int64_t list_members(const ClassTally *tally, const Answer *answer, int64_t first,
                            int64_t width, ClassMember *members) {
    int64_t count = 0;
    double above = 0;
    for (int64_t cell = first + width - 1; cell >= first; cell--) {
        const double *sums = sums_at(tally, cell);
        if (sums[POSITIVE] > 0) {
            members[count++] = (ClassMember){answer->maxima[CELL_MAXIMA * cell + HIGHEST],
                                             sums[POSITIVE], above, sums[NEGATIVE]};
            above = 0;
        } else {
            above += sums[NEGATIVE];
        }
    }
    return count;
}

/* The mean over the classes of the bound in histogram.c. */
static double most_auc_error(const ClassTally *tally, const Answer *answer, int64_t width,
                             const Evaluation *evaluation) {
    if (isnan(evaluation->auc)) return NAN;
    double tied = 0, with_rows = 0;
    for (int k = 0; k < tally->classes; k++) {
        double positives = evaluation->per_class[k].rows, negatives = evaluation->rows - positives;
        with_rows += positives > 0;
        for (int64_t cell = k * width; positives > 0 && cell < (k + 1) * width; cell++) {
            const double *sums = sums_at(tally, cell),
                         *maxima = answer->maxima + CELL_MAXIMA * cell;
            if (maxima[HIGHEST] > -maxima[NEGATED_LEAST])
                tied += sums[POSITIVE] / positives * (sums[NEGATIVE] / negatives);
        }
    }
    return tied / with_rows / 2;
}

odds_status class_histogram_measure(Job *job, const MeasureSpec *spec, const ShardRequest *request,
                                    const Answer *answer, Evaluation *evaluation) {
    ClassTally tally = tally_in(request, answer);
    int64_t width = histogram_width(fineness_of(request));
    int64_t *starts = NEW(&job->scratch, int64_t, tally.classes + 1);
    ClassMember *members = NEW(&job->scratch, ClassMember, tally.classes * width);
    CHECK_MEMORY(job, &job->scratch);
    for (int k = 0; k < tally.classes; k++)
        starts[k + 1] =
            starts[k] + list_members(&tally, answer, k * width, width, members + starts[k]);
    if (!starts[tally.classes]) return histogram_refuse_empty(job);
    TRY(class_tally_measure(job, spec, &tally, request->classes.items, members, starts,
                            evaluation));
    evaluation->auc_error = most_auc_error(&tally, answer, width, evaluation);
    return ODDS_OK;
}
