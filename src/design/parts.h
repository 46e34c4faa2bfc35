/* What the files of this folder call in each other. */
#ifndef ODDS_DESIGN_PARTS_H
#define ODDS_DESIGN_PARTS_H

#include "design/tile.h"

/* Sets the design's statistics by term, its `outlyingness`, and those of its `rows`. *overflow
 * becomes a term whose values are not finite, or NONE. */
odds_status design_survey(Job *job, Design *design, int32_t *overflow);

/* Sets the groups of its `rows`, after the survey. */
odds_status design_find_groups(Job *job, const Encoding *encoding, Design *design);

/* The reductions of Rows. */
odds_status design_sum(Job *job, Rows *rows, Sums *sums);
odds_status design_margins(Job *job, Rows *rows, const double *theta, const double *step,
                           Margins *margins);
odds_status design_add_leverages(Job *job, Rows *rows, const double *theta, Block block,
                                 const Matrix *inverse, double *gradient);
odds_status design_cluster_sandwich(Job *job, Rows *rows, const double *theta, Block block,
                                    Matrix *meat, double *clusters);
odds_status design_sample(Job *job, Rows *rows, double count, Rows **sample);

#endif
