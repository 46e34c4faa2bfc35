/* A fit to rows that lie in shards, on other machines: the driver's part, and the workers'. */
#ifndef ODDS_SHARDS_SHARDS_H
#define ODDS_SHARDS_SHARDS_H

#include "train/fit.h"

/* As fit_run, but the table has no rows, and `unseen` holds the cells of a histogram. */
odds_status shards_fit(Job *job, const odds_data *columns, odds_round_fn run_round, void *context,
                       Fit *fit);

odds_status shards_answer(Job *job, Span message, const odds_data *data, int64_t first_row,
                          const odds_output *output);

odds_status shards_merge(Job *job, Span answers, const odds_output *output);

#endif
