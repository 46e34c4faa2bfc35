/* What the files of this folder call in each other. */
#ifndef ODDS_DESIGN_PARTS_H
#define ODDS_DESIGN_PARTS_H

#include "design/tile.h"

/* Sets the design's statistics and `outlyingness`. *overflow
 * becomes a term whose values are not finite, or NONE. */
odds_status design_survey(Job *job, Design *design, int32_t *overflow);

/* Sets its groups of terms, after the survey. */
odds_status design_find_groups(Job *job, const Encoding *encoding, Design *design);

#endif
