/* Reads the table, and settles which of its columns and rows a fit uses. */
#include "train/frame.h"

#include <math.h>

#include "base/budget.h"
#include "base/number.h"
#include "base/spool.h"

static bool is_feature(const ModelFrame *frame, int32_t column) {
    return !frame->specs[column].role;
}

static bool is_missing_at(const Column *column, int64_t row) {
    return column->kind == COLUMN_TEXT ? column->codes[row] < 0 : isnan(column_number(column, row));
}

static odds_status leave_out(Job *job, ModelFrame *frame, int32_t index, Screening screening) {
    const char *name = frame->table->columns[index].name;
    const char *shown =
        *name ? name : arena_format(&job->scratch, "the unnamed column %d", index + 1);
    CHECK_MEMORY(job, &job->scratch);
    const char *role = screening == SCREENED_CONSTANT ? "constant"
                       : screening == SCREENED_DATES  ? "date"
                                                      : "identifier";
    const char *why = screening == SCREENED_CONSTANT ? "has one value, or none, and is left out"
                      : screening == SCREENED_DATES
                          ? "holds dates and is left out; to use it, make a number of it, such as "
                            "an age"
                          : "looks like an identifier and is left out; to use it, name it in "
                            "{features} or {categorical}";
    frame->specs[index].role = role;
    return job_notice(job, role, name, "%s %s", EXCERPT(shown), ADVICE(why));
}

static odds_status screen_columns(Job *job, ModelFrame *frame) {
    const Table *table = frame->table;
    Screening *screening = NEW(&job->scratch, Screening, table->column_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 0; j < table->column_count; j++)
        if (is_feature(frame, j) && table->columns[j].kind != COLUMN_SPARSE)
            TRY(column_screen(job, table, j, frame->outcome.weights, &screening[j]));
    return frame_screen(job, frame, screening, table->rows);
}

odds_status frame_screen(Job *job, ModelFrame *frame, Screening *screening, int64_t rows) {
    const Table *table = frame->table;
    int32_t candidates = 0;
    for (int32_t j = 0; j < table->column_count; j++) {
        if (!is_feature(frame, j)) continue;
        const Column *column = &table->columns[j];
        if (frame->specs[j].named && screening[j] != SCREENED_CONSTANT &&
            (screening[j] != SCREENED_CODES || frame->specs[j].shape_option))
            screening[j] = SCREENED_USEFUL;
        bool flagged = job->options->frame.missing == MISSING_FLAG && column->missing > 0 &&
                       column->missing < rows;
        if (flagged && screening[j] == SCREENED_CONSTANT) screening[j] = SCREENED_USEFUL;
        candidates += screening[j] != SCREENED_CONSTANT && screening[j] != SCREENED_DATES;
    }
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        if (!is_feature(frame, j)) continue;
        if (screening[j] == SCREENED_CODES && !table->libsvm)
            TRY(job_notice(job, "categorical", column->name,
                           "%s holds a few whole numbers; if they are codes, not amounts, name it "
                           "in {categorical}",
                           EXCERPT(column->name)));
        if (screening[j] == SCREENED_CONSTANT || screening[j] == SCREENED_DATES ||
            (screening[j] == SCREENED_IDENTIFIER && candidates > 1))
            TRY(leave_out(job, frame, j, screening[j]));
        else if (column->kind == COLUMN_TEXT) TRY(column_notice_similar_levels(job, column));
    }
    return ODDS_OK;
}

static odds_status refuse_missing(Job *job, const ModelFrame *frame, int32_t index,
                                  const char *remedy) {
    if (index == NONE) return ODDS_OK;
    const Column *column = &frame->table->columns[index];
    for (int64_t row = 0; column->missing > 0 && row < frame->table->rows; row++)
        if (is_missing_at(column, row) && weight_at(frame->outcome.weights, row) > 0)
            return FAIL(job, ODDS_BAD_DATA, "%s: the cell is missing; %s",
                        table_place(frame->table, row, index).text, ADVICE(remedy));
    return ODDS_OK;
}

odds_status notice_missing(Job *job, const Column *column, double missing) {
    if (missing == 0) return ODDS_OK;
    Missing policy = job->options->frame.missing;
    const char *what = policy == MISSING_DROP        ? "those rows are dropped"
                       : column->kind == COLUMN_TEXT ? "a missing value is the level " MISSING_LEVEL
                       : policy == MISSING_FLAG
                           ? "a missing value gets the mean, and a term of its own"
                           : "a missing value gets the mean (see {missing})";
    return job_notice(job, "missing", column->name, "%s has %s missing cell%s (%s); %s",
                      EXCERPT(column->name), number_exact(missing).text, plural(missing),
                      column->missing_spellings ? column->missing_spellings : "NaN", ADVICE(what));
}

/* In the rows that count. */
static int64_t count_missing(const ModelFrame *frame, const Column *column) {
    const double *weights = frame->outcome.weights;
    if (column->missing <= 0 || !weights) return column->missing > 0 ? column->missing : 0;
    int64_t missing = 0;
    for (int64_t row = 0; row < frame->table->rows; row++)
        missing += weights[row] > 0 && is_missing_at(column, row);
    return missing;
}

static odds_status drop_incomplete_rows(Job *job, ModelFrame *frame) {
    const Table *table = frame->table;
    Outcome *outcome = &frame->outcome;
    double *weights = NEW(&job->scratch, double, table->rows);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < table->rows; row++) weights[row] = weight_at(outcome->weights, row);
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        if (column->missing <= 0 || (!is_feature(frame, j) && j != frame->offset)) continue;
        TRY(notice_missing(job, column, (double)count_missing(frame, column)));
        for (int64_t row = 0; row < table->rows; row++) {
            if (weights[row] == 0 || !is_missing_at(column, row)) continue;
            weights[row] = 0;
            frame->rows_with_gaps++;
        }
        spool_shed(job);
    }
    if (frame->rows_with_gaps == 0) return ODDS_OK;
    outcome->weights = weights;
    outcome->rows = outcome->positives = 0;
    for (int64_t row = 0; row < table->rows; row++) {
        outcome->rows += weights[row];
        outcome->positives += weights[row] * outcome->outcomes[row];
    }
    if (outcome->rows > 0) return ODDS_OK;
    return FAIL(job, ODDS_BAD_DATA,
                "%s: every row has a missing value, so {missing drop} leaves none; try {missing "
                "impute}, or {ignore} the emptiest columns",
                table->layout.file);
}

static odds_status settle_missing(Job *job, ModelFrame *frame) {
    Missing policy = job->options->frame.missing;
    if (policy == MISSING_DROP) TRY(drop_incomplete_rows(job, frame));
    for (int32_t j = 0; j < frame->table->column_count; j++) {
        const Column *column = &frame->table->columns[j];
        if (!is_feature(frame, j) || column->missing <= 0) continue;
        if (policy == MISSING_ERROR)
            TRY(refuse_missing(job, frame, j, "fill it in, or use {missing impute}, flag or drop"));
        double missing = (double)count_missing(frame, column);
        frame->specs[j].missing = missing;
        spool_shed(job);
        TRY(notice_missing(job, column, missing));
    }
    TRY(refuse_missing(job, frame, frame->offset, "every row needs its {offset}"));
    TRY(refuse_missing(job, frame, frame->cluster, "every row needs its {cluster}"));
    TRY(refuse_missing(job, frame, frame->group, "every row needs its {group}"));
    return refuse_missing(job, frame, frame->fold_column, "every row needs its fold");
}

odds_status require_both_classes(Job *job, const ModelFrame *frame) {
    const Outcome *outcome = &frame->outcome;
    if (outcome->positives > 0 && outcome->positives < outcome->rows) return ODDS_OK;
    const char *label = outcome->positives > 0 ? outcome->positive : outcome->negative;
    return FAIL(job, ODDS_BAD_DATA,
                "%s, column %s: every row that counts is '%s'; a fit needs rows of both classes, "
                "not one class only",
                frame->table->layout.file, EXCERPT(outcome->target), EXCERPT(label ? label : "?"));
}

odds_status frame_open(Job *job, const odds_data *data, Reader **reader, ModelFrame *frame) {
    const Options *options = job->options;
    *frame = (ModelFrame){0};
    TRY(check_fit_options(job));
    const char *target = options->outcome.target;
    ReadPlan plan = {frame_choose, frame, {&target, target != NULL}, {0}};
    if (data && data_path(data)) budget_begin(job, fit_row_bytes(options));
    TRY(reader_open(job, data, &plan, reader));
    TRY(reader_read_all(job, *reader, &frame->table));
    TRY(outcome_read(job, frame->table, frame->outcome_columns, &frame->outcome));
    TRY(require_both_classes(job, frame));

    /* When any missing value is an error, the design's own first pass finds it, and a read is
     * saved. */
    bool checks = switch_value(options->frame.checks, true);
    if (checks || options->frame.missing != MISSING_ERROR || frame->outcome.weights ||
        frame->offset != NONE)
        TRY(table_inspect(job, frame->table));
    if (checks) TRY(screen_columns(job, frame));
    TRY(settle_missing(job, frame));
    TRY(require_both_classes(job, frame));
    frame->scaled =
        options_given(options, "scale") ? options->frame.scale == SWITCH_ON : !frame->table->libsvm;
    return frame_plan(job, frame);
}

odds_status frame_find_bad_cell(Job *job, ModelFrame *frame) {
    TRY(table_inspect(job, frame->table));
    return settle_missing(job, frame);
}
