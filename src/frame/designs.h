/* Study designs: a survey's weights, units and strata, and matched sets. */
#ifndef ODDS_FRAME_DESIGNS_H
#define ODDS_FRAME_DESIGNS_H

#include "base/groups.h"
#include "frame/frame.h"
#include "table/categories.h"

/* Scales sampling weights to average 1 over the rows that count, and counts those. */
void outcome_scale_weights(Outcome *outcome, int64_t length);

/* Columns that were read as text, or NONE. */
typedef struct {
    int32_t cluster, strata;
} SurveyColumns;

/* A unit is a row, or a cluster within its stratum. Rows that do not count still make units, as in
 * the analysis of a subpopulation. It is all in job->scratch. */
odds_status survey_units(Job *job, const Table *table, SurveyColumns columns, const double *weights,
                         Groups *units);

/* Gives the frame its units, and has its folds keep clusters whole. */
odds_status frame_settle_survey(Job *job, ModelFrame *frame);

/* Leaves out the sets of one class, with a notice. */
odds_status outcome_keep_mixed_sets(Job *job, const Table *table, int32_t column, Outcome *outcome);

/* Leaves out the columns that vary within no set, with a notice. One that interacts stays, but has
 * no terms of its own. */
odds_status frame_screen_sets(Job *job, ModelFrame *frame);

#endif
