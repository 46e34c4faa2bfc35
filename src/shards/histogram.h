/* Scores of unseen rows in cells that merge, from which an evaluation is read.
 *
 * A cell's width is at most 1/512 of its distance from the request's `centre`, so weak scores are
 * told apart as finely as strong ones. No cell spans the threshold or the edge of a calibration
 * bin, so what is counted by those is exact. */
#ifndef ODDS_SHARDS_HISTOGRAM_H
#define ODDS_SHARDS_HISTOGRAM_H

#include "measure/measure.h"
#include "shards/answer.h"

/* The cells either side of a centre, when 2^`fineness` of them make each doubling of the distance.
 */
int64_t histogram_width(int fineness);

/* The one of those that holds a score this far above the centre. It rises with the score. */
int64_t histogram_place(double above, int fineness);

odds_status histogram_refuse_empty(Job *job);

void histogram_size(const ShardRequest *request, int64_t *sum_count, int64_t *maximum_count);

/* Adds logits, which must be finite, to an answer. */
void histogram_add(const ShardRequest *request, const Scores *scores, Answer *answer);

/* Each cell's rows at their mean score, in job->scratch. */
odds_status histogram_cells(Job *job, const ShardRequest *request, const Answer *answer,
                            Scores *cells);

/* Measures those, with the exact losses. */
odds_status histogram_measure(Job *job, const MeasureSpec *spec, const ShardRequest *request,
                              const Answer *answer, Scores *cells, Evaluation *evaluation);

#endif
