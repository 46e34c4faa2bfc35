/* With the signs fixed, the lasso's step is a linear system. On the way to its solution a variable
 * may reach 0. It is then held there, and the way is bent with the same Cholesky factor. */
#include <math.h>

#include "kernel/kernel.h"
#include "linalg/cholesky.h"
#include "solve/quadratic.h"

enum { MOST_FACTORS = 8 };

/* A faint ridge lets dependent terms slide together. */
static const double FAINT = 1e-10, FAINTEST = 1e-13, SINGULAR_PIVOT = 1e-5;

/* Arrays are by place in the support. */
typedef struct {
    int count, *variables;
    Matrix factor;
    double *value, *step; /* what is left of the way */

    int held_count, *held;
    double *responses; /* for each held place: H⁻¹'s column, with the earlier ones held */
} Support;

static odds_status factor_support(Job *job, Quadratic *q, const double *image, Support *s) {
    for (int k = q->first, a = 0; k < q->size; k++) {
        if (!in_support(q, k)) continue;
        s->variables[a] = k;
        const double *from = matrix_row(q->gram, k);
        double *row = matrix_row(&s->factor, a);
        for (int b = 0; b <= a; b++) row[b] = from[s->variables[b]];
        row[a] += q->ridge[k] + (q->thorough ? FAINTEST : FAINT) * row[a];
        s->step[a++] = -q->slope[k] - quadratic_bend(q, image, k) -
                       q->ridge[k] * (q->value[k] - q->start[k]) -
                       copysign(q->lasso[k], q->value[k]);
    }
    double *pivots = s->value;
    TRY(cholesky_factor(job, &s->factor, FAINTEST / 100, pivots));
    for (int a = 0; a < s->count; a++) {
        q->singular |= pivots[a] < SINGULAR_PIVOT;
        s->value[a] = q->value[s->variables[a]];
    }
    cholesky_solve(&s->factor, s->step);
    return ODDS_OK;
}

/* Goes the whole way, or until a place reaches 0 or its reach. It returns that place, or else -1.
 */
static int advance(const Quadratic *q, const Support *s) {
    double length = 1, stop = 0;
    int stopper = -1;
    for (int a = 0; a < s->count; a++) {
        int k = s->variables[a];
        double end = q->start[k] + copysign(q->reach[k], s->step[a]);
        if (s->value[a] * s->step[a] < 0 && s->value[a] * end < 0 && q->lasso[k] > 0) end = 0;
        if (!(fabs(end - s->value[a]) < length * fabs(s->step[a]))) continue;
        length = fabs((end - s->value[a]) / s->step[a]);
        stopper = a;
        stop = end;
    }
    kernels()->add_scaled(s->count, length, s->step, s->value);
    kernels()->add_scaled(s->count, -length, s->step, s->step);
    if (stopper >= 0) s->value[stopper] = stop;
    return stopper;
}

/* False if rounding has left no way on. */
static bool hold(Support *s, int place) {
    const Kernels *kernel = kernels();
    double *response = s->responses + (int64_t)s->held_count * s->count;
    response[place] = 1;
    cholesky_solve(&s->factor, response);
    for (int k = 0; k < s->held_count; k++) {
        const double *earlier = s->responses + (int64_t)k * s->count;
        kernel->add_scaled(s->count, -response[s->held[k]] / earlier[s->held[k]], earlier,
                           response);
        response[s->held[k]] = 0;
    }
    if (!(response[place] > 0)) return false;
    kernel->add_scaled(s->count, -s->step[place] / response[place], response, s->step);
    s->step[place] = 0;
    s->held[s->held_count++] = place;
    return true;
}

static odds_status go_by_one_factor(Job *job, Quadratic *q, double *image, bool *arrived) {
    Arena *arena = &job->scratch, mark = *arena;
    int count = 0;
    for (int k = q->first; k < q->size; k++) count += in_support(q, k);
    int most_held = 24 + count / 24; /* they cost about as much as the factor */
    Support s = {count,
                 NEW(arena, int, count),
                 matrix_new(arena, count),
                 NEW(arena, double, count),
                 NEW(arena, double, count),
                 .held = NEW(arena, int, most_held),
                 .responses = NEW(arena, double, (int64_t)most_held *count)};
    CHECK_MEMORY(job, arena);
    TRY(factor_support(job, q, image, &s));
    int place = advance(q, &s);
    while (place >= 0 && s.held_count < most_held && hold(&s, place)) place = advance(q, &s);
    *arrived = place < 0;
    for (int a = 0; a < count; a++) quadratic_move(q, image, s.variables[a], s.value[a]);
    q->cycles += (double)s.held_count * count * count / 2;
    arena_release(arena, mark);
    return ODDS_OK;
}

odds_status solve_on_support(Job *job, Quadratic *q, double *image) {
    bool arrived = false;
    for (int factors = 0; !arrived && factors < (q->thorough ? MOST_FACTORS : 1); factors++)
        TRY(go_by_one_factor(job, q, image, &arrived));
    return ODDS_OK;
}
