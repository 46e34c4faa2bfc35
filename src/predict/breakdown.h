/* What the options "points" and "reasons" ask for, wherever rows are scored. */
#ifndef ODDS_PREDICT_BREAKDOWN_H
#define ODDS_PREDICT_BREAKDOWN_H

#include "predict/card.h"

/* In job->scratch. */
typedef struct {
    bool points;
    int reasons;
    Card card;          /* without points, only its components are filled */
    const char **texts; /* by component, where reasons are wanted; NULL for one that is barred */
} Breakdown;

/* Refuses an option of points or of reasons that would do nothing. */
odds_status breakdown_check_options(Job *job, const Options *options, bool has_card);

odds_status breakdown_make(Job *job, const ScoringSpec *scoring, const PointsSpec *card,
                           bool points, const odds_model *model, Breakdown *breakdown);

/* A smaller rise over the average is rounding, as an imputed value's is, and so no reason. */
static inline double least_rise(const Component *component) {
    return 1e-12 * (1 + fabs(component->average));
}

#endif
