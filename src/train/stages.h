/* The stages of a fit, after its model frame is open. */
#ifndef ODDS_TRAIN_STAGES_H
#define ODDS_TRAIN_STAGES_H

#include "train/estimate.h"

/* tune.c: the option's C, or the one that folds of these rows choose. `fit`, unless NULL, gets
 * the path. */
odds_status choose_c(Job *job, const ModelFrame *frame, const double *weights, Fit *fit, double *c);

/* fit.c: solves a prepared estimate, and gives `fit` its model and all but the measuring. */
odds_status fit_estimate(Job *job, Estimate *estimate, double c, Start start, Fit *fit);

/* separation.c: the error for an estimate that has no optimum. */
odds_status refuse_separation(Job *job, const Estimate *estimate);

/* publish.c: the model of an estimate, without inference, at the threshold ½. */
odds_status publish_model(Job *job, const Estimate *estimate, odds_model **made);

/* inference.c: the model's odds ratios against reference levels. */
odds_status infer_ratios(Job *job, const Estimate *estimate, odds_model *model);

/* inference.c: errors, intervals, likelihoods and tests. */
odds_status infer_fit(Job *job, const Estimate *estimate, Fit *fit);

/* leaks.c: in a table without its rows, only the columns of levels are searched. */
odds_status notice_leaks(Job *job, const Estimate *estimate);

/* unseen.c: sets the model's threshold, and measures on unseen rows. */
odds_status measure_unseen(Job *job, Estimate *whole, Fit *fit);

#endif
