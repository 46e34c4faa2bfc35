/* The logistic, normal, t, chi-squared and F distributions. */
#ifndef ODDS_BASE_DISTRIBUTION_H
#define ODDS_BASE_DISTRIBUTION_H

#include <math.h>

/* The sigmoid, and the one definition of a probability: every threshold is compared with this. */
static inline double logistic(double z) {
    if (z >= 0) return 1 / (1 + exp(-z));
    double odds = exp(z);
    return odds / (1 + odds);
}

static inline double logit(double p) {
    return log(p) - log1p(-p);
}

/* P(|Z| >= |z|) for a standard normal Z. */
double normal_two_tails(double z);

/* The z with P(|Z| <= z) = level: 1.96 for 0.95. */
double normal_critical(double level);

/* The same for Student's t, whose degrees of freedom are taken down to a whole number from 1. */
double student_critical(double level, double degrees);

/* P(|T| >= |t|), likewise. */
double student_two_tails(double t, double degrees);

/* P(X >= x) for X chi-squared. */
double chi_squared_tail(double x, double degrees);

/* The same where the variance is itself estimated, on so many degrees of freedom: the tail of F at
 * chi_squared / degrees. */
double fisher_tail(double chi_squared, double degrees, double of_error);

#endif
