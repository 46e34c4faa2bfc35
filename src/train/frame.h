/* A table made ready to fit: what each column is for, which rows count, and the terms to build. */
#ifndef ODDS_TRAIN_FRAME_H
#define ODDS_TRAIN_FRAME_H

#include "design/design.h"
#include "table/screen.h"
#include "train/fit.h"

/* What the options ask of one column. */
typedef struct {
    const char *role; /* why it is no feature, as ColumnUse has it; else NULL */
    bool named;       /* as a feature, so it is no identifier or date */
    bool unpenalized;
    const char *reference;
    const char *shape_option; /* NULL for a plain number or text */
    Effect shape;             /* its kind and points, with a shape_option */
    double missing;           /* in the rows that count */
} ColumnSpec;

typedef struct {
    Table *table;
    Outcome outcome; /* rows that were dropped have weight 0 */
    double rows_with_gaps;

    ColumnSpec *specs; /* by column */
    int32_t (*products)[2];
    OutcomeColumns outcome_columns;
    int32_t offset, cluster, group, fold_column; /* columns, or NONE */

    Observations observations;
    Encoding plan; /* for encoding_learn */
    bool scaled;
} ModelFrame;

/* Refuses options that contradict each other. */
odds_status check_fit_options(Job *job);

/* The most that a fit keeps in memory for each row, beside the table. */
int64_t fit_row_bytes(const Options *options);

/* The ChooseColumns of a fit; its context is the ModelFrame. */
odds_status frame_choose(Job *job, Table *table, void *context);

/* The model frame lives in job->scratch. reader_close follows, even after a failure. */
odds_status frame_open(Job *job, const odds_data *data, Reader **reader, ModelFrame *frame);

/* Fails with the cell's place, if frame_open left the search for missing values to a fit that then
 * failed. */
odds_status frame_find_bad_cell(Job *job, ModelFrame *frame);

/* Three parts of frame_open. The first leaves out each feature that `screening`, by column, speak
 * against; the table has `rows` in all. */
odds_status frame_screen(Job *job, ModelFrame *frame, Screening *screening, int64_t rows);
odds_status notice_missing(Job *job, const Column *column, double missing);
odds_status require_both_classes(Job *job, const ModelFrame *frame);

/* Makes the plan and the observations from the columns that have no other role. */
odds_status frame_plan(Job *job, ModelFrame *frame);

static inline const ColumnSpec *spec_of_input(const ModelFrame *frame, int32_t input) {
    return &frame->specs[frame->observations.columns[input]];
}

static inline bool is_classical(Penalty penalty) {
    return penalty == PENALTY_NONE || penalty == PENALTY_FIRTH;
}

#endif
