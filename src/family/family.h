/* All that depends on the kind of outcome: a row's scores, the layout of the parameters, the loss
 * with its derivatives, and the probabilities. */
#ifndef ODDS_FAMILY_FAMILY_H
#define ODDS_FAMILY_FAMILY_H

#include "base/job.h"

typedef struct Design Design;
typedef struct Rows Rows;
typedef struct TermStatistics TermStatistics;

/* A weighted sum of losses. */
typedef struct {
    double sum, weight;
} Loss;

typedef struct {
    int scores; /* a row has so many linear predictors, side by side in any array z */

    /* The layout: how many parameters there are, and which term each one multiplies. */
    int32_t (*parameters)(int32_t terms);
    int32_t (*term_of)(int32_t terms, int32_t parameter);
    void (*to_user)(const TermStatistics *terms, const double *theta, double *coefficients);
    void (*from_user)(const TermStatistics *terms, const double *coefficients, double *theta);

    /* Rows without their reductions, for a backend that makes those elsewhere. */
    Rows (*describe)(const TermStatistics *terms);

    /* The reductions over a design, in job->scratch. `balanced` weighs every class the same. */
    odds_status (*open)(Job *job, const Design *design, bool balanced, Rows **rows);

    /* Of rows that `open` made: z for every one, those of weight 0 too; and a row's loss, with the
     * class weights. */
    odds_status (*score)(Job *job, const Rows *rows, const double *theta, double *z);
    void (*add_loss)(const Rows *rows, const double *z, double outcome, double weight, Loss *loss);

    double (*probability)(const double *z, int of_class);
} Family;

/* Two classes. The one score is the log odds of the positive, and an outcome is its share. */
enum { NEGATIVE, POSITIVE };
extern const Family BINOMIAL;

/* The cross-entropy of rows that share a score. Measures of one class against the rest use it too.
 */
double binomial_loss(double z, double positives, double negatives);

#endif
