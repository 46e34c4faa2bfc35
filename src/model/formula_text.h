/* A function of one column as typed: log(age), (age-60)/5, max(sbp,110)^2. */
#ifndef ODDS_MODEL_FORMULA_TEXT_H
#define ODDS_MODEL_FORMULA_TEXT_H

#include "base/text.h"
#include "effect/transform.h"

/* Returns the column's name, still escaped. Text that is no such function, as IL-6 is not, is all
 * name and gets no operations. A count over MOST_OPERATIONS means that there are too many. */
Span formula_text_parse(Span text, Transform *transform);

#endif
