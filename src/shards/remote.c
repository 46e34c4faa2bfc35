/* The reductions of Rows, each as one round. A Hessian is always of every row, in double precision:
 * that costs little beside the trip. */
#include <string.h>

#include "family/classes.h"
#include "shards/driver.h"

/* Up to here, the Hessians of Newton's method cost less than the further rounds of L-BFGS. */
enum { MOST_NEWTON_PARAMETERS = 200 };

typedef struct {
    union { /* first, so that a reduction can find the rest */
        Rows rows;
        ClassRows of_classes;
    };
    Driver *driver;
    const ModelMatrix *matrix;
    const double *class_totals; /* NULL for the binomial family */
    bool of_terms;
} Remote;

ShardRequest remote_request(const Rows *rows, Task task, const double *theta) {
    const Remote *remote = (const Remote *)rows;
    ShardRequest request = remote->driver->reading;
    request.task = task;
    request.held_out = held_out_of(remote->matrix->subset);
    request.encoding = remote->matrix->encoding;
    request.unit = remote->matrix->terms.unit;
    request.shift = remote->matrix->terms.shift;
    request.parameters = rows->parameters;
    request.theta = theta;
    if (!remote->class_totals) return request;
    request.term_means = ((const ClassRows *)remote->matrix->rows)->centre;
    request.class_totals = remote->class_totals;
    request.training_rows = rows->count;
    request.of_terms = remote->of_terms;
    return request;
}

static odds_status ask_for_sums(Job *job, Rows *rows, Sums *sums, ClassMoments moments) {
    Arena mark = job->scratch;
    ShardRequest request = remote_request(rows, TASK_SUM, sums->theta);
    if (sums->hessian) request.block = sums->block;
    if (moments.gram) request.gram = moments.block;
    request.first_moment = moments.first != NULL;
    request.second_moment = moments.second != NULL;
    request.sandwich = sums->sandwich;
    Answer answer;
    TRY(driver_ask(job, ((Remote *)rows)->driver, &request, &answer));

    SumPlaces at = sum_places(&request);
    size_t size = (size_t)rows->parameters * sizeof(double);
    sums->loss = answer.sums[at.loss];
    sums->curvature = answer.sums[at.curvature];
    if (sums->gradient) memcpy(sums->gradient, answer.sums + at.gradient, size);
    if (moments.first) memcpy(moments.first, answer.sums + at.first_moment, size);
    if (moments.second) memcpy(moments.second, answer.sums + at.second_moment, size);
    if (sums->hessian) triangle_unpack(answer.sums + at.hessian, sums->hessian);
    if (moments.gram) triangle_unpack(answer.sums + at.gram, moments.gram);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

static odds_status remote_sum(Job *job, Rows *rows, Sums *sums) {
    return ask_for_sums(job, rows, sums,
                        (ClassMoments){.first = sums->first_moment, .second = sums->second_moment});
}

static odds_status remote_sum_classes(Job *job, ClassRows *own, Sums *sums,
                                      const ClassMoments *moments) {
    return ask_for_sums(job, &own->rows, sums, moments ? *moments : (ClassMoments){0});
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

/* The family opens a design of no rows, and its passes become rounds. `of_terms` has one score. */
static odds_status connect_classes(Job *job, const Census *census, Remote *of_terms, Rows **rows) {
    const Family *family = of_terms->driver->backend.frame.family;
    double *totals;
    TRY(driver_class_totals(job, of_terms->driver, census, &totals));
    TRY(family->open(job, family, &(Design){.terms = of_terms->matrix->terms}, false, rows));
    of_terms->class_totals = totals;
    Remote *remote = COPY(&job->scratch, Remote, of_terms, 1);
    CHECK_MEMORY(job, &job->scratch);
    of_terms->of_terms = true;
    remote->of_classes = *(const ClassRows *)*rows;
    remote->of_classes.sum_elsewhere = remote_sum_classes;
    remote->of_classes.term_rows = &of_terms->rows;
    classes_rank(&remote->of_classes, totals);
    *rows = &remote->rows;
    remote->rows.remote = true;
    remote->rows.margins = remote_margins;
    if (remote->rows.parameters <= MOST_NEWTON_PARAMETERS) remote->rows.precondition = NULL;
    return ODDS_OK;
}

/* Clusters are refused, and no sample is drawn from remote rows. */
odds_status remote_connect(Job *job, Driver *driver, const Census *census, ModelMatrix *matrix) {
    Remote *remote = NEW(&job->scratch, Remote, 1);
    CHECK_MEMORY(job, &job->scratch);
    *remote =
        (Remote){.rows = binomial_describe(&matrix->terms), .driver = driver, .matrix = matrix};
    Rows *rows = matrix->rows = &remote->rows;
    rows->remote = true;
    rows->sum = remote_sum;
    rows->margins = remote_margins;
    rows->add_leverages = remote_add_leverages;
    if (is_binomial(driver->backend.frame.family)) return ODDS_OK;
    return connect_classes(job, census, remote, &matrix->rows);
}
