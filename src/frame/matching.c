#include <math.h>

#include "base/weights.h"
#include "frame/designs.h"

enum { HAS_CONTROL = 1, HAS_CASE = 2, MIXED = HAS_CONTROL | HAS_CASE };

/* By set, which classes it has. It is an error if no set has both. */
static odds_status find_classes(Job *job, const Table *table, int32_t column,
                                const Outcome *outcome, uint8_t **classes) {
    Groups sets;
    TRY(matched_sets(job, table, column, outcome->weights, &sets));
    *classes = NEW(&job->scratch, uint8_t, sets.count);
    CHECK_MEMORY(job, &job->scratch);
    bool any = false;
    for (int64_t row = 0; row < table->rows; row++)
        if (weight_at(outcome->weights, row) > 0)
            any |= ((*classes)[sets.of_row[row]] |=
                    outcome->outcomes[row] > 0 ? HAS_CASE : HAS_CONTROL) == MIXED;
    if (any) return ODDS_OK;
    return FAIL(job, ODDS_BAD_DATA,
                "%s: no set of %s holds both a case and a control; {matched} takes the column that "
                "a case shares with its controls",
                table->layout.file, EXCERPT(table->columns[column].name));
}

odds_status outcome_keep_mixed_sets(Job *job, const Table *table, int32_t column,
                                    Outcome *outcome) {
    const Column *sets = &table->columns[column];
    uint8_t *classes;
    TRY(find_classes(job, table, column, outcome, &classes));
    double idle = 0, before = outcome->rows;
    for (int32_t set = 0; set < sets->level_count; set++)
        idle += classes[set] && classes[set] != MIXED;
    if (idle == 0) return ODDS_OK;
    double *weights = NEW(&job->scratch, double, table->rows);
    CHECK_MEMORY(job, &job->scratch);
    outcome->rows = outcome->positives = 0;
    for (int64_t row = 0; row < table->rows; row++) {
        weights[row] = weight_at(outcome->weights, row) > 0 && classes[sets->codes[row]] == MIXED;
        outcome->rows += weights[row];
        outcome->positives += weights[row] * outcome->outcomes[row];
    }
    outcome->weights = weights;
    return job_notice(job, "one-class-sets", sets->name,
                      "%s has %.0f set%s with only cases or only controls, which can compare "
                      "nothing; %.0f row%s of %s %s left out",
                      EXCERPT(sets->name), idle, plural(idle), before - outcome->rows,
                      plural(before - outcome->rows), table->layout.file,
                      before - outcome->rows == 1 ? "is" : "are");
}

/* A missing value shows no variation. `first` has a place for each set. */
static bool varies_in_a_set(const ModelFrame *frame, const Column *column, const uint8_t *classes,
                            double *first) {
    const Column *sets = &frame->table->columns[frame->matched];
    for (int32_t set = 0; set < sets->level_count; set++) first[set] = NAN;
    for (int64_t row = 0; row < frame->length; row++) {
        int32_t set = sets->codes[row];
        if (!(weight_at(frame->outcome.weights, row) > 0) || classes[set] != MIXED ||
            is_missing_at(column, row))
            continue;
        double x = column->kind == COLUMN_TEXT ? column->codes[row] : column_number(column, row);
        if (isnan(first[set])) first[set] = x;
        if (first[set] != x) return true;
    }
    return false;
}

odds_status frame_screen_sets(Job *job, ModelFrame *frame) {
    const Table *table = frame->table;
    uint8_t *classes;
    double *first = NEW(&job->scratch, double, table->columns[frame->matched].level_count);
    TRY(find_classes(job, table, frame->matched, &frame->outcome, &classes));
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        ColumnSpec *spec = &frame->specs[j];
        if (spec->role || column->kind == COLUMN_SPARSE ||
            varies_in_a_set(frame, column, classes, first))
            continue;
        spec->matched_on = true;
        if (!spec->interacts) spec->role = "matched-on";
        TRY(job_notice(job, "matched-on", column->name,
                       "%s is constant within every matched set; %s", EXCERPT(column->name),
                       spec->interacts
                           ? "the sets allow for it, so it enters only through its interaction"
                           : "the sets allow for it, and it is left out"));
    }
    return ODDS_OK;
}
