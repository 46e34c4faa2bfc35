/* Rows with losses that the library does not have, summed in the plainest way. */
#ifndef ODDS_TESTS_PLAIN_ROWS_H
#define ODDS_TESTS_PLAIN_ROWS_H

#include "check.h"
#include "solve/solve.h"

enum { ROWS = 60, TERMS = 4, MOST_SCORES = 2, MOST = TERMS * MOST_SCORES };

/* One score gives least squares; two give softmax over three classes, the first at 0. */
typedef struct {
    Rows rows;
    int scores;
    double x[ROWS][TERMS], y[ROWS];
    double mean[MOST], variance[MOST], extent[MOST];
    bool dense[MOST];
} PlainRows;

typedef struct {
    double loss, slope[MOST_SCORES], curvature[MOST_SCORES][MOST_SCORES];
} RowLoss;

static inline RowLoss row_loss(const PlainRows *own, int i, const double *theta) {
    double z[MOST_SCORES] = {0};
    for (int j = 0; j < own->rows.parameters; j++) z[j / TERMS] += theta[j] * own->x[i][j % TERMS];
    double miss = z[0] - own->y[i], total = 1 + exp(z[0]) + exp(z[1]);
    if (own->scores == 1) return (RowLoss){miss * miss / 2, {miss}, {{1}}};
    RowLoss row = {.loss = log(total) - (own->y[i] > 0 ? z[(int)own->y[i] - 1] : 0)};
    for (int k = 0; k < 2; k++) {
        row.slope[k] = exp(z[k]) / total - (own->y[i] == k + 1);
        for (int l = 0; l < 2; l++)
            row.curvature[k][l] = exp(z[k]) / total * ((k == l) - exp(z[l]) / total);
    }
    return row;
}

/* How score k moves with variable `a` of a block. Centring is against the first intercept. */
static inline double moves(const PlainRows *own, int i, Block block, int a, int k) {
    int32_t j = block.terms[a];
    return (j / TERMS == k ? own->x[i][j % TERMS] : 0) - (k ? 0 : block.centre[j]);
}

static inline odds_status plain_sum(Job *job, Rows *rows, Sums *sums) {
    (void)job;
    const PlainRows *own = (const PlainRows *)rows;
    int size = sums->hessian ? sums->block.count : 0;
    sums->loss = sums->curvature = 0;
    for (int j = 0; sums->gradient && j < rows->parameters; j++) sums->gradient[j] = 0;
    for (int a = 0; a < size; a++) memset(matrix_row(sums->hessian, a), 0, sizeof(double[MOST]));
    for (int i = 0; i < ROWS; i++) {
        RowLoss row = row_loss(own, i, sums->theta);
        sums->loss += row.loss;
        sums->curvature += row.curvature[0][0];
        for (int j = 0; sums->gradient && j < rows->parameters; j++)
            sums->gradient[j] += row.slope[j / TERMS] * own->x[i][j % TERMS];
        for (int cell = 0; cell < size * size * own->scores * own->scores; cell++) {
            int a = cell % size, b = cell / size % size, pair = cell / size / size;
            int k = pair % own->scores, l = pair / own->scores;
            matrix_row(sums->hessian, a)[b] +=
                (sums->sandwich ? row.slope[k] * row.slope[l] : row.curvature[k][l]) *
                moves(own, i, sums->block, a, k) * moves(own, i, sums->block, b, l);
        }
    }
    return ODDS_OK;
}

/* These rows are never separated. */
static inline odds_status plain_margins(Job *job, Rows *rows, const double *theta,
                                        const double *step, Margins *margins) {
    (void)job, (void)rows, (void)theta, (void)step;
    *margins = (Margins){-1, 0, 0};
    return ODDS_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): Rows gives the type
static inline double plain_null(const Rows *rows, double *theta) {
    (void)theta;
    double loss = 0, zeros[MOST] = {0};
    for (int i = 0; i < ROWS; i++) loss += row_loss((const PlainRows *)rows, i, zeros).loss;
    return loss;
}

/* Correlated terms that are far from centred, of which the last says nothing. */
static inline void plain_rows_draw(PlainRows *own, int scores, uint64_t seed) {
    Random random = {seed, 0};
    *own = (PlainRows){.scores = scores};
    for (int i = 0; i < ROWS; i++) {
        double *x = own->x[i];
        x[0] = 1;
        for (int j = 1; j < TERMS; j++) x[j] = x[j - 1] / 2 + 3 * random_uniform(&random);
        own->y[i] = x[1] - x[2] / 2 + 3 * random_uniform(&random);
        if (scores > 1) own->y[i] = (own->y[i] > 1.5) + (own->y[i] > 2.7);
    }
    for (int j = 0; j < TERMS * scores; j++) {
        own->dense[j] = j > 0 && j < TERMS;
        own->mean[j] = j == 0 ? 1 : own->dense[j] ? 3 : 0;
        own->variance[j] = j > 0;
        own->extent[j] = 10;
    }
    own->rows =
        (Rows){TERMS * scores,
               ROWS,
               ROWS,
               .x = {own->mean, own->variance, own->extent, own->dense, .dense_count = TERMS},
               .fit_null = plain_null,
               .sum = plain_sum,
               .margins = plain_margins};
}

#endif
