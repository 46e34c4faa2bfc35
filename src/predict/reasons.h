/* The columns that `predict` adds for the options "points" and "reasons". */
#ifndef ODDS_PREDICT_REASONS_H
#define ODDS_PREDICT_REASONS_H

#include "predict/binding.h"
#include "predict/breakdown.h"
#include "predict/csv_text.h"

/* By how much a component raises a row's score over the average training row's. */
typedef struct {
    double rise;
    const Component *component;
    const char *text;
} Reason;

/* Its arrays are in job->scratch. */
typedef struct {
    Breakdown asked;
    bool raw;

    /* A sparse row names few of many columns, so the rest are ranked once, as zeros. */
    Reason *zeros;
    int32_t zero_count;

    /* Of the present batch. */
    const Binding *binding;
    int32_t *dense; /* the components that are not sparse */
    int32_t dense_count;
    const Component **component_of; /* by sparse index; NULL for a column that is no sparse input */
} Reasons;

odds_status reasons_open(Job *job, const ScoringSpec *scoring, const PointsSpec *card,
                         const Binding *binding, Reasons *reasons);

/* Once the binding is attached to a batch. */
odds_status reasons_attach(Job *job, Reasons *reasons);

/* Each adds its cells, if any are wanted. */
void reasons_write_header(const Reasons *reasons, CsvText *text);
void reasons_write_row(const Reasons *reasons, int64_t row, CsvText *text);

#endif
