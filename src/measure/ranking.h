/* Each class's rows in order of falling score, from which every curve and quantile is read. */
#ifndef ODDS_MEASURE_RANKING_H
#define ODDS_MEASURE_RANKING_H

#include "measure/rows.h"
#include "measure/sort.h"

/* A row with a fractional outcome is in both classes, and a row of weight 0 in neither. */
typedef struct {
    int64_t count;
    const Key *keys;       /* rising; keys[count] is NO_KEY */
    const double *weights; /* weights[i] is that of the first i entries; NULL when it is i */
    double total;
} RankedClass;

typedef struct {
    RankedClass positives, negatives;
    bool logits;
    double highest, lowest; /* of the values; NaN when there are none */
} Ranking;

/* The arrays are in job->scratch: 8 bytes a row, or 16 with weights. */
odds_status ranking_make(Job *job, const Scores *scores, Ranking *ranking);

static inline bool ranking_has_probabilities(const Ranking *ranking) {
    if (isnan(ranking->highest)) return false;
    return ranking->logits || (ranking->lowest >= 0 && ranking->highest <= 1);
}

static inline double ranked_weight(const RankedClass *ranked, int64_t entries) {
    return ranked->weights ? ranked->weights[entries] : (double)entries;
}

/* The highest value that, as a threshold, flags `share` of a class that is not empty. */
double ranked_value(const RankedClass *ranked, double share);

/* The share of the other class that a row of this `side` and value is rightly ordered against; a
 * tie counts half. */
double ranking_placement(const Ranking *ranking, double value, int side);

/* A point of the ROC curve: what is flagged from `value` up. Zeroed, it is the origin. */
typedef struct {
    double value, tp, fp;
    int64_t positives, negatives; /* the entries passed */
} RankPoint;

/* Moves to the next lower value; false when there is none. */
static inline bool ranking_next(const Ranking *ranking, RankPoint *point) {
    const Key *positives = ranking->positives.keys, *negatives = ranking->negatives.keys;
    Key positive = positives[point->positives], negative = negatives[point->negatives];
    Key key = positive < negative ? positive : negative;
    if (key == NO_KEY) return false;
    while (positives[point->positives] == key) point->positives++;
    while (negatives[point->negatives] == key) point->negatives++;
    point->value = key_value(key);
    point->tp = ranked_weight(&ranking->positives, point->positives);
    point->fp = ranked_weight(&ranking->negatives, point->negatives);
    return true;
}

#endif
