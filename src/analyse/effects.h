/* The command effects: odds ratios, risk differences and risk ratios of a model, over given rows.
 */
#ifndef ODDS_ANALYSE_EFFECTS_H
#define ODDS_ANALYSE_EFFECTS_H

#include "analyse/averages.h"
#include "base/options.h"

/* Text and the list are in job->kept. */
typedef struct {
    const odds_model *model;
    const char *by, *weights;
    double rows, incomplete_rows, level;
    Layout input;
    AverageEffect *items; /* by change, then group, then class */
    int64_t count, per_change;
} AverageEffects;

odds_status find_effects(Job *job, const Options *options, const odds_model *model,
                         const odds_data *data, AverageEffects *effects);

#endif
