/* Columns that give away which of several classes a row has. With the rows in the order of such a
 * column, the class hardly ever changes from one to the next (Wald and Wolfowitz's runs, 1940). */
#include <stdlib.h>

#include "base/random.h"
#include "base/spool.h"
#include "checks/sampling.h"
#include "checks/traps.h"

enum { SAMPLE_ROWS = 512, ROWS_PER_CLASS = 20, FEWEST_CHANGES_BY_CHANCE = 50 };
static const double MOST_CHANGES = 0.02; /* of those that chance gives */

typedef struct {
    double value, draw; /* ties go by the draw, since a file may be sorted by class */
    int of_class;
} Case;

static int by_value(const void *one, const void *other) {
    const Case *a = one, *b = other;
    if (a->value != b->value) return a->value < b->value ? -1 : 1;
    return (a->draw > b->draw) - (a->draw < b->draw);
}

/* Levels have no order, so only rows of one level are neighbours. `differing` is the chance that
 * two rows' classes differ. */
static bool decides_the_class(const Case *cases, int count, bool ordered, int classes,
                              double differing) {
    int neighbours = 0, changes = ordered ? 1 - classes : 0;
    for (int i = 1; i < count; i++) {
        if (!ordered && cases[i].value != cases[i - 1].value) continue;
        neighbours++;
        changes += cases[i].of_class != cases[i - 1].of_class;
    }
    double by_chance = neighbours * differing - (ordered ? classes - 1 : 0);
    return 2 * neighbours >= count && by_chance >= FEWEST_CHANGES_BY_CHANCE &&
           changes <= MOST_CHANGES * by_chance;
}

odds_status notice_class_leaks(Job *job, const Estimate *estimate) {
    const ModelFrame *frame = estimate->frame;
    int classes = frame->family->classes, present = 0;
    RowSample sample;
    TRY(sample_evenly(job, frame, SAMPLE_ROWS + ROWS_PER_CLASS * classes, &sample));
    Case *cases = NEW(&job->scratch, Case, sample.count);
    double *sizes = NEW(&job->scratch, double, classes), differing = 1;
    CHECK_MEMORY(job, &job->scratch);
    if (sample.count < FEWEST_CHANGES_BY_CHANCE) return ODDS_OK;
    for (int i = 0; i < sample.count; i++) sizes[(int)frame->outcome.outcomes[sample.rows[i]]]++;
    for (int k = 0; k < classes; k++) {
        differing -= sizes[k] * (sizes[k] - 1) / sample.count / (sample.count - 1);
        present += sizes[k] > 0;
    }
    for (int32_t j = 0; j < frame->table->column_count; j++) {
        const Column *column = &frame->table->columns[j];
        bool ordered = column->kind == COLUMN_NUMBERS;
        if (!is_feature(frame, j) || (!ordered && column->kind != COLUMN_TEXT)) continue;
        for (int i = 0; i < sample.count; i++) {
            if (i % 64 == 0) spool_shed(job);
            int64_t row = sample.rows[i];
            double value = ordered ? column_number(column, row) : column->codes[row];
            cases[i] = (Case){isnan(value) ? (double)INFINITY : value, random_at(1, i),
                              (int)frame->outcome.outcomes[row]};
        }
        qsort(cases, (size_t)sample.count, sizeof *cases, by_value);
        if (decides_the_class(cases, sample.count, ordered, present, differing))
            TRY(notice_leak(job, column->name, "alone it tells nearly every row's class"));
    }
    return ODDS_OK;
}
