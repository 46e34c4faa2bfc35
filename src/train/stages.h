/* The stages of a fit. */
#ifndef ODDS_TRAIN_STAGES_H
#define ODDS_TRAIN_STAGES_H

#include "train/fit.h"
#include "validate/validate.h"

/* conflicts.c: refuses options that contradict each other. */
odds_status check_fit_options(Job *job, const Options *options);

/* separation.c: the error for an estimate that has no optimum. */
odds_status refuse_separation(Job *job, const Estimate *estimate);

/* strength.c: of the column whose first effect this is; the root mean square over any classes. */
odds_status column_strength(Job *job, const Estimate *estimate, const Effect *first,
                            const odds_model *model, double *strength);

/* proportional_odds.c. */
odds_status test_proportional_odds(Job *job, const Estimate *estimate, Fit *fit);

/* publish.c: the model of an estimate, without inference, at the threshold ½. */
odds_status publish_model(Job *job, const Estimate *estimate, double level, odds_model **made);

/* inference.c: the model's odds ratios against reference levels. */
odds_status infer_ratios(Job *job, const Estimate *estimate, odds_model *model);

/* inference.c: errors, intervals, likelihoods and tests. */
odds_status infer_fit(Job *job, const Estimate *estimate, Fit *fit);

/* unseen.c: sets the model's threshold, and measures on unseen rows. */
odds_status measure_unseen(Job *job, const Options *options, const Learner *learner,
                           Categories subgroups, Fit *fit);

/* The unseen rows of a table, with what they were given. */
typedef struct {
    const Table *table;
    Measured measured;
    Folds *folds;             /* NULL for a test file */
    const double *thresholds; /* by fold, under a rule */
} Unseen;

/* predictions.c: writes them as CSV. */
odds_status save_predictions(Job *job, const char *path, const odds_model *model,
                             const Unseen *unseen);

#endif
