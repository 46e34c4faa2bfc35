/* Numbers as a page shows them, free of the locale. NaN is "undefined", and none has a space. */
#ifndef ODDS_REPORT_FIGURES_H
#define ODDS_REPORT_FIGURES_H

#include "base/number.h"
#include "report/view.h"

/* To so many significant digits, though a whole part keeps all of its own: 0.0123, 12,345, 1e-9. */
NumberText figure(double value, int digits);

/* The same, with more digits for a value just under 1, so that it does not become 1. */
NumberText figure_probability(double value, int digits);

NumberText figure_fixed(double value, int decimals);
NumberText figure_count(double value);

/* Neither shows a share as 0 or 1 unless it is. */
NumberText figure_share(double share);
NumberText figure_percent(double share);

/* With a percent sign after it. */
NumberText in_percent(NumberText number);

/* The ratio with this log, with digits enough to tell it from 1. */
NumberText figure_ratio(double log_ratio);

void view_figure(View *parent, const char *name, NumberText text);

/* Adds a count only if it is above 0, so that a template can depend on it. */
void view_count_if_any(View *parent, const char *name, double count);

#endif
