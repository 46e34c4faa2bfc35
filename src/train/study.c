/* Reads the table, and settles which of its columns and rows a fit uses. */
#include "train/study.h"

#include <math.h>

#include "base/budget.h"
#include "base/number.h"
#include "base/spool.h"

static bool is_feature(const Study *study, int32_t column) {
    return !study->requests[column].role;
}

static bool is_gap_at(const Column *column, int64_t row) {
    return column->kind == COLUMN_TEXT ? column->codes[row] < 0 : isnan(column_number(column, row));
}

static odds_status leave_out(Job *job, Study *study, int32_t index, Looks looks) {
    const char *name = study->table->columns[index].name;
    const char *shown =
        *name ? name : arena_format(&job->scratch, "the unnamed column %d", index + 1);
    CHECK_MEMORY(job, &job->scratch);
    const char *role = looks == LOOKS_CONSTANT     ? "constant"
                       : looks == LOOKS_LIKE_DATES ? "date"
                                                   : "identifier";
    const char *why = looks == LOOKS_CONSTANT ? "has one value, or none, and is left out"
                      : looks == LOOKS_LIKE_DATES
                          ? "holds dates and is left out; to use it, make a number of it, such as "
                            "an age"
                          : "looks like an identifier and is left out; to use it, name it in "
                            "--features or --categorical";
    study->requests[index].role = role;
    return job_notice(job, role, name, "%s %s", EXCERPT(shown), why);
}

static odds_status screen_columns(Job *job, Study *study) {
    const Table *table = study->table;
    Looks *looks = NEW(&job->scratch, Looks, table->column_count);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 0; j < table->column_count; j++)
        if (is_feature(study, j) && table->columns[j].kind != COLUMN_SPARSE)
            TRY(column_screen(job, table, j, study->outcome.weights, &looks[j]));
    return study_screen(job, study, looks, table->rows);
}

odds_status study_screen(Job *job, Study *study, Looks *looks, int64_t rows) {
    const Table *table = study->table;
    int32_t candidates = 0;
    for (int32_t j = 0; j < table->column_count; j++) {
        if (!is_feature(study, j)) continue;
        const Column *column = &table->columns[j];
        if (study->requests[j].named && looks[j] != LOOKS_CONSTANT &&
            (looks[j] != LOOKS_LIKE_CODES || study->requests[j].shape_flag))
            looks[j] = LOOKS_USEFUL;
        bool flagged =
            job->options->missing == MISSING_FLAG && column->gaps > 0 && column->gaps < rows;
        if (flagged && looks[j] == LOOKS_CONSTANT) looks[j] = LOOKS_USEFUL;
        candidates += looks[j] != LOOKS_CONSTANT && looks[j] != LOOKS_LIKE_DATES;
    }
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        if (!is_feature(study, j)) continue;
        if (looks[j] == LOOKS_LIKE_CODES && !table->libsvm)
            TRY(job_notice(job, "categorical", column->name,
                           "%s holds a few whole numbers; if they are codes, not amounts, name it "
                           "in --categorical",
                           EXCERPT(column->name)));
        if (looks[j] == LOOKS_CONSTANT || looks[j] == LOOKS_LIKE_DATES ||
            (looks[j] == LOOKS_LIKE_IDENTIFIER && candidates > 1))
            TRY(leave_out(job, study, j, looks[j]));
        else if (column->kind == COLUMN_TEXT) TRY(column_notice_similar_levels(job, column));
    }
    return ODDS_OK;
}

static odds_status refuse_gaps(Job *job, const Study *study, int32_t index, const char *remedy) {
    if (index == NONE) return ODDS_OK;
    const Column *column = &study->table->columns[index];
    for (int64_t row = 0; column->gaps > 0 && row < study->table->rows; row++)
        if (is_gap_at(column, row) && weight_at(study->outcome.weights, row) > 0)
            return FAIL(job, ODDS_BAD_DATA, "%s: the cell is missing; %s",
                        table_place(study->table, row, index).text, remedy);
    return ODDS_OK;
}

odds_status notice_gaps(Job *job, const Column *column, double gaps) {
    if (gaps == 0) return ODDS_OK;
    Missing policy = job->options->missing;
    const char *what = policy == MISSING_DROP        ? "those rows are dropped"
                       : column->kind == COLUMN_TEXT ? "a gap is the level " MISSING_LEVEL
                       : policy == MISSING_FLAG      ? "a gap gets the mean, and a term of its own"
                                                     : "a gap gets the mean (see --missing)";
    return job_notice(job, "missing", column->name, "%s has %s missing cell%s (%s); %s",
                      EXCERPT(column->name), number_exact(gaps).text, plural(gaps),
                      column->gap_spellings ? column->gap_spellings : "NaN", what);
}

/* In the rows that count. */
static int64_t count_gaps(const Study *study, const Column *column) {
    const double *weights = study->outcome.weights;
    if (column->gaps <= 0 || !weights) return column->gaps > 0 ? column->gaps : 0;
    int64_t gaps = 0;
    for (int64_t row = 0; row < study->table->rows; row++)
        gaps += weights[row] > 0 && is_gap_at(column, row);
    return gaps;
}

static odds_status drop_rows_with_gaps(Job *job, Study *study) {
    const Table *table = study->table;
    Outcome *outcome = &study->outcome;
    double *weights = NEW(&job->scratch, double, table->rows);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < table->rows; row++) weights[row] = weight_at(outcome->weights, row);
    for (int32_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        if (column->gaps <= 0 || (!is_feature(study, j) && j != study->offset)) continue;
        TRY(notice_gaps(job, column, (double)count_gaps(study, column)));
        for (int64_t row = 0; row < table->rows; row++) {
            if (weights[row] == 0 || !is_gap_at(column, row)) continue;
            weights[row] = 0;
            study->rows_with_gaps++;
        }
        spool_shed(job);
    }
    if (study->rows_with_gaps == 0) return ODDS_OK;
    outcome->weights = weights;
    outcome->rows = outcome->positives = 0;
    for (int64_t row = 0; row < table->rows; row++) {
        outcome->rows += weights[row];
        outcome->positives += weights[row] * outcome->shares[row];
    }
    if (outcome->rows > 0) return ODDS_OK;
    return FAIL(job, ODDS_BAD_DATA,
                "%s: every row has a gap, so --missing drop leaves none; try --missing impute, or "
                "--ignore the emptiest columns",
                table->layout.file);
}

static odds_status settle_gaps(Job *job, Study *study) {
    Missing policy = job->options->missing;
    if (policy == MISSING_DROP) TRY(drop_rows_with_gaps(job, study));
    for (int32_t j = 0; j < study->table->column_count; j++) {
        const Column *column = &study->table->columns[j];
        if (!is_feature(study, j) || column->gaps <= 0) continue;
        if (policy == MISSING_ERROR)
            TRY(refuse_gaps(job, study, j, "fill it in, or use --missing impute, flag or drop"));
        double gaps = (double)count_gaps(study, column);
        study->requests[j].gaps = gaps;
        spool_shed(job);
        TRY(notice_gaps(job, column, gaps));
    }
    TRY(refuse_gaps(job, study, study->offset, "every row needs its --offset"));
    TRY(refuse_gaps(job, study, study->cluster, "every row needs its --cluster"));
    TRY(refuse_gaps(job, study, study->group, "every row needs its --group"));
    return refuse_gaps(job, study, study->fold_column, "every row needs its fold");
}

odds_status require_both_classes(Job *job, const Study *study) {
    const Outcome *outcome = &study->outcome;
    if (outcome->positives > 0 && outcome->positives < outcome->rows) return ODDS_OK;
    const char *label = outcome->positives > 0 ? outcome->positive : outcome->negative;
    return FAIL(job, ODDS_BAD_DATA,
                "%s, column %s: every row that counts is '%s'; a fit needs rows of both classes, "
                "not one class only",
                study->table->layout.file, EXCERPT(outcome->target), EXCERPT(label ? label : "?"));
}

odds_status study_open(Job *job, const odds_data *data, Reader **reader, Study *study) {
    const Options *options = job->options;
    *study = (Study){0};
    TRY(check_fit_options(job));
    const char *target = options->target;
    ReadPlan plan = {study_choose, study, {&target, target != NULL}, {0}};
    if (data && data_path(data)) budget_begin(job, fit_row_bytes(options));
    TRY(reader_open(job, data, &plan, reader));
    TRY(reader_read_all(job, *reader, &study->table));
    TRY(outcome_read(job, study->table, study->outcome_columns, &study->outcome));
    TRY(require_both_classes(job, study));

    /* When any gap is an error, the design's own first pass finds it, and a read is saved. */
    bool checks = switch_value(options->checks, true);
    if (checks || options->missing != MISSING_ERROR || study->outcome.weights ||
        study->offset != NONE)
        TRY(table_inspect(job, study->table));
    if (checks) TRY(screen_columns(job, study));
    TRY(settle_gaps(job, study));
    TRY(require_both_classes(job, study));
    study->scaled =
        options_given(options, "scale") ? options->scale == SWITCH_ON : !study->table->libsvm;
    return study_plan(job, study);
}

odds_status study_find_bad_cell(Job *job, Study *study) {
    TRY(table_inspect(job, study->table));
    return settle_gaps(job, study);
}
