/* The lasso's step on its working set: the quadratic model at `here`, and its minimum. */
#include <math.h>
#include <string.h>

#include "kernel/kernel.h"
#include "solve/gram.h"
#include "solve/quadratic.h"
#include "solve/solver.h"

static const double LONGEST_STEP = 1e9;

static void weigh_dense(const Solver *solver, int32_t j, const double *roots, double total,
                        WeightedColumn *column) {
    const Columns *columns = solver->columns;
    double *restrict values = column->values;
    columns->read(columns, &j, 1, NULL, (CellSteps){8, 0}, values);
    if (!solver->problem.held[0])
        column->mean = kernels()->dot(column->count, values, solver->row_curvatures) / total;
    for (int64_t i = 0; i < column->count; i++) values[i] = (values[i] - column->mean) * roots[i];
}

static void weigh_sparse(const Solver *solver, int32_t j, const double *roots, double total,
                         WeightedColumn *column) {
    const Columns *columns = solver->columns;
    const double *values = columns->values + columns->starts[j];
    double sum = 0;
    column->rows = columns->rows + columns->starts[j];
    for (int64_t at = 0; at < column->count; at++) {
        double root = roots[column->rows[at]];
        sum += (column->values[at] = values[at] * root) * root;
    }
    if (!solver->problem.held[0]) column->mean = sum / total;
}

static int64_t entry_count(const Solver *solver, int32_t j) {
    const Columns *columns = solver->columns;
    return solver->problem.rows->x.dense[j] ? columns->length
                                            : columns->starts[j + 1] - columns->starts[j];
}

static odds_status model_by_columns(const Solver *solver, Quadratic *q, double *means) {
    Arena *arena = &solver->job->scratch;
    const int32_t *terms = solver->curvature.terms;
    int64_t entries = 0;
    for (int k = q->first; k < q->size; k++) entries += entry_count(solver, terms[k]);
    q->rows = solver->columns->length;
    q->total = fmax(solver->here.curvature, 1e-300);
    WeightedColumn *weighted = NEW(arena, WeightedColumn, q->size);
    double *values = NEW(arena, double, entries), *roots = NEW(arena, double, q->rows);
    CHECK_MEMORY(solver->job, arena);
    q->columns = weighted;
    for (int64_t i = 0; i < q->rows; i++) roots[i] = sqrt(solver->row_curvatures[i]);
    for (int k = q->first; k < q->size; k++) {
        WeightedColumn *column = &weighted[k];
        bool dense = solver->problem.rows->x.dense[terms[k]];
        *column = (WeightedColumn){.values = values, .count = entry_count(solver, terms[k])};
        (dense ? weigh_dense : weigh_sparse)(solver, terms[k], roots, q->total, column);
        double square = kernels()->dot(column->count, values, values);
        double centred = dense ? square : square - q->total * column->mean * column->mean;
        q->diagonal[k] = fmax(centred, 1e-12 * square);
        means[k] = column->mean;
        values += column->count;
    }
    q->budget = effort_of_pass(solver) + (q->gram ? effort_of_solved_step(solver) : 0);
    q->least = solver->step_cycles / 2;
    return ODDS_OK;
}

static void model_by_gram(const Solver *solver, Quadratic *q, double *means) {
    q->total = q->first ? fmax(q->gram->cells[0], 1e-300) : 0;
    for (int k = q->first; k < q->size; k++) {
        means[k] = gram_mean(&solver->curvature, k);
        q->diagonal[k] = matrix_row(q->gram, k)[k];
    }
    q->budget = effort_of_pass(solver) + 10.0 * q->size * q->size;
}

/* What a unit of a term changes its rows' scores by. */
static double usual_entry(const Predictors *x, int32_t j) {
    if (x->dense[j]) return 1;
    double square = x->variance[j] + x->mean[j] * x->mean[j];
    return fmin(square / (fabs(x->mean[j]) + 1e-300), x->extent[j]) + 1e-300;
}

/* Sets `decrement` too, which is the fall of the objective's linear part. */
static void take_minimum(Solver *solver, const Quadratic *q, const double *means) {
    const double *gradient = solver->here.gradient;
    memset(solver->step, 0, (size_t)solver->size * sizeof(double));
    if (q->first) solver->step[0] = -gradient[0] / q->total;
    double fall = 0;
    solver->furthest = 0;
    for (int k = q->first; k < q->size; k++) {
        int32_t j = solver->curvature.terms[k];
        double old = q->start[k], step = solver->step[j] = q->value[k] - old;
        solver->furthest = fmax(solver->furthest, fabs(step) / q->reach[k] * solver->reach);
        solver->step[0] -= means[k] * step;
        fall -= old * q->value[k] > 0
                    ? (gradient[j] + copysign(q->lasso[k], old)) * step
                    : gradient[j] * step + q->lasso[k] * (fabs(q->value[k]) - fabs(old));
    }
    solver->decrement = fmax(fall - gradient[0] * solver->step[0], 0);
}

odds_status lasso_direction(Solver *solver, bool *finished) {
    Arena *arena = &solver->job->scratch, mark = *arena;
    const Problem *problem = &solver->problem;
    const Point *here = &solver->here;
    Quadratic q = {.first = !problem->held[0], .size = solver->curvature.block.count};
    double *means;
    double **arrays[] = {&q.start, &q.slope,    &q.ridge, &q.lasso,
                         &q.reach, &q.diagonal, &q.value, &means};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        *arrays[k] = NEW(arena, double, q.size);
    CHECK_MEMORY(solver->job, arena);
    if (solver->has_curvature) q.gram = &solver->curvature.matrix;
    if (solver->model == BY_COLUMNS) TRY(model_by_columns(solver, &q, means));
    else model_by_gram(solver, &q, means);
    for (int k = q.first; k < q.size; k++) {
        int32_t j = solver->curvature.terms[k];
        q.start[k] = q.value[k] = here->theta[j];
        q.slope[k] = here->gradient[j] - means[k] * here->gradient[0];
        q.ridge[k] = problem->ridge[j] + fabs(here->gradient[j]) / LONGEST_STEP;
        q.reach[k] = solver->reach / usual_entry(&problem->rows->x, j);
        if (q.gram && solver->curvature.single) q.ridge[k] += 3e-7 * q.diagonal[k];
        q.lasso[k] = problem->lasso[j];
    }
    q.negligible = (solver->precise ? 1e-12 : 1e-5) * solver->tol * fmin(objective_size(solver), 1);
    q.thorough = solver->solution.iterations > USUAL_LASSO_STEPS && q.size <= MOST_THOROUGH_TERMS &&
                 !solver->curvature.single;
    TRY(quadratic_minimise(solver->job, &q));
    take_minimum(solver, &q, means);
    *finished = q.finished && solver->furthest < 0.999 * solver->reach;
    solver->step_cycles = q.cycles;
    solver->sweep_cycles += q.cycles;
    solver->needs_solves |=
        q.singular || (q.columns && solver->sweep_cycles > 3 * effort_of_solved_step(solver) &&
                       q.cycles > effort_of_solved_step(solver) / 4);
    if (solver->needs_solves) solver->curvature.single = false;
    arena_release(arena, mark);
    return ODDS_OK;
}
