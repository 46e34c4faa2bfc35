/* Sweeps of coordinate descent, with Nesterov's momentum from one to the next. It is dropped
 * whenever the objective rises (O'Donoghue and Candès, 2015). Once sweeps on a Gram matrix have
 * cost half as much as a Cholesky solve on the support, one is made.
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
    double value =
        excess > 1e-12 * q->lasso[k] && diagonal > 0 ? copysign(excess, pull) / diagonal : 0;
    double step = value - q->start[k];
    return fabs(step) > q->reach[k] ? q->start[k] + copysign(q->reach[k], step) : value;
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

static inline double bend(const Quadratic *q, const double *image, int k) {
    if (!q->columns) return image[k];
    const WeightedColumn *column = &q->columns[k];
    return column->rows ? sparse_dot(column, image) - column->mean * q->total * image[q->rows]
                        : kernels()->dot(column->count, column->values, image);
}

static inline void move(const Quadratic *q, double *restrict image, int k, double value) {
    double change = value - q->value[k];
    q->value[k] = value;
    if (!q->columns) {
        kernels()->add_scaled(q->size, change, matrix_row(q->gram, k), image);
    } else if (!q->columns[k].rows) {
        kernels()->add_scaled(q->rows, change, q->columns[k].values, image);
    } else {
        const WeightedColumn column = q->columns[k];
        image[q->rows] += change * column.mean;
#pragma GCC unroll 2
        for (int64_t at = 0; at < column.count; at++)
            image[column.rows[at]] += change * column.values[at];
    }
}

double quadratic_bend(const Quadratic *q, const double *image, int k) {
    return bend(q, image, k);
}

void quadratic_move(const Quadratic *q, double *image, int k, double value) {
    move(q, image, k, value);
}

/* Returns about the cycles that it took. */
static double sweep(const Quadratic *shared, double *restrict image) {
    const Quadratic q = *shared;
    int64_t moves = 0, entries = 0;
    for (int k = q.first; k < q.size; k++) {
        double value = best_value(&q, k, bend(&q, image, k));
        bool moved = value != q.value[k];
        if (moved) move(&q, image, k, value);
        moves += moved;
        if (q.columns) entries += (q.columns[k].count >> (q.columns[k].rows ? 0 : 3)) << moved;
    }
    return q.columns ? 50.0 * q.size + 3.0 * (double)entries + (double)q.rows
                     : 20.0 * q.size + (double)moves * (20 + q.size * (q.size > 400 ? 0.8 : 0.3));
}

static double objective(const Quadratic *q, const double *image) {
    double sum = 0;
    for (int k = q->first; k < q->size; k++) {
        double start = q->start[k], value = q->value[k], step = value - start;
        double slope = q->slope[k] + (q->ridge[k] * step + (q->columns ? 0 : image[k])) / 2;
        sum += start * value > 0 ? (slope + copysign(q->lasso[k], start)) * step
                                 : slope * step + q->lasso[k] * (fabs(value) - fabs(start));
    }
    if (!q->columns) return sum;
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
    int64_t length = q->columns ? q->rows + 1 : q->size;
    double *image = NEW(arena, double, length);
    State now = {{q->value, image}, {q->size, length}};
    State best = {{NEW(arena, double, q->size), NEW(arena, double, length)}, {q->size, length}};
    CHECK_MEMORY(job, arena);
    copy_state(&now, &best);
    double lowest = 0, solved_at = 0;
    for (int sweeps = 0, run = 0, since = 0; sweeps < MOST_SWEEPS && !q->finished; sweeps++) {
        q->cycles += sweep(q, image);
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
        bool rough =
            q->cycles > fmax(q->budget, q->least) || (solved_at > 0 && q->cycles > q->budget);
        bool close = left <= q->negligible || left <= (rough ? ROUGH : CLOSE) * -lowest;

        /* Sweeps can hardly see a direction in which only the penalty changes. */
        if (close ? solved_at == 0 && price <= q->budget
                  : since > 1 && q->cycles - solved_at >= price / 2) {
            copy_state(&now, &best);
            TRY(solve_on_support(job, q, image));
            solved_at = q->cycles += price + 1;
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
