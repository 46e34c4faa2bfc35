/* The driver's side of a fit: a model frame of a table without rows, and rounds in which to ask for
 * them.
 */
#ifndef ODDS_SHARDS_DRIVER_H
#define ODDS_SHARDS_DRIVER_H

#include "shards/answer.h"
#include "train/estimate.h"

typedef struct {
    odds_round_fn run_round;
    void *context;
    int64_t rounds;
    int64_t rows; /* that the first round found, which every other must find too */

    ModelFrame frame;
    ShardRequest reading; /* what every request starts as; its columns are the table's */
    Census census;        /* of all the rows that count */
} Driver;

/* round.c: one round, whose merged answer is in job->scratch. */
odds_status driver_ask(Job *job, Driver *driver, ShardRequest *request, Answer *answer);

/* refusals.c: refuses by name each option that shards cannot serve. */
odds_status refuse_unshared_options(Job *job);

/* agree.c: takes the census, and opens the model frame on it. reader_close follows, even after a
 * failure.
 */
odds_status driver_open(Job *job, const odds_data *columns, Reader **reader, Driver *driver);

/* An estimate whose reductions are rounds. It must not move. */
typedef struct {
    Estimate estimate;
    Driver *driver;
    HeldOut held_out;
    Rows rows;
} Remote;

/* remote.c: gives a design that is laid out the reductions of its Remote. */
void remote_connect(Remote *remote);

/* remote.c: a request for some task at θ. */
ShardRequest remote_request(const Remote *remote, Task task, const double *theta);

/* terms.c: as estimate_prepare, for the rows that are not set aside, of which `census` tells. */
odds_status remote_prepare(Job *job, Driver *driver, HeldOut held_out, const Census *census,
                           Remote *remote);

/* terms.c: the average of the shards' own fits, if any made one. */
odds_status remote_guess(Job *job, const Remote *remote, Start *start);

#endif
