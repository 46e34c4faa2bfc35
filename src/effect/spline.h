/* The basis of a restricted cubic spline, for use outside a model. */
#ifndef ODDS_EFFECT_SPLINE_H
#define ODDS_EFFECT_SPLINE_H

/* Fills one fewer `terms` than there are knots: x itself, and then the cubic ones. */
void spline_terms(const double *knots, int count, double x, double *terms);

#endif
