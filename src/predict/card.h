/* A scorecard (Siddiqi 2006): whole points for each level or bin of each column. */
#ifndef ODDS_PREDICT_CARD_H
#define ODDS_PREDICT_CARD_H

#include "predict/components.h"

/* A row's total is `base` and the points of each component. All is in job->scratch. */
typedef struct {
    Components components;
    double base, per_logit;
    double *zeros; /* by component: the log odds that get 0 points */
    double origin; /* the log odds that a total of 0 stands for */
} Card;

/* The option that sets the card's scale and was given, or NULL. */
const char *card_option_given(const Options *options);

/* Refuses a scale that contradicts itself. */
odds_status card_check_options(Job *job, const Options *options);

/* Refuses a model with anything but levels, bins, 0/1 columns, their flags and their products. */
odds_status card_make(Job *job, const PointsSpec *spec, const odds_model *model, Card *card);

/* Whether card_make takes the model. */
bool card_is_possible(const odds_model *model);

double card_scaled(const Card *card, const Component *component, double logit);

static inline double card_points(const Card *card, const Component *component, Value first,
                                 Value second) {
    return round(card_scaled(card, component,
                             component_logit(&card->components, component, first, second))) +
           0;
}

static inline double card_logit(const Card *card, double total) {
    return card->origin + total / card->per_logit;
}

#endif
