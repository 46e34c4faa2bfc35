/* Quick looks over a block of scores, of which few need more. */
#ifndef ODDS_PREDICT_SWEEP_H
#define ODDS_PREDICT_SWEEP_H

/* The first i from `from` on whose z[i] is NaN or outside [low, high]; else `count`. */
int next_outside(const double *z, int from, int count, double low, double high);

/* How many lie above `high`, or -1 if any lies in [low, high]. */
int count_clearly_above(const double *z, int count, double low, double high);

#endif
