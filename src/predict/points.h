/* A row's score, split among the columns that it comes from, as a scorecard's points and a row's
 * reasons need it. */
#ifndef ODDS_PREDICT_POINTS_H
#define ODDS_PREDICT_POINTS_H

#include "model/model.h"

/* The effects of one input, or one product. */
typedef struct {
    const char *name;
    int32_t inputs[2]; /* the same twice, but for a product */
    int32_t effect;    /* the first, or NONE; Shares.next leads to the others */
    double average;    /* what it adds to the average training row */
} Share;

/* One for each input, in their order, and then the products. All is in job->scratch. */
typedef struct {
    const odds_model *model;
    Share *items;
    int32_t count;
    int32_t *next; /* by effect */
} Shares;

odds_status shares_make(Job *job, const odds_model *model, Shares *shares);

/* What a share adds to z, for the cells of its two inputs. */
double share_logit(const Shares *shares, const Share *share, Value first, Value second);

/* A scorecard: a row's points are `base` and those of each share, each rounded to a whole number.
 * Before rounding they are base-points - pdo · log₂(odds of the positive class · base-odds). */
typedef struct {
    Shares shares;
    double base, per_logit;
} Card;

/* Refuses a model with anything but levels, bins, their gaps and their products. */
odds_status card_make(Job *job, const odds_model *model, Card *card);

double card_points(const Card *card, const Share *share, Value first, Value second);

#endif
