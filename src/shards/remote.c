/* The reductions of Rows, each as one round. A Hessian is always of every row, in double precision:
 * that costs little beside the trip. */
#include <string.h>

#include "shards/driver.h"

typedef struct {
    Rows rows; /* first, so that a reduction can find the rest */
    Driver *driver;
    const ModelMatrix *matrix;
} Remote;

ShardRequest remote_request(const Rows *rows, Task task, const double *theta) {
    const Remote *remote = (const Remote *)rows;
    ShardRequest request = remote->driver->reading;
    request.task = task;
    request.held_out = held_out_of(remote->matrix->subset);
    request.encoding = remote->matrix->encoding;
    request.unit = remote->matrix->terms.unit;
    request.shift = remote->matrix->terms.shift;
    request.theta = theta;
    return request;
}

static odds_status remote_sum(Job *job, Rows *rows, Sums *sums) {
    Arena mark = job->scratch;
    ShardRequest request = remote_request(rows, TASK_SUM, sums->theta);
    if (sums->hessian) request.block = sums->block;
    request.moments = sums->first_moment != NULL;
    request.sandwich = sums->sandwich;
    Answer answer;
    TRY(driver_ask(job, ((Remote *)rows)->driver, &request, &answer));

    SumPlaces at = sum_places(&request);
    size_t size = (size_t)rows->parameters * sizeof(double);
    sums->loss = answer.sums[at.loss];
    sums->curvature = answer.sums[at.curvature];
    if (sums->gradient) memcpy(sums->gradient, answer.sums + at.gradient, size);
    if (sums->first_moment) {
        memcpy(sums->first_moment, answer.sums + at.first_moment, size);
        memcpy(sums->second_moment, answer.sums + at.second_moment, size);
    }
    if (sums->hessian) triangle_unpack(answer.sums + at.hessian, sums->hessian);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

static odds_status remote_margins(Job *job, Rows *rows, const double *theta, const double *step,
                                  Margins *margins) {
    Arena mark = job->scratch;
    ShardRequest request = remote_request(rows, TASK_MARGINS, theta);
    request.step = step;
    Answer answer;
    TRY(driver_ask(job, ((Remote *)rows)->driver, &request, &answer));
    *margins = (Margins){-answer.maxima[NEGATED_LOWEST], answer.maxima[MOST_RAISED],
                         -answer.maxima[NEGATED_LEAST_RAISED]};
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

static odds_status remote_add_leverages(Job *job, Rows *rows, const double *theta, Block block,
                                        const Matrix *inverse, double *gradient) {
    Arena mark = job->scratch;
    double *packed = NEW(&job->scratch, double, packed_size(block.count));
    CHECK_MEMORY(job, &job->scratch);
    triangle_pack(inverse, packed);
    ShardRequest request = remote_request(rows, TASK_LEVERAGES, theta);
    request.block = block;
    request.inverse = packed;
    Answer answer;
    TRY(driver_ask(job, ((Remote *)rows)->driver, &request, &answer));
    const double *added = answer.sums + sum_places(&request).gradient;
    for (int32_t j = 0; j < rows->parameters; j++) gradient[j] += added[j];
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* Clusters are refused, and no sample is drawn from remote rows. */
odds_status remote_connect(Job *job, Driver *driver, ModelMatrix *matrix) {
    Remote *remote = NEW(&job->scratch, Remote, 1);
    CHECK_MEMORY(job, &job->scratch);
    *remote = (Remote){binomial_describe(&matrix->terms), driver, matrix};
    Rows *rows = matrix->rows = &remote->rows;
    rows->remote = true;
    rows->sum = remote_sum;
    rows->margins = remote_margins;
    rows->add_leverages = remote_add_leverages;
    return ODDS_OK;
}
