/* A table made ready to fit: what each column is for, which rows count, and the terms to build. */
#ifndef ODDS_TRAIN_STUDY_H
#define ODDS_TRAIN_STUDY_H

#include "design/design.h"
#include "table/screen.h"
#include "train/fit.h"

/* What the options ask of one column. */
typedef struct {
    const char *role; /* why it is no feature, as ColumnUse has it; else NULL */
    bool named;       /* as a feature, so it is no identifier or date */
    bool unpenalized;
    const char *reference;
    const char *shape_flag; /* NULL for a plain number or text */
    Effect shape;           /* its kind and points, with a shape_flag */
    double gaps;            /* in the rows that count */
} Request;

typedef struct {
    Table *table;
    Outcome outcome; /* rows that were dropped have weight 0 */
    double rows_with_gaps;

    Request *requests; /* by column */
    int32_t (*products)[2];
    OutcomeColumns outcome_columns;
    int32_t offset, cluster, group, fold_column; /* columns, or NONE */

    Cohort cohort;
    Encoding plan; /* for encoding_learn */
    bool scaled;
} Study;

/* Refuses options that contradict each other. */
odds_status check_fit_options(Job *job);

/* The most that a fit keeps in memory for each row, beside the table. */
int64_t fit_row_bytes(const Options *options);

/* The ChooseColumns of a fit; its context is the Study. */
odds_status study_choose(Job *job, Table *table, void *context);

/* The study lives in job->scratch. reader_close follows, even after a failure. */
odds_status study_open(Job *job, const odds_data *data, Reader **reader, Study *study);

/* Fails with the cell's place, if study_open left the search for gaps to a fit that then failed. */
odds_status study_find_bad_cell(Job *job, Study *study);

/* Three parts of study_open. The first leaves out each feature that `looks`, by column, speak
 * against; the table has `rows` in all. */
odds_status study_screen(Job *job, Study *study, Looks *looks, int64_t rows);
odds_status notice_gaps(Job *job, const Column *column, double gaps);
odds_status require_both_classes(Job *job, const Study *study);

/* Makes the plan and the cohort from the columns that have no other role. */
odds_status study_plan(Job *job, Study *study);

static inline const Request *request_of_input(const Study *study, int32_t input) {
    return &study->requests[study->cohort.columns[input]];
}

static inline bool is_classical(Penalty penalty) {
    return penalty == PENALTY_NONE || penalty == PENALTY_FIRTH;
}

#endif
