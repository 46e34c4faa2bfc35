/* The parts of measure_scores. Each fills its own members of the evaluation. */
#ifndef ODDS_MEASURE_FIGURES_H
#define ODDS_MEASURE_FIGURES_H

#include "measure/ranking.h"

typedef struct {
    double low, high;
} ShareInterval;

/* Wilson's interval for `events` in `rows`, at a normal quantile; NaN without rows. */
ShareInterval wilson_interval(double events, double rows, double critical);

/* AUC ± `critical` errors; without any variance, Newcombe's (2006) score interval. */
void set_auc_interval(Evaluation *evaluation, double critical);

double roc_area(const Ranking *ranking);

/* AUC with DeLong's interval, average precision and KS. */
void measure_curves(const Ranking *ranking, double level, Evaluation *evaluation);

/* These are for scores that have probabilities, in this order. The first gives the log loss and its
 * baseline, and the calibration slope and intercept. */
odds_status measure_likelihood(Job *job, const Scores *scores, const Ranking *ranking, double level,
                               Evaluation *evaluation);
odds_status measure_calibration_curve(Job *job, const Ranking *ranking, double level,
                                      Evaluation *evaluation);
odds_status measure_net_benefit(Job *job, const Ranking *ranking, Evaluation *evaluation);

/* The AUC of pairs that share a set, and the baseline of answering each set's share of cases. */
odds_status measure_within_sets(Job *job, const Scores *scores, Groups sets,
                                Evaluation *evaluation);

/* From the interval of the rate of positives. */
void set_observed_expected(Evaluation *evaluation, ShareInterval rate);

/* Multiplies the errors behind the calibration slope's interval, and behind the curve's band. */
void widen_calibration(Evaluation *evaluation, double of_slope, double of_curve);

/* The bins + 1 rising edges of the calibration bins that the spec asks for. */
void calibration_edges(const Ranking *ranking, const MeasureSpec *spec, double *edges);
void quantile_edges(const Ranking *ranking, int64_t bins, double *edges);

/* Only the two lists: `thresholds`, in job->scratch, for one or more rising cuts; and
 * `calibration`, between bins + 1 edges, unless `bins` is 0. */
odds_status measure_at_cuts(Job *job, const Scores *scores, const double *cuts, int64_t count,
                            const double *edges, int64_t bins, double level,
                            Evaluation *evaluation);

/* `near` with the fewest digits that keep it above `low` and at most `high`. */
double roundest(double low, double near, double high);

enum { ROUND_THRESHOLDS = 6 };

/* Up to ROUND_THRESHOLDS rising thresholds, short in decimal, over the range in which the choice
 * matters. Returns how many. */
int round_thresholds(const Ranking *ranking, double *thresholds);

/* Rows that tie across two tenths are shared between them. */
odds_status measure_gains(Job *job, const Ranking *ranking, Evaluation *evaluation);

#endif
