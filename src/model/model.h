/* A model: an encoding, a coefficient for each term, and what training said of them. */
#ifndef ODDS_MODEL_MODEL_H
#define ODDS_MODEL_MODEL_H

#include "base/options.h"
#include "design/encoding.h"

/* Arrays by term, in the user's own units. Only the first two are always there; another is NULL
 * when no term has that figure, and holds NaN for a term that lacks it. */
typedef struct {
    double *estimate;
    bool *listed; /* false for a term held at 0: a reference level, or one that is aliased */

    double *mean, *deviation; /* over the training rows */
    double *positives;        /* of a level or a bin: its training rows of the positive class */

    double *std_error, *p_value, *ci_low, *ci_high;

    /* The log of the odds ratio, which compares levels with their reference. While `log_ratio` is
     * NULL, the three are `estimate`, `ci_low` and `ci_high`. */
    double *log_ratio, *log_ratio_low, *log_ratio_high;
} Terms;

typedef struct {
    const char *penalty; /* as the option spells it; NULL for a defined model */
    double c, l1_ratio;  /* NaN under none and firth */
    bool scaled;
    double rows, positives;
    const char *intervals; /* "wald", "profile", "robust", "clustered", "gaussian" or NULL */
    double level;
} Training;

typedef struct ModelIndex ModelIndex;

struct odds_model {
    Arena arena; /* owns everything below */
    const char *target, *positive, *negative;
    const char *trials; /* the column that `target` counted events out of, or NULL */
    double threshold;
    TextList na; /* the spellings of a gap that training was told of */
    Encoding encoding;
    Terms terms;
    Training training;
    ModelIndex *index;
};

/* An empty model for the caller to fill; odds_model_free ends it, however far it got. */
odds_status model_new(Job *job, odds_model **model);

/* Builds what scoring looks up, once the rest is filled. Fails if the model's arena has. */
odds_status model_finish(Job *job, odds_model *model);

#endif
