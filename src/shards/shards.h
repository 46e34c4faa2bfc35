/* A fit to rows that lie in shards, on other machines: the driver's part, and the workers'. */
#ifndef ODDS_SHARDS_SHARDS_H
#define ODDS_SHARDS_SHARDS_H

#include "backend/backend.h"

/* Refuses by name each option that shards cannot serve. `columns` needs no rows. */
odds_status backend_shards(Job *job, const Options *options, const odds_data *columns,
                           odds_round_fn run_round, void *context, Backend **backend);

odds_status shards_answer(Job *job, Span message, const odds_data *data, int64_t first_row,
                          const odds_output *output);

odds_status shards_merge(Job *job, Span answers, const odds_output *output);

#endif
