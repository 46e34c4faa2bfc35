/* What an encoding learns from its training rows: means for missing values, knots and cuts. */
#ifndef ODDS_DESIGN_LEARN_H
#define ODDS_DESIGN_LEARN_H

#include "design/design.h"

/* Completes a copy of `plan`, in which a spline or bins without `points` ask for `point_count` of
 * them at quantiles. Ties can leave fewer, and a spline of under three knots becomes a plain
 * number. The `fill` of a plain number without missing values is left NaN for design_build, which
 * reads it anyway. The copy is in job->scratch and shares the plan's text. */
odds_status encoding_learn(Job *job, const Observations *observations, const Encoding *plan,
                           Encoding *encoding);

#endif
