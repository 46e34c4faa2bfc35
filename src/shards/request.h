/* What the driver asks of every shard in one round. A request says all that a worker needs, so a
 * worker keeps nothing between rounds, and any worker can redo another's shard. */
#ifndef ODDS_SHARDS_REQUEST_H
#define ODDS_SHARDS_REQUEST_H

#include "design/design.h"
#include "model/model.h"
#include "shards/message.h"

typedef enum { TASK_CENSUS, TASK_SUM, TASK_MARGINS, TASK_LEVERAGES, TASK_SCORES } Task;

typedef enum { USE_NONE, USE_FEATURE, USE_TARGET, USE_WEIGHTS, USE_FOLDS } Use;

typedef struct {
    const char *name;
    Use use;
    Want want;
    bool has_missing; /* in some shard; known after the census */
} ShardColumn;

/* The rows that are set aside: those of one level of the column of folds, or else those whose own
 * uniform draw falls in [low, high). Zeroed, it sets none aside. */
typedef struct {
    const char *level;
    double low, high;
} HeldOut;

typedef struct {
    Task task;

    int32_t column_count;
    ShardColumn *columns;
    const char *positive;
    TextList classes;  /* of the other families, once they are settled */
    Grouping grouping; /* of the option "versus", once the labels are known */
    TextList na;
    FamilyChoice family;
    bool lists_labels; /* there may be more than two, and the census counts each */
    bool drops_incomplete;
    int64_t seed;
    HeldOut held_out; /* TASK_SCORES takes these rows, and any other task the rest */

    /* TASK_CENSUS. */
    bool screens;
    double guess_ridge; /* of a shard's own fit, which becomes the start; 0 for no such fit */

    /* Any other task. Input i is the i-th column that is a feature. */
    Encoding encoding;
    int32_t parameters;
    const double *unit, *shift, *theta;

    /* What rows of several classes need to know of all those that are trained on. */
    const double *term_means, *class_totals;
    int64_t training_rows;
    bool of_terms; /* the task is on their classes_term_rows */

    const double *step; /* TASK_MARGINS */

    /* TASK_SUM takes the Hessian of a block that has terms, and the Gram matrix of ClassMoments. */
    Block block, gram;
    bool first_moment, second_moment, sandwich;
    const double *inverse; /* TASK_LEVERAGES: a packed triangle */

    /* TASK_SCORES: see histogram.h and class_histogram.h. */
    double centre, threshold;
    const double *class_centres;
    int64_t bins;
} ShardRequest;

extern const MessageKind REQUEST;

/* The lower triangle of a matrix, row by row. */
static inline int64_t packed_size(int size) {
    return (int64_t)size * (size + 1) / 2;
}

void triangle_pack(const Matrix *matrix, double *packed);
void triangle_unpack(const double *packed, const Matrix *matrix);

#endif
