/* A row's score, split among the columns that it comes from, as a scorecard's points and a row's
 * reasons need it. */
#ifndef ODDS_PREDICT_COMPONENTS_H
#define ODDS_PREDICT_COMPONENTS_H

#include "model/coefficients.h"

/* The effects of one input, or one product. */
typedef struct {
    const char *name;
    int32_t inputs[2]; /* the same twice, but for a product */
    int32_t effect;    /* the first, or NONE; Components.next leads to the others */
    double average;    /* what it adds to the average training row */
} Component;

/* One for each input, in their order, and then the products. All is in job->scratch. */
typedef struct {
    const odds_model *model;
    Component *items;
    int32_t count;
    int32_t *next; /* by effect */
} Components;

odds_status components_make(Job *job, const odds_model *model, Components *components);

/* What a component adds to z, for the cells of its two inputs. */
double component_logit(const Components *components, const Component *component, Value first,
                       Value second);

#endif
