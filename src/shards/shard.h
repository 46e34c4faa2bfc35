/* A worker's own rows, read as a request says, and the parts of its answer. */
#ifndef ODDS_SHARDS_SHARD_H
#define ODDS_SHARDS_SHARD_H

#include "backend/backend.h"
#include "shards/answer.h"

typedef struct {
    const ShardRequest *request;
    int64_t first_row;
    Table *table;
    int32_t *columns; /* the table's column for each of the request's, or NONE */
    int32_t target;   /* and for the outcome */

    Labels labels;
    TextList classes;          /* which `outcomes` number: in a census, the shard's own */
    Observations observations; /* of the features, and of the rows that the task takes */
    bool has_rows;             /* of positive weight */
} Shard;

/* reader_close follows, even after a failure. */
odds_status shard_open(Job *job, const odds_data *data, Reader **reader, Shard *shard);

/* count.c: fills the columns that `census` has room for. */
odds_status shard_count(Job *job, const Shard *shard, Census *census);

/* guess.c: adds to a census the coefficients of a rough fit to this shard alone. */
odds_status shard_guess(Job *job, const Shard *shard, Census *census);

/* reduce.c: any task but the census. */
odds_status shard_reduce(Job *job, Shard *shard, Answer *answer);

#endif
