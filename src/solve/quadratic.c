/* Sweeps of coordinate descent, with Nesterov's momentum from one to the next. It is dropped
 * whenever the objective rises (O'Donoghue and Candès, 2015). Once sweeps on a Gram matrix have cost
 * as much as a Cholesky solve on the support, one is made.
 *
 * The image of a step is linear in it. For a Gram matrix it is H·d. For columns it is their sum,
 * weighted by d, and after that the same sum of their means. */
#include "solve/quadratic.h"

#include <math.h>
#include <string.h>

#include "kernel/kernel.h"
#include "solve/solver.h"

enum { MOST_SWEEPS = 3000 };

/* The share of its gain that a step may leave, while sweeps are cheap and once they are not. */
static const double CLOSE = 1e-5, ROUGH = 0.1;

/* A variable stays at 0 on a tie, so a copy of another is left out. */
static inline double best_value(const Quadratic *q, int k, double bent) {
    double old = q->value[k], diagonal = q->diagonal[k] + q->ridge[k];
    double pull = diagonal * old - q->slope[k] - bent - q->ridge[k] * (old - q->start[k]);
    double excess = fabs(pull) - q->lasso[k];
    return excess > 1e-12 * q->lasso[k] && diagonal > 0 ? copysign(excess, pull) / diagonal : 0;
}

void quadratic_move(const Quadratic *q, double *image, int k, double value) {
    kernels()->add_scaled(q->size, value - q->value[k], matrix_row(q->gram, k), image);
    q->value[k] = value;
}

/* A sweep returns about the cycles that it took. */
static double sweep_gram(const Quadratic *q, double *image) {
    double cycles = 20.0 * q->size;
    for (int k = q->first; k < q->size; k++) {
        double value = best_value(q, k, image[k]);
        if (value == q->value[k]) continue;
        quadratic_move(q, image, k, value);
        cycles += 20 + q->size * (q->size > 400 ? 0.6 : 0.3);
    }
    return cycles;
}

static inline double sparse_dot(const WeightedColumn *column, const double *image) {
    double even = 0, odd = 0;
    int64_t at = 0;
    for (; at + 1 < column->count; at += 2) {
        even += column->values[at] * image[column->rows[at]];
        odd += column->values[at + 1] * image[column->rows[at + 1]];
    }
    if (at < column->count) even += column->values[at] * image[column->rows[at]];
    return even + odd;
}

static double sweep_columns(const Quadratic *q, double *restrict image) {
    const Kernels *kernel = kernels();
    double shift = image[q->rows], cycles = 0;
    for (int k = q->first; k < q->size; k++) {
        const WeightedColumn column = q->columns[k];
        double bent = column.rows ? sparse_dot(&column, image) - column.mean * q->total * shift
                                  : kernel->dot(column.count, column.values, image);
        double value = best_value(q, k, bent), change = value - q->value[k];
        cycles += 50 + (double)column.count * (column.rows ? 2 : 0.4) * (1 + (change != 0));
        if (change == 0) continue;
        q->value[k] = value;
        if (!column.rows) {
            kernel->add_scaled(column.count, change, column.values, image);
            continue;
        }
        shift += change * column.mean;
#pragma GCC unroll 2
        for (int64_t at = 0; at < column.count; at++)
            image[column.rows[at]] += change * column.values[at];
    }
    image[q->rows] = shift;
    return cycles + (double)q->rows;
}

static double objective(const Quadratic *q, const double *image) {
    double sum = 0;
    for (int k = q->first; k < q->size; k++) {
        double start = q->start[k], value = q->value[k], step = value - start;
        double slope = q->slope[k] + (q->ridge[k] * step + (q->gram ? image[k] : 0)) / 2;
        sum += start * value > 0 ? (slope + copysign(q->lasso[k], start)) * step
                                 : slope * step + q->lasso[k] * (fabs(value) - fabs(start));
    }
    if (q->gram) return sum;
    return sum + (kernels()->dot(q->rows, image, image) - q->total * pow(image[q->rows], 2)) / 2;
}

/* The values and their image. */
typedef struct {
    double *arrays[2];
    int64_t sizes[2];
} State;

static void copy_state(const State *from, const State *to) {
    for (int k = 0; k < 2; k++)
        memcpy(to->arrays[k], from->arrays[k], (size_t)from->sizes[k] * sizeof(double));
}

/* Makes `before` what `now` is, and moves `now` on by a share of their difference. */
static void extrapolate(const State *now, const State *before, double share) {
    for (int k = 0; k < 2; k++) {
        double *restrict a = now->arrays[k], *restrict b = before->arrays[k];
        for (int64_t i = 0, size = now->sizes[k]; i < size; i++) {
            double reached = a[i];
            a[i] += share * (reached - b[i]);
            b[i] = reached;
        }
    }
}

static double price_of_solve(const Quadratic *q) {
    if (!q->gram) return INFINITY;
    int count = 0;
    for (int k = q->first; k < q->size; k++) count += in_support(q, k);
    return effort_of_factor(count);
}

odds_status quadratic_minimise(Job *job, Quadratic *q) {
    Arena *arena = &job->scratch;
    int64_t length = q->gram ? q->size : q->rows + 1;
    double *image = NEW(arena, double, length);
    State now = {{q->value, image}, {q->size, length}};
    State best = {{NEW(arena, double, q->size), NEW(arena, double, length)}, {q->size, length}};
    CHECK_MEMORY(job, arena);
    copy_state(&now, &best);
    double lowest = 0, solved_at = 0;
    for (int sweeps = 0, run = 0, since = 0; sweeps < MOST_SWEEPS && !q->finished; sweeps++) {
        q->cycles += q->gram ? sweep_gram(q, image) : sweep_columns(q, image);
        double reached = objective(q, image), gain = lowest - reached;
        since++;
        if (gain < 0 && run > 1) {
            copy_state(&best, &now);
            run = 0;
            continue;
        }
        lowest = reached;
        run++;
        double left = gain * since, price = price_of_solve(q);
        bool close = left <= q->negligible || left <= (q->cycles < q->budget ? CLOSE : ROUGH) * -lowest;

        /* Sweeps can hardly see a direction in which only the penalty changes. */
        if (close ? solved_at == 0 && price <= q->budget : since > 1 && q->cycles - solved_at >= price) {
            copy_state(&now, &best);
            TRY(solve_on_support(job, q, image));
            solved_at = q->cycles += price;
            if (!(objective(q, image) <= lowest)) copy_state(&best, &now);
            lowest = objective(q, image);
            run = since = 0;
        } else {
            q->finished = close;
        }
        extrapolate(&now, &best, run > 1 && !close ? (run - 1.0) / (run + 2) : 0);
        if (sweeps % 16 == 15) TRY(job_poll(job, false));
    }
    copy_state(&best, &now);
    return ODDS_OK;
}
