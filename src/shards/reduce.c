/* The reductions of one shard, in the levels and units that were agreed. */
#include <string.h>

#include "family/classes.h"
#include "shards/class_histogram.h"
#include "shards/histogram.h"
#include "shards/shard.h"

/* A level that only uncounted rows have was never agreed, and becomes a missing value. */
static odds_status recode(Job *job, const Input *input, int64_t rows, Column *column) {
    int32_t *agreed = NEW(&job->scratch, int32_t, column->level_count + 1);
    int32_t *codes = NEW(&job->scratch, int32_t, rows);
    CHECK_MEMORY(job, &job->scratch);
    Dictionary own = {0};
    agreed[0] = NONE;
    for (int32_t k = 0; k < column->level_count; k++) {
        agreed[k + 1] = NONE;
        if (dictionary_add(&own, column->levels[k], strlen(column->levels[k])) >= 0) continue;
        dictionary_free(&own);
        return OUT_OF_MEMORY(job);
    }
    for (int32_t k = 0; k < input->level_count - input->had_missing; k++) {
        int32_t code = dictionary_find(&own, input->levels[k], strlen(input->levels[k]));
        if (code >= 0) agreed[code + 1] = k;
    }
    dictionary_free(&own);
    for (int64_t row = 0; row < rows; row++) codes[row] = agreed[column->codes[row] + 1];
    column->codes = codes;
    return ODDS_OK;
}

static odds_status open_design(Job *job, Shard *shard, Design *design) {
    const ShardRequest *request = shard->request;
    const Encoding *encoding = &request->encoding;
    for (int32_t i = 0; i < encoding->input_count; i++)
        if (encoding->inputs[i].text)
            TRY(recode(job, &encoding->inputs[i], shard->table->rows,
                       &shard->table->columns[shard->observations.columns[i]]));
    TRY(design_lay_out(job, &shard->observations, encoding, design));
    design->terms.rows = design->length;
    design->terms.unit = COPY(&job->scratch, double, request->unit, encoding->terms);
    CHECK_MEMORY(job, &job->scratch);
    for (int j = 0; j < design->dense_count; j++) {
        design->dense[j].shift = request->shift[design->term_at[j]];
        design->by_row &= design->dense[j].shift == 0;
    }
    return ODDS_OK;
}

/* Several classes are centred and ranked as in all the rows, of which these may lack some. */
static odds_status open_rows(Job *job, const ShardRequest *request, Design *design, Rows **rows) {
    Family family = family_of(request->family, (int)request->classes.count, 0);
    if (is_binomial(&family)) return BINOMIAL.open(job, &BINOMIAL, design, false, rows);
    memcpy(design->terms.scaled.mean, request->term_means,
           (size_t)design->terms.count * sizeof(double));
    if (request->task == TASK_SCORES) design->terms.rows = request->training_rows;
    TRY(family.open(job, &family, design, false, rows));
    classes_rank((ClassRows *)*rows, request->class_totals);
    return request->of_terms ? classes_term_rows(job, *rows, rows) : ODDS_OK;
}

static odds_status take_sums(Job *job, const ShardRequest *request, Rows *rows, double *out) {
    SumPlaces at = sum_places(request);
    Matrix hessian = matrix_new(&job->scratch, request->block.count);
    Matrix gram = matrix_new(&job->scratch, request->gram.count);
    CHECK_MEMORY(job, &job->scratch);
    Sums sums = {.theta = request->theta,
                 .gradient = out + at.gradient,
                 .first_moment = request->first_moment ? out + at.first_moment : NULL,
                 .second_moment = request->second_moment ? out + at.second_moment : NULL,
                 .hessian = request->block.count ? &hessian : NULL,
                 .block = request->block,
                 .sandwich = request->sandwich};
    ClassMoments moments = {sums.first_moment, sums.second_moment, gram.size ? &gram : NULL,
                            request->gram};
    if (request->classes.count && !request->of_terms &&
        (request->first_moment || request->second_moment))
        TRY(classes_sum_moments(job, (ClassRows *)rows, &sums, &moments));
    else TRY(rows->sum(job, rows, &sums));
    out[at.loss] = sums.loss;
    out[at.curvature] = sums.curvature;
    triangle_pack(&hessian, out + at.hessian);
    triangle_pack(&gram, out + at.gram);
    return ODDS_OK;
}

static odds_status take_margins(Job *job, const ShardRequest *request, Rows *rows, double *maxima) {
    Margins margins;
    TRY(rows->margins(job, rows, request->theta, request->step, &margins));
    maxima[NEGATED_LOWEST] = -margins.lowest;
    maxima[MOST_RAISED] = margins.most_raised;
    maxima[NEGATED_LEAST_RAISED] = -margins.least_raised;
    return ODDS_OK;
}

static odds_status take_leverages(Job *job, const ShardRequest *request, Rows *rows, double *out) {
    Matrix inverse = matrix_new(&job->scratch, request->block.count);
    CHECK_MEMORY(job, &job->scratch);
    triangle_unpack(request->inverse, &inverse);
    return rows->add_leverages(job, rows, request->theta, request->block, &inverse,
                               out + sum_places(request).gradient);
}

static odds_status take_scores(Job *job, const Shard *shard, Design *design, Answer *answer) {
    double *z = NEW(&job->scratch, double, design->length);
    CHECK_MEMORY(job, &job->scratch);
    TRY(design_scores(job, design, shard->request->theta, z));
    for (int64_t row = 0; row < design->length; row++)
        if (!isfinite(z[row]) && weight_at(design->weights, row) > 0)
            return refuse_overflow(job, shard->table, row);
    Scores scores = {design->length, z, true, design->outcomes, design->weights};
    histogram_add(shard->request, &scores, answer);
    return ODDS_OK;
}

typedef struct {
    const Shard *shard;
    Answer *answer;
    int64_t overflowed; /* the first such row, or NONE */
} ClassVisit;

static void add_class_row(void *context, int64_t row, const double *probabilities) {
    ClassVisit *visit = context;
    const Observations *rows = &visit->shard->observations;
    for (int64_t k = 0; k < visit->shard->request->classes.count; k++)
        if (isnan(probabilities[k]) && visit->overflowed == NONE) visit->overflowed = row;
    if (visit->overflowed != NONE) return;
    class_histogram_add(visit->shard->request, (int)rows->outcomes[row],
                        weight_at(rows->weights, row), probabilities, visit->answer);
}

static odds_status take_class_scores(Job *job, const Shard *shard, Rows *rows, Answer *answer) {
    int32_t *taken = NEW(&job->scratch, int32_t, shard->table->rows);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t row = 0; row < shard->table->rows; row++)
        taken[row] = weight_at(shard->observations.weights, row) > 0;
    ClassVisit visit = {shard, answer, NONE};
    TRY(classes_visit(job, rows, shard->request->theta, taken, 1,
                      (RowVisitor){add_class_row, &visit}));
    return visit.overflowed == NONE ? ODDS_OK
                                    : refuse_overflow(job, shard->table, visit.overflowed);
}

odds_status shard_reduce(Job *job, Shard *shard, Answer *answer) {
    const ShardRequest *request = shard->request;
    if (!shard->has_rows) return ODDS_OK;
    Design design;
    TRY(open_design(job, shard, &design));
    Rows *rows;
    TRY(open_rows(job, request, &design, &rows));
    switch (request->task) {
    case TASK_SUM: return take_sums(job, request, rows, answer->sums);
    case TASK_MARGINS: return take_margins(job, request, rows, answer->maxima);
    case TASK_LEVERAGES: return take_leverages(job, request, rows, answer->sums);
    default:
        return request->classes.count ? take_class_scores(job, shard, rows, answer)
                                      : take_scores(job, shard, &design, answer);
    }
}
