/* The rows that sway a fit (Pregibon 1981), and the columns that the others nearly determine. */
#include <math.h>
#include <string.h>

#include "base/distribution.h"
#include "base/sink.h"
#include "base/weights.h"
#include "design/design.h"
#include "linalg/cholesky.h"
#include "train/stages.h"

enum { MOST_INFLUENTIAL = 5 };

/* Of the rows and columns from `first` on; NaN if they are singular. */
static odds_status factor_part(Job *job, const Matrix *whole, int first, int size, Matrix *part,
                               double *log_determinant) {
    *part = matrix_new(&job->scratch, size);
    double *pivots = NEW(&job->scratch, double, size);
    CHECK_MEMORY(job, &job->scratch);
    for (int j = 0; j < size; j++)
        memcpy(matrix_row(part, j), matrix_row(whole, first + j) + first,
               ((size_t)j + 1) * sizeof(double));
    TRY(cholesky_factor(job, part, 1e-13, pivots));
    *log_determinant = cholesky_log_determinant(part);
    for (int j = 0; j < size; j++) *log_determinant += pivots[j] > 0 ? 0 : (double)NAN;
    return ODDS_OK;
}

/* Fox and Monette (1992): the determinant of a column's block of the slopes' covariance, times that
 * of its block of the inverse. */
odds_status find_inflation(Job *job, const Estimate *estimate, const Covariance *covariance,
                           Fit *fit) {
    const Encoding *encoding = estimate->encoding;
    const int32_t *terms = covariance->block.terms;
    int skipped = !estimate->held[0], size = covariance->block.count - skipped;
    Matrix factor, part, inverse = matrix_new(&job->scratch, size);
    double whole, own, inverted;
    TRY(factor_part(job, &covariance->matrix, skipped, size, &factor, &whole));
    if (isnan(whole) || !size) return ODDS_OK;
    TRY(cholesky_invert(job, &factor, &inverse));
    for (int first = 0, end = 0; first < size; first = end) {
        const Effect *effect = effect_of_term(encoding, terms[skipped + first]);
        if (effect_type(effect)->product) break;
        for (; end < size; end++) {
            const Effect *next = effect_of_term(encoding, terms[skipped + end]);
            if (next->input != effect->input || effect_type(next)->product) break;
        }
        TRY(factor_part(job, &covariance->matrix, skipped + first, end - first, &part, &own));
        TRY(factor_part(job, &inverse, first, end - first, &part, &inverted));
        for (ColumnUse *use = fit->columns; use && use < fit->columns + fit->column_count; use++)
            if (strcmp(use->column, encoding->inputs[effect->input].name) == 0)
                use->vif = exp(own + inverted);
    }
    return ODDS_OK;
}

typedef struct {
    const Design *design;
    double *z, *leverages, parameters;
} Residuals;

static odds_status find_residuals(Job *job, const Estimate *estimate, Residuals *residuals) {
    const Design *design = binomial_design(estimate->rows);
    *residuals = (Residuals){design, NEW(&job->scratch, double, design->length),
                             NEW(&job->scratch, double, design->length), 0};
    Covariance plain;
    TRY(covariance_make(job, &estimate->problem, &estimate->solution, (Sandwich){0}, &plain));
    TRY(binomial_score(job, estimate->rows, estimate->solution.theta, residuals->z));
    TRY(binomial_leverages(job, estimate->rows, estimate->solution.theta, plain.block,
                           &plain.matrix, residuals->leverages));
    for (int64_t row = 0; row < design->length; row++)
        residuals->parameters += residuals->leverages[row];
    return ODDS_OK;
}

/* A row that alone determines a term has a leverage of 1, and no Cook's distance. */
static RowInfluence influence_of(const Residuals *residuals, int64_t row) {
    const Design *design = residuals->design;
    double z = residuals->z[row], share = design->outcomes[row],
           weight = weight_at(design->weights, row);
    double leverage = residuals->leverages[row],
           error = share * logistic(-z) - (1 - share) * logistic(z);
    double loss = binomial_loss(z, share, 1 - share) -
                  (share > 0 && share < 1 ? binomial_loss(logit(share), share, 1 - share) : 0);
    double pearson = error == 0 ? 0 : weight * error * error / (logistic(z) * logistic(-z));
    return (RowInfluence){(double)table_line(design->observations.table, row), leverage,
                          copysign(sqrt(2 * weight * fmax(loss, 0)), error),
                          leverage < 1 - 1e-10
                              ? pearson * leverage / pow(1 - leverage, 2) / residuals->parameters
                              : (double)NAN};
}

static void keep_if_influential(RowInfluence row, Fit *fit) {
    if (isnan(row.cooks_distance)) return;
    int64_t place = fit->influential_count;
    for (; place > 0 && fit->influential[place - 1].cooks_distance < row.cooks_distance; place--)
        fit->influential[place] = fit->influential[place - 1];
    fit->influential[place] = row;
    fit->influential_count += fit->influential_count < MOST_INFLUENTIAL;
}

static odds_status go_through_rows(Job *job, const Residuals *residuals, Sink *sink, Fit *fit) {
    if (sink) sink_text(sink, "line,leverage,deviance_residual,cooks_distance\n");
    for (int64_t row = 0; row < residuals->design->length; row++) {
        if (row % 4096 == 0) TRY(job_poll(job, false));
        if (!(weight_at(residuals->design->weights, row) > 0)) continue;
        RowInfluence own = influence_of(residuals, row);
        keep_if_influential(own, fit);
        const double cells[] = {own.line, own.leverage, own.deviance_residual, own.cooks_distance};
        for (int k = 0; sink && k < 4; k++) {
            if (!isnan(cells[k])) sink_number(sink, cells[k]);
            sink_text(sink, k < 3 ? "," : "\n");
        }
    }
    return ODDS_OK;
}

odds_status find_influence(Job *job, const Estimate *estimate, Fit *fit) {
    Residuals residuals;
    TRY(find_residuals(job, estimate, &residuals));
    fit->influential = NEW(&job->kept, RowInfluence, MOST_INFLUENTIAL + 1);
    CHECK_MEMORY(job, &job->kept);
    if (!estimate->spec->diagnostics) return go_through_rows(job, &residuals, NULL, fit);
    Sink sink;
    TRY(sink_open(job, &(odds_output){.path = estimate->spec->diagnostics}, &sink));
    return sink_close(job, &sink, go_through_rows(job, &residuals, &sink, fit));
}
