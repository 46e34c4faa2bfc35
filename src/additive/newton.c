/* Newton's method, whose steps are found by conjugate gradients that the core steers. Under
 * constraints the steps are those of a primal-dual interior-point method (Nocedal and Wright 2006,
 * chapter 19). */
#include <string.h>

#include "additive/state.h"

enum { MOST_CONJUGATE_STEPS = 200, MOST_HALVINGS = 40, MOST_FINAL_STEPS = 100 };
enum { FEWEST_SAMPLED_ROWS = 6000, SAMPLED_ROWS_PER_TERM = 10 };
static const double TO_BOUNDARY = 0.995;
static const double MOST_DRIFT = 0.15; /* of the scores, before the core is measured again */

static void add_row(const Constraints *constraints, int32_t c, double factor, double *y) {
    for (int32_t k = constraints->starts[c]; k < constraints->starts[c + 1]; k++)
        y[constraints->parameters[k]] += factor * constraints->weights[k];
}

static odds_status multiply(Additive *additive, const double *x, double *y) {
    const Constraints *constraints = &additive->constraints;
    TRY(pass_multiply(additive, x, y));
    penalty_multiply(additive, x, y);
    for (int32_t c = 0; c < constraints->count; c++)
        add_row(constraints, c,
                constraints->multipliers[c] / constraints->slacks[c] *
                    constraint_value(constraints, c, x),
                y);
    return ODDS_OK;
}

/* Sets `step` and `decrement`. */
static odds_status find_step(Additive *additive, double forcing) {
    const Kernels *kernel = kernels();
    const Constraints *constraints = &additive->constraints;
    int32_t size = additive->size;
    size_t bytes = (size_t)size * sizeof(double);
    double *left = additive->work[0], *steered = additive->work[1];
    double *direction = additive->work[2], *product = additive->work[3];
    memcpy(left, additive->gradient, bytes);
    penalty_multiply(additive, additive->beta, left);
    for (int32_t c = 0; c < constraints->count; c++)
        add_row(constraints, c, -constraints->barrier / constraints->slacks[c], left);
    memset(additive->step, 0, bytes);
    memset(direction, 0, bytes);
    additive->decrement = 0;
    double before = 1;
    for (int k = 0; k < MOST_CONJUGATE_STEPS; k++) {
        memcpy(steered, left, bytes);
        core_steer(additive, steered);
        overlap_steer(additive, left, steered);
        double square = kernel->dot(size, left, steered);
        if (!(square > forcing * additive->decrement) || (k && square < 1e-4 * additive->tol))
            break;
        for (int32_t j = 0; j < size; j++)
            direction[j] = square / before * direction[j] - steered[j];
        TRY(multiply(additive, direction, product));
        double length = square / kernel->dot(size, direction, product);
        if (!(length > 0 && isfinite(length))) break;
        kernel->add_scaled(size, length, direction, additive->step);
        kernel->add_scaled(size, length, product, left);
        additive->decrement += length * square;
        before = square;
    }
    return ODDS_OK;
}

/* The longest step that leaves every slack above 0. Sets their changes. */
static double feasible_length(Constraints *constraints, const double *step) {
    double length = 1;
    for (int32_t c = 0; c < constraints->count; c++) {
        double change = constraints->changes[c] = constraint_value(constraints, c, step);
        if (change < 0) length = fmin(length, -TO_BOUNDARY * constraints->slacks[c] / change);
    }
    return length;
}

static void move_constraints(Constraints *constraints, double length) {
    for (int32_t c = 0; c < constraints->count; c++) {
        double *multiplier = &constraints->multipliers[c], slack = constraints->slacks[c];
        double aim = (constraints->barrier - *multiplier * constraints->changes[c]) / slack;
        *multiplier =
            fmax(*multiplier + length * (aim - *multiplier), (1 - TO_BOUNDARY) * *multiplier);
        constraints->slacks[c] += length * constraints->changes[c];
    }
}

static odds_status search_line(Additive *additive) {
    Constraints *constraints = &additive->constraints;
    int32_t size = additive->size;
    double *pushed = additive->work[0];
    memset(pushed, 0, (size_t)size * sizeof *pushed);
    penalty_multiply(additive, additive->step, pushed);
    double slope = kernels()->dot(size, pushed, additive->beta);
    double bend = kernels()->dot(size, pushed, additive->step);
    double length = feasible_length(constraints, additive->step), loss = NAN;
    for (int halvings = 0;; halvings++, length /= 2) {
        if (halvings == MOST_HALVINGS) return ODDS_OK;
        TRY(pass_try(additive, length, !halvings, &loss));
        double rise = loss - additive->loss + length * (slope + length * bend / 2);
        for (int32_t c = 0; c < constraints->count; c++)
            rise -= constraints->barrier *
                    log1p(length * constraints->changes[c] / constraints->slacks[c]);
        if (rise <= 1e-13 * additive->loss - 1e-4 * length * additive->decrement) break;
    }
    kernels()->add_scaled(size, length, additive->step, additive->beta);
    move_constraints(constraints, length);
    additive->loss = loss;
    additive->core.drift += length * sqrt(additive->decrement / additive->total_curvature);
    return ODDS_OK;
}

odds_status newton_step(Additive *additive, double forcing) {
    const Core *core = &additive->core;
    TRY(pass_measure(additive));
    if (!core->current) TRY(overlap_list(additive));
    if (!core->current || !(core->drift < MOST_DRIFT))
        TRY(core_measure(additive,
                         FEWEST_SAMPLED_ROWS + SAMPLED_ROWS_PER_TERM * (double)core->gram.size));
    TRY(core_factor(additive));
    TRY(overlap_factor(additive));
    TRY(find_step(additive, forcing));
    additive->iterations++;
    return search_line(additive);
}

/* Where no optimum exists, a step still moves some score by about 1. Only terms without a penalty
 * can run off. */
static bool is_settled(const Additive *additive) {
    for (int32_t j = 0; j < additive->plain; j++)
        if (additive->ridge[j] == 0 &&
            !(fabs(additive->step[j]) * (additive->design->terms.scaled.extent[j] + !j) < 0.1))
            return false;
    return true;
}

odds_status newton_finish(Additive *additive, Ending *ending) {
    double tol = additive->tol * fmin(additive->loss, 1);
    *ending = UNFINISHED;
    for (int steps = 0; steps < MOST_FINAL_STEPS && steps < additive->problem->max_iter; steps++) {
        TRY(newton_step(additive, FINE_STEP));
        if (!(additive->decrement <= tol + 1e-15 * additive->loss)) continue;
        *ending = is_settled(additive) ? SOLVED : UNDECIDED;
        if (*ending == SOLVED) break;
        additive->core.current = false;
    }
    return ODDS_OK;
}
