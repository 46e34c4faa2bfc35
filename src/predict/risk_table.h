/* From a scorecard's total to the risk that it stands for. */
#ifndef ODDS_PREDICT_RISK_TABLE_H
#define ODDS_PREDICT_RISK_TABLE_H

#include "predict/card.h"

/* The last two bound the unrounded model's probability, for any row with that total. */
typedef struct {
    double points, probability, odds_against, probability_low, probability_high;
} RiskRow;

/* In job->scratch. It runs over the totals that the card can give, in the least round step that
 * keeps it to about `most` rows. */
typedef struct {
    RiskRow *items;
    int64_t count;
} RiskTable;

odds_status risk_table(Job *job, const Card *card, int64_t most, RiskTable *table);

#endif
