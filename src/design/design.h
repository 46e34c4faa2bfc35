/* A table under an encoding, as the rows that a solver sums over.
 *
 * Nothing is copied to scale it: term j is (x - shift[j]) / unit[j] by a change of variables on the
 * coefficients. Storage has numbers of its own, called places: the dense columns, the intercept,
 * the codes of each coded column, and the sparse columns. */
#ifndef ODDS_DESIGN_DESIGN_H
#define ODDS_DESIGN_DESIGN_H

#include "base/rows.h"
#include "effect/effect.h"
#include "table/table.h"

/* The rows to learn from. One of weight 0 takes no part, but can be scored. */
typedef struct {
    const Table *table;
    const int32_t *columns; /* the table's column for each input */
    const double *outcomes; /* of the positive class */
    const double *weights;  /* NULL for all 1 */
    const int32_t *clusters;
    int32_t cluster_count;
    bool has_intercept;
} Observations;

typedef struct {
    const void *values;
    int64_t stride;
    bool single, has_missing;
    double fill, shift;
} DenseColumn;

/* Row i has one entry, at place + codes[i]. A code may be -1. */
typedef struct {
    const int32_t *codes;
    const double *values; /* NULL for all 1 */
    int32_t stored;
} CodedColumn;

typedef struct {
    Rows rows; /* first, so that a reduction can find the rest */
    Observations observations;
    int64_t length;

    /* As the loss counts them, which class weights change. */
    const double *outcomes, *weights, *offsets;
    double negative_factor, positive_factor;

    DenseColumn *dense;
    int dense_count;
    bool by_row; /* the dense columns are those of one row-major matrix, with nothing to mend */
    CodedColumn *coded;
    int coded_count;
    SparseRows sparse; /* `values` is NULL where all are 1 */
    int32_t first_sparse, stored_count;
    int32_t *term_at; /* by stored column; NONE for one that no term uses */

    /* By term, in the user's units and without class weights. */
    double *unit, *shift, *mean, *deviation;
    double *positives; /* Σ sᵢ·yᵢ·xᵢⱼ, for terms that are not dense */
    bool *indicator;
    double weight, positive_weight;

    float *outlyingness; /* by row: its mean squared standardised term; NULL for few rows */
} Design;

/* Reads every row once, and sets each `fill` that encoding_learn left to it. It all lives in
 * job->scratch. */
odds_status design_build(Job *job, const Observations *observations, Encoding *encoding,
                         Design *design);

/* Its first half, which reads no row of a plain column: the statistics and units are left unset. */
odds_status design_lay_out(Job *job, const Observations *observations, const Encoding *encoding,
                           Design *design);

/* Gives both classes the same total weight in the loss. */
odds_status design_balance(Job *job, Design *design);

/* z for every row. */
odds_status design_scores(Job *job, Design *design, const double *theta, double *z);

/* Between θ and coefficients in the user's units. */
void design_to_user(const Design *design, const double *theta, double *coefficients);
void design_from_user(const Design *design, const double *coefficients, double *theta);

static inline double weight_at(const double *weights, int64_t row) {
    return weights ? weights[row] : 1;
}

/* An input's cell in a row of the table. */
Value observed_value(const Observations *observations, const Encoding *encoding, int32_t input,
                     int64_t row);

#endif
