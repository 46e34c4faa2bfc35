/* The smooth calibration curve: a logistic regression of the outcome on a restricted cubic spline
 * of the score's logit (Van Calster and others 2016), with a Wald band. */
#include <stdlib.h>

#include "effect/spline.h"
#include "linalg/cholesky.h"
#include "measure/figures.h"

enum { MOST_CELLS = 512, MOST_TERMS = 4, FEWEST_FOR_FOUR_KNOTS = 100, MOST_STEPS = 25 };
static const double LAST_DECREMENT = 1e-12, TAIL = 0.01;

/* Rows of one class whose scores are equal, or next to each other. */
typedef struct {
    double z, weight;
    bool positive;
    double terms[MOST_TERMS];
} Cell;

typedef struct {
    Cell *cells; /* rising */
    int count;
    double weight;

    double knots[MOST_TERMS];
    int size; /* the knots, and so the terms */
    double theta[MOST_TERMS];
    Matrix hessian; /* factored */
} Smoother;

/* Of a large class, cells take more rows the nearer they are to its middle. */
static void add_cells(Smoother *smoother, const Ranking *ranking, bool positive) {
    const RankedClass *ranked = positive ? &ranking->positives : &ranking->negatives;
    for (int64_t k = 1, first = 0; first < ranked->count; k++) {
        double reach = (1 - cos(M_PI * (double)k / MOST_CELLS)) / 2 * (double)ranked->count;
        int64_t end = ranked->count <= MOST_CELLS ? k
                      : k == MOST_CELLS           ? ranked->count
                                                  : lrint(reach);
        double weight = ranked_weight(ranked, end) - ranked_weight(ranked, first), mean = 0;
        for (int64_t i = first; i < end; i++)
            mean += (ranked->weights ? ranked->weights[i + 1] - ranked->weights[i] : 1) *
                    key_value(ranked->keys[i]);
        mean = end > first && ranked->keys[first] == ranked->keys[end - 1]
                   ? key_value(ranked->keys[first])
                   : mean / weight;
        if (weight > 0)
            smoother->cells[smoother->count++] =
                (Cell){ranking->logits ? mean : logit(mean), weight, .positive = positive};
        smoother->weight += weight;
        first = end;
    }
}

static int by_score(const void *left, const void *right) {
    const Cell *a = left, *b = right;
    if (a->z != b->z) return (a->z > b->z) - (a->z < b->z);
    return a->positive != b->positive ? a->positive - b->positive
                                      : (a->weight > b->weight) - (a->weight < b->weight);
}

static double quantile(const Smoother *smoother, double share) {
    const Cell *cell = smoother->cells;
    for (double passed = cell->weight;
         passed < share * smoother->weight && cell + 1 < smoother->cells + smoother->count;)
        passed += (++cell)->weight;
    return cell->z;
}

static void terms_at(const Smoother *smoother, double z, double *terms) {
    terms[0] = 1;
    spline_terms(smoother->knots, smoother->size, z, terms + 1);
    terms[1] -= smoother->knots[0];
}

static double sum_of_products(const Smoother *smoother, const double *a, const double *b) {
    double sum = 0;
    for (int j = 0; j < smoother->hessian.size; j++) sum += a[j] * b[j];
    return sum;
}

/* With two knots the spline is a line. False if knots tie. */
static bool place_knots(Smoother *smoother, int count) {
    double outer = count == 3 ? 0.1 : 0.05;
    for (int k = 0; k < count; k++) {
        smoother->knots[k] = quantile(smoother, outer + (1 - 2 * outer) * k / (count - 1));
        if (k && count > 2 && smoother->knots[k] == smoother->knots[k - 1]) return false;
    }
    smoother->size = count;
    for (Cell *cell = smoother->cells; cell < smoother->cells + smoother->count; cell++)
        terms_at(smoother, cell->z, cell->terms);
    return true;
}

/* Newton's method from the recalibrated line. It fails where a stretch holds one class only. */
static odds_status fit_spline(Job *job, Smoother *smoother, Recalibration line, bool *found) {
    int size = smoother->size;
    double *theta = memset(smoother->theta, 0, sizeof smoother->theta);
    theta[0] = line.intercept + line.slope * smoother->knots[0];
    theta[1] = line.slope;
    for (int steps = 0; steps < MOST_STEPS && !*found; steps++) {
        double gradient[MOST_TERMS] = {0}, step[MOST_TERMS], pivots[MOST_TERMS];
        smoother->hessian = matrix_new(&job->scratch, size);
        CHECK_MEMORY(job, &job->scratch);
        for (const Cell *cell = smoother->cells; cell < smoother->cells + smoother->count; cell++) {
            double p = logistic(sum_of_products(smoother, theta, cell->terms));
            for (int j = 0; j < size; j++) {
                gradient[j] += cell->weight * (cell->positive - p) * cell->terms[j];
                for (int k = 0; k <= j; k++)
                    matrix_row(&smoother->hessian, j)[k] +=
                        cell->weight * p * (1 - p) * cell->terms[j] * cell->terms[k];
            }
        }
        TRY(cholesky_factor(job, &smoother->hessian, 1e-10, pivots));
        cholesky_solve(&smoother->hessian, memcpy(step, gradient, sizeof step));
        for (int j = 0; j < size; j++) {
            if (!(pivots[j] > 0)) return ODDS_OK;
            theta[j] += step[j];
        }
        *found = sum_of_products(smoother, step, gradient) < LAST_DECREMENT * smoother->weight;
    }
    return ODDS_OK;
}

/* The points are even in the arcsine of the probability, so finer where it is extreme. */
static void trace(const Smoother *smoother, double critical, Evaluation *evaluation) {
    double low = quantile(smoother, TAIL), high = quantile(smoother, 1 - TAIL);
    double from = asin(sqrt(logistic(low))), to = asin(sqrt(logistic(high)));
    int count = low < high ? SMOOTH_POINTS : 1;
    for (int k = 0; k < count; k++) {
        double z = logit(pow(sin(from + (to - from) * k / (SMOOTH_POINTS - 1)), 2));
        z = k == 0 ? low : k == count - 1 ? high : fmin(fmax(z, low), high);
        double terms[MOST_TERMS] = {0}, solved[MOST_TERMS];
        terms_at(smoother, z, terms);
        cholesky_solve(&smoother->hessian, memcpy(solved, terms, sizeof solved));
        double fitted = sum_of_products(smoother, smoother->theta, terms);
        double reach = critical * sqrt(sum_of_products(smoother, solved, terms));
        evaluation->calibration_curve[k] = (SmoothRate){
            logistic(z), logistic(fitted), logistic(fitted - reach), logistic(fitted + reach)};
    }
    evaluation->calibration_curve_count = count;
}

odds_status measure_calibration_curve(Job *job, const Ranking *ranking, double level,
                                      Evaluation *evaluation) {
    if (isnan(evaluation->line.slope)) return ODDS_OK;
    Smoother smoother = {.cells = NEW(&job->scratch, Cell, (int64_t)CLASSES * MOST_CELLS)};
    evaluation->calibration_curve = NEW(&job->kept, SmoothRate, SMOOTH_POINTS);
    CHECK_MEMORY(job, &job->scratch);
    CHECK_MEMORY(job, &job->kept);
    add_cells(&smoother, ranking, true);
    add_cells(&smoother, ranking, false);
    qsort(smoother.cells, (size_t)smoother.count, sizeof(Cell), by_score);
    double rarer = fmin(ranking->positives.total, ranking->negatives.total);
    bool found = false;
    for (int knots = rarer >= FEWEST_FOR_FOUR_KNOTS ? 4 : 3; knots >= 2 && !found; knots--)
        if (place_knots(&smoother, knots))
            TRY(fit_spline(job, &smoother, evaluation->line, &found));
    if (found) trace(&smoother, normal_critical(level), evaluation);
    return ODDS_OK;
}
