/* An outcome of several classes: their names, their order, and each row's class. */
#ifndef ODDS_FRAME_CLASSES_H
#define ODDS_FRAME_CLASSES_H

#include "model/model.h"
#include "table/table.h"

/* The classes that the labels must be, in order; without names, whatever the column holds. */
typedef struct {
    TextList names;
    bool of_model;    /* and not of the option "order" */
    bool needs_order; /* words without one are refused */
    bool lenient;     /* a label that is none of the names is taken for the first */
} ClassList;

/* The names are in job->kept. A row's outcome is the number of its class, or NaN. */
odds_status classes_read(Job *job, const Table *table, int32_t column, const ClassList *given,
                         TextList *classes, double *outcomes);

/* The names alone, from the `rows` that each level of the column has, wherever they lie. */
odds_status classes_of_levels(Job *job, const Table *table, int32_t column, const double *rows,
                              const ClassList *given, TextList *classes);

/* The error for a column of over MOST_CLASSES values. */
odds_status classes_refuse_many(Job *job, const Table *table, const Column *column);

/* NONE if a label is none of them. */
int32_t class_named(TextList classes, const char *label);

/* What the options "family" and "order" ask for. */
odds_status class_list_of(Job *job, const OutcomeSpec *spec, ClassList *given);

/* A lone argument is split at commas; of several, each is one label. */
odds_status class_list_split(Job *job, const char *option, TextList arguments, TextList *labels);

#endif
