/* What an effect compares: one column set to one value in every row, and then to another. */
#ifndef ODDS_ANALYSE_CHANGES_H
#define ODDS_ANALYSE_CHANGES_H

#include "predict/binding.h"

typedef struct {
    int32_t input;
    Value from, to;                    /* unless it steps */
    const char *from_level, *to_level; /* of levels or bins, in job->kept; else NULL */
    double step;                       /* from each row's own number; 0 if it does not */
    bool by_quartiles;                 /* `from` and `to` wait for the rows */
} Change;

typedef struct {
    Change *items;
    int32_t count;
} Changes;

/* The option "of"; or if it was not given, every column. They are in job->scratch. */
odds_status changes_parse(Job *job, const odds_model *model, TextList of, Changes *changes);

/* Finds the quartiles, and raises `out-of-range` for a number that training never reached. */
odds_status changes_settle(Job *job, const Binding *binding, const double *weights,
                           Changes changes);

#endif
