/* The outcome of rows on other machines, from the labels in a census. */
#include "shards/driver.h"

static odds_status adopt_two_labels(Job *job, const Census *census, ModelFrame *frame) {
    const Table *table = frame->table;
    int32_t target = frame->outcome_columns.target;
    LabelPair pair;
    TRY(labels_classify(job, table, target, &census->labels, frame->outcome_spec->positive, NULL,
                        &pair));
    frame->outcome = (Outcome){.target = arena_text(&job->kept, table->columns[target].name),
                               .positive = arena_text(&job->kept, pair.positive),
                               .negative = arena_text(&job->kept, pair.negative)};
    return ODDS_OK;
}

static odds_status adopt_listed_labels(Job *job, const Census *census, ModelFrame *frame) {
    int32_t target = frame->outcome_columns.target;
    const Column *column = &frame->table->columns[target];
    if (census->columns[target].crowded) return classes_refuse_many(job, frame->table, column);
    double *rows = NEW(&job->scratch, double, column->level_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t k = 0; k < column->level_count; k++)
        rows[k] = census_level(&census->columns[target], column->levels[k]).rows;
    return outcome_of_levels(job, frame->table, target, rows, frame->outcome_spec, &frame->outcome);
}

odds_status driver_adopt_outcome(Job *job, Driver *driver) {
    const Census *census = &driver->census;
    ModelFrame *frame = &driver->backend.frame;
    ShardRequest *reading = &driver->reading;
    if (!census->labels.count)
        return FAIL(job, ODDS_BAD_DATA,
                    "%s, column %s: no row has an outcome; check {target} and {na}",
                    frame->table->layout.file,
                    EXCERPT(frame->table->columns[frame->outcome_columns.target].name));
    if (reading->lists_labels) TRY(adopt_listed_labels(job, census, frame));
    else if (!reading->grouping.positives.count) TRY(adopt_two_labels(job, census, frame));
    CHECK_MEMORY(job, &job->kept);
    reading->grouping = frame->outcome.grouping;
    reading->lists_labels = reading->family != FAMILY_BINOMIAL;
    frame->outcome.rows = census->all.weight;
    frame->outcome.positives = census->all.positives;
    frame->outcome.rows_without_outcome = census->rows_without_outcome;
    if (isinf(census->all.weight))
        return FAIL(job, ODDS_BAD_DATA,
                    "the weights add up to more than a number can hold; scale them down");
    if (census->all.weight > 0 || frame->rows_with_gaps > 0) return ODDS_OK;
    return FAIL(job, ODDS_BAD_DATA, "the weights add up to 0, so no row counts");
}

odds_status driver_class_totals(Job *job, const Driver *driver, const Census *census,
                                double **totals) {
    const ModelFrame *frame = &driver->backend.frame;
    const ColumnCensus *labels = &census->columns[frame->outcome_columns.target];
    *totals = NEW(&job->scratch, double, frame->outcome.classes.count);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t k = 0; k < labels->level_count; k++) {
        int32_t of_class = class_named(frame->outcome.classes, labels->levels[k].text);
        if (of_class != NONE) (*totals)[of_class] += labels->levels[k].tally.weight;
    }
    return ODDS_OK;
}

odds_status driver_settle_classes(Job *job, Driver *driver) {
    ModelFrame *frame = &driver->backend.frame;
    double *totals;
    TRY(driver_class_totals(job, driver, &driver->census, &totals));
    int32_t *has_rows = NEW(&job->scratch, int32_t, frame->outcome.classes.count);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t k = 0; k < frame->outcome.classes.count; k++) has_rows[k] = totals[k] > 0;
    TRY(frame_settle_classes(job, frame, has_rows));
    driver->reading.classes = frame->outcome.classes;
    return ODDS_OK;
}
