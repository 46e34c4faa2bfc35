/* The key "shown" of a result: what the text and the page both decide about how to put it to a
 * reader. The JSON leaves it out. Callers check the arenas. */
#ifndef ODDS_RESULT_SHOWN_H
#define ODDS_RESULT_SHOWN_H

#include <math.h>

#include "base/tree.h"
#include "measure/measure.h"
#include "model/model.h"

/* Adds "notices": `code`, `message` and `warning`, the gravest first and alike ones as one. */
void shown_notices(Job *job, Tree *shown);

/* `threshold` in as few digits as call the same rows positive; with no scores, as it is. */
double shown_threshold(const Scores *scores, double threshold);

/* The counts of one threshold applied to every row. */
ThresholdRow counts_at_threshold(const Scores *scores, double threshold);

/* A model, and by input the deviation of all that it adds to the training rows' scores, its
 * products too. Where `strengths` is NULL or holds NaN, the model's own figures stand in: they are
 * exact except for a spline or a column that interacts. */
typedef struct {
    const odds_model *model;
    const double *strengths;
} RankedModel;

/* What the column, the product or the surface whose first effect this is, is ranked by. */
double ranking_strength(RankedModel ranked, int32_t first);

/* Adds "terms": at most `most`, by column with the strongest column first, each with its odds ratio
 * for a step that is of a like size in any units. Every column gets one before any gets two, and
 * a product follows the weaker of its columns. A spline, shape or surface is one entry if `curves`,
 * and else none. Also adds the counts of what is left out. */
void shown_strongest(Arena *scratch, RankedModel ranked, int32_t most, bool curves, Tree *node);

/* A multinomial model as the log odds of class k against the reference class, in `terms`. Its model
 * is NULL if the arena fails. */
RankedModel class_against_reference(Arena *scratch, RankedModel ranked, int k);

/* For the first few classes but the reference: `class`, and what shown_strongest adds. */
void shown_by_class(Arena *scratch, RankedModel ranked, Tree *list);

/* Of three or more classes. Adds the rows that are `right`, the share `within_one` class of it, the
 * `commonest` class, the commonest `confusions`, and the indices of the `weakest` classes. */
void shown_mistakes(Arena *scratch, const Evaluation *evaluation, Tree *shown);

#endif
