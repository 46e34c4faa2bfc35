/* Coordinate descent finds which terms are 0; where it is slow, a Cholesky solve finishes the rest.
 */
#include "solve/quadratic.h"

#include <math.h>

#include "kernel/kernel.h"
#include "linalg/cholesky.h"

enum { MOST_ROUNDS = 60 };

static void move_to(const Quadratic *q, int j, double value) {
    double change = value - q->value[j];
    q->value[j] = value;
    kernels()->add_scaled(q->gram->size, change, matrix_row(q->gram, j), q->slope);
    q->slope[j] += q->ridge[j] * change;
}

/* Returns about twice the gain. A term stays at 0 on a tie, so a copy of another is left out. */
static double sweep(const Quadratic *q) {
    double gain = 0;
    for (int j = q->first; j < q->gram->size; j++) {
        double diagonal = matrix_row(q->gram, j)[j] + q->ridge[j], old = q->value[j];
        double pull = diagonal * old - q->slope[j], excess = fabs(pull) - q->lasso[j];
        double value =
            excess > 1e-12 * q->lasso[j] && diagonal > 0 ? copysign(excess, pull) / diagonal : 0;
        if (value == old) continue;
        gain += diagonal * (value - old) * (value - old);
        move_to(q, j, value);
    }
    return gain;
}

static bool in_support(const Quadratic *q, int j) {
    return q->value[j] != 0 || q->lasso[j] == 0;
}

/* Goes along `step` to the lowest point, or until a term reaches 0. */
static void follow(const Quadratic *q, const int *support, int count, const double *step) {
    double fall = 0, bend = 0;
    for (int a = 0; a < count; a++) {
        int j = support[a];
        double across = q->ridge[j] * step[a];
        for (int b = 0; b < count; b++) across += matrix_row(q->gram, j)[support[b]] * step[b];
        bend += across * step[a];
        fall -= (q->slope[j] + copysign(q->lasso[j], q->value[j])) * step[a];
    }
    if (!(fall > 0)) return;
    double length = bend > 1e-6 * fall ? fall / bend : 1e6;
    int stopper = -1;
    for (int a = 0; a < count; a++) {
        double to_zero = -q->value[support[a]] / step[a];
        if (q->lasso[support[a]] == 0 || !(to_zero > 0 && to_zero < length)) continue;
        length = to_zero;
        stopper = a;
    }
    for (int a = 0; a < count; a++)
        move_to(q, support[a], a == stopper ? 0 : q->value[support[a]] + length * step[a]);
}

/* With the signs fixed the problem is smooth. A faint ridge lets dependent terms slide together. */
static odds_status solve_on_support(Job *job, const Quadratic *q, int count) {
    Arena *arena = &job->scratch, mark = *arena;
    int *support = NEW(arena, int, count);
    double *step = NEW(arena, double, count), *pivots = NEW(arena, double, count);
    Matrix matrix = matrix_new(arena, count);
    CHECK_MEMORY(job, arena);
    for (int j = q->first, a = 0; j < q->gram->size; j++) {
        if (!in_support(q, j)) continue;
        support[a] = j;
        double *row = matrix_row(&matrix, a);
        for (int b = 0; b <= a; b++) row[b] = matrix_row(q->gram, j)[support[b]];
        row[a] += q->ridge[j] + 1e-11 * row[a];
        step[a++] = -q->slope[j] - copysign(q->lasso[j], q->value[j]);
    }
    TRY(cholesky_factor(job, &matrix, 1e-13, pivots));
    cholesky_solve(&matrix, step);
    follow(q, support, count, step);
    arena_release(arena, mark);
    return ODDS_OK;
}

odds_status quadratic_minimise(Job *job, const Quadratic *q, double negligible, bool *finished) {
    double gained = 0;
    *finished = true;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        int count = 0;
        for (int sweeps = 0; sweeps < 4 + count / 10; sweeps++) { /* as dear as a solve */
            double gain = sweep(q);
            gained += gain;
            if (gain <= negligible || (round > 0 && gain <= 1e-8 * gained)) return ODDS_OK;
            count = 0;
            for (int j = q->first; j < q->gram->size; j++) count += in_support(q, j);
        }
        TRY(solve_on_support(job, q, count));
        TRY(job_poll(job, false));
    }
    *finished = false;
    return ODDS_OK;
}
