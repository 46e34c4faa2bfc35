/* The stages of a fit. */
#ifndef ODDS_TRAIN_STAGES_H
#define ODDS_TRAIN_STAGES_H

#include "estimate/contrasts.h"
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

/* inference.c: the errors and intervals of a model's terms, for an estimate that has them. The
 * fractions of missing information go into an array by a coefficient's place, unless that is NULL.
 */
odds_status infer_intervals(Job *job, const Estimate *estimate, const Covariance *covariance,
                            odds_model *model, double *missing_information);

/* inference.c: all that, and the likelihoods, tests and diagnostics. */
odds_status infer_fit(Job *job, const Options *options, const Estimate *estimate, Fit *fit);

/* likelihood.c: the likelihoods, the figures of fit, and the likelihood-ratio test of no effect. */
odds_status infer_likelihood(Job *job, const Estimate *estimate, Fit *fit);

static inline void set_null_test(Fit *fit, const char *method, Test test) {
    fit->lr_method = method;
    fit->lr_statistic = test.statistic;
    fit->lr_df = test.df;
    fit->lr_p_value = test.p_value;
}

/* anova.c: the tests of a fit without a penalty, or of Firth's. */
odds_status test_terms(Job *job, const Estimate *estimate, const Covariance *covariance, Fit *fit);

/* diagnostics.c, of a binomial fit with its Hessian. The second writes any file that the spec
 * names. */
odds_status find_inflation(Job *job, const Estimate *estimate, const Covariance *covariance,
                           Fit *fit);
odds_status find_influence(Job *job, const Estimate *estimate, Fit *fit);

/* crude.c. */
odds_status fit_crude_ratios(Job *job, const Learner *learner, const Estimate *whole, Fit *fit);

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

/* profile.c: how the rows are spread, for monitoring. Rows on other machines leave none. */
odds_status record_profile(Job *job, const Estimate *estimate, odds_model *model);

/* publish.c: moves the intercept as the option "prior" asks, once its interval is known. */
odds_status apply_prior(Job *job, const Estimate *estimate, odds_model *model);

#endif
