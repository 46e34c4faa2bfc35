/* Newton's method in the space of the rows, for a ridge on more terms than there are rows.
 *
 * With the ridge Λ, the optimum is θ = Λ⁻¹·Xᵀ·α for some α. The scores are then b + K·α, where
 * K = X·Λ⁻¹·Xᵀ, and the penalty is αᵀ·K·α / 2. At the optimum α is minus the rows' slopes. X is
 * centred if there is an intercept b. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "kernel/kernel.h"
#include "linalg/cholesky.h"
#include "solve/solver.h"

enum {
    CHUNK = 128, /* terms that are read at once */
    PANEL_STEP = (CHUNK + 1) * PANEL_DOUBLES,
    MOST_LANES = 8,
    MOST_LENGTH_STEPS = 30
};

struct RowSpace {
    Matrix products; /* K times `ridge`; both triangles */
    double ridge;    /* of the first free term when K was formed; the others keep in proportion */
    int32_t *terms, count;
    const double *centre;

    double intercept, *weights; /* the last optimum, as b and α */
    double last_ridge;
};

typedef struct {
    const Solver *solver;
    const RowSpace *space;
    Matrix *sums; /* by lane */
    int lanes;
    double *panels; /* by worker */
    int64_t panels_size;
} Products;

static void add_chunks(void *context, int64_t lane, int worker) {
    const Products *p = context;
    const Columns *columns = p->solver->columns;
    const RowSpace *space = p->space;
    const Matrix *sum = &p->sums[lane];
    double *panels = p->panels + worker * p->panels_size, scale[CHUNK];
    for (int64_t first = lane * CHUNK; first < space->count; first += p->lanes * CHUNK) {
        int count = space->count - first < CHUNK ? (int)(space->count - first) : CHUNK;
        const int32_t *terms = space->terms + first;
        columns->read(columns, terms, count, space->centre, (CellSteps){PANEL_STEP, PANEL_DOUBLES},
                      panels);
        for (int k = 0; k < count; k++)
            scale[k] = sqrt(space->ridge / p->solver->problem.ridge[terms[k]]);
        for (double *panel = panels; panel < panels + p->panels_size; panel += PANEL_STEP)
            for (int k = 0; k < count; k++)
                for (int i = 0; i < PANEL_DOUBLES; i++) panel[k * PANEL_DOUBLES + i] *= scale[k];
        kernels()->gram(panels, count, PANEL_STEP, 0, sum->size, 1, sum->cells, sum->stride);
        if (job_interrupted(p->solver->job, worker)) return;
    }
}

static odds_status form_products(const Solver *solver, RowSpace *space) {
    Job *job = solver->job;
    Arena *arena = &job->scratch, mark = *arena;
    int rows = space->products.size, lanes = 1;
    double cycles = (double)rows * rows * space->count / 16;
    while (lanes < MOST_LANES && cycles > 4e6 * lanes && space->count > 2 * rows * lanes)
        lanes *= 2;
    Products p = {solver, space, NEW(arena, Matrix, lanes), lanes,
                  .panels_size = round_up(rows, PANEL_DOUBLES) / PANEL_DOUBLES * PANEL_STEP};
    p.panels = NEW(arena, double, (lanes > 1 ? job->threads : 1) * p.panels_size);
    for (int lane = 0; p.sums && lane < lanes; lane++)
        p.sums[lane] = lane ? matrix_new(arena, rows) : space->products;
    CHECK_MEMORY(job, arena);
    TRY(parallel_for(job, lanes, add_chunks, &p));
    for (int i = 0; i < rows; i++) {
        double *row = matrix_row(&space->products, i);
        for (int lane = 1; lane < lanes; lane++)
            kernels()->add_scaled(i + 1, 1, matrix_row(&p.sums[lane], i), row);
        for (int k = 0; k < i; k++) matrix_row(&space->products, k)[i] = row[k];
    }
    arena_release(arena, mark);
    return ODDS_OK;
}

static odds_status open_space(Solver *solver) {
    Arena *arena = &solver->job->scratch;
    const Problem *problem = &solver->problem;
    TRY(solver_open_columns(solver));
    int rows = (int)solver->columns->length;
    RowSpace *space = solver->row_space = NEW(arena, RowSpace, 1);
    CHECK_MEMORY(solver->job, arena);
    *space = (RowSpace){matrix_new(arena, rows), .terms = NEW(arena, int32_t, solver->size),
                        .centre = problem->held[0] ? NULL : problem->rows->x.mean,
                        .weights = NEW(arena, double, rows)};
    CHECK_MEMORY(solver->job, arena);
    for (int32_t j = 1; j < solver->size; j++)
        if (!problem->held[j]) space->terms[space->count++] = j;
    space->last_ridge = space->ridge = problem->ridge[space->terms[0]];
    problem->rows->fit_null(problem->rows, &space->intercept);
    return form_products(solver, space);
}

/* Arrays are by row. */
typedef struct {
    const Columns *columns;
    RowSpace *space;
    int rows;
    double scale; /* K over `products` */
    bool has_intercept;
    double *z, *slopes, *curvatures, *roots;
    double *step, *rise, shift; /* of α, K times that, and of b */
    double *work;
    int32_t *counted; /* the rows that have curvature */
    Matrix factor;
} Newton;

static void multiply_by_products(const Newton *n, const double *v, double *product) {
    for (int i = 0; i < n->rows; i++)
        product[i] = n->scale * kernels()->dot(n->rows, matrix_row(&n->space->products, i), v);
}

/* With S = √h and B = I + S·K·S, replaces v by S·B⁻¹·S·v. */
static void solve_weighted(const Newton *n, double *v) {
    for (int a = 0; a < n->factor.size; a++) n->work[a] = n->roots[a] * v[n->counted[a]];
    cholesky_solve(&n->factor, n->work);
    memset(v, 0, (size_t)n->rows * sizeof *v);
    for (int a = 0; a < n->factor.size; a++) v[n->counted[a]] = n->roots[a] * n->work[a];
}

static odds_status factor_weighted(Job *job, Newton *n) {
    int size = 0;
    for (int i = 0; i < n->rows; i++) {
        n->counted[size] = i;
        n->roots[size] = sqrt(n->curvatures[i]);
        size += n->curvatures[i] > 0;
    }
    n->factor.size = size;
    for (int a = 0; a < size; a++) {
        const double *from = matrix_row(&n->space->products, n->counted[a]);
        double *restrict row = matrix_row(&n->factor, a), factor = n->scale * n->roots[a];
        for (int b = 0; b <= a; b++) row[b] = factor * n->roots[b] * from[n->counted[b]];
        row[a] += 1;
    }
    return cholesky_factor(job, &n->factor, 0, n->work);
}

/* Solves (I + h·K)·step + h·shift = -(α + slopes), with Σ (α + step) = 0. Returns the decrement. */
static double find_step(Newton *n) {
    const Kernels *kernel = kernels();
    const double *weights = n->space->weights;
    for (int i = 0; i < n->rows; i++) n->rise[i] = weights[i] + n->slopes[i];
    multiply_by_products(n, n->rise, n->step);
    solve_weighted(n, n->step);
    kernel->add_scaled(n->rows, -1, n->rise, n->step);
    if (n->has_intercept) {
        for (int i = 0; i < n->rows; i++) n->rise[i] = 1;
        solve_weighted(n, n->rise);
        n->shift = (kernel->sum(n->rows, weights) + kernel->sum(n->rows, n->step)) /
                   kernel->sum(n->rows, n->rise);
        kernel->add_scaled(n->rows, -n->shift, n->rise, n->step);
    }
    multiply_by_products(n, n->step, n->rise);
    double decrement = -n->shift * kernel->sum(n->rows, n->slopes);
    for (int i = 0; i < n->rows; i++) decrement -= (weights[i] + n->slopes[i]) * n->rise[i];
    return decrement;
}

/* A point on the step costs next to nothing, so it goes to the lowest: by Newton's method on the
 * slope, within a bracket. Returns the loss there. */
static double move(Newton *n, double decrement) {
    const Kernels *kernel = kernels();
    double pull = kernel->dot(n->rows, n->space->weights, n->rise);
    double bend = kernel->dot(n->rows, n->step, n->rise);
    double length = 1, low = 0, high = INFINITY, loss = 0;
    for (int tries = 1;; tries++) {
        for (int i = 0; i < n->rows; i++) n->work[i] = n->z[i] + length * (n->rise[i] + n->shift);
        loss = n->columns->link(n->columns, n->work, n->slopes, n->curvatures);
        double slope = pull + length * bend, curvature = bend;
        for (int i = 0; i < n->rows; i++) {
            double change = n->rise[i] + n->shift;
            slope += n->slopes[i] * change;
            curvature += n->curvatures[i] * change * change;
        }
        if (!(fabs(slope) > 0.02 * decrement) || tries == MOST_LENGTH_STEPS) break;
        *(slope > 0 ? &high : &low) = length;
        double next = fmin(length - slope / curvature, 2 * length);
        length = next > low && next < high ? next : (low + fmin(high, 3 * length)) / 2;
    }
    memcpy(n->z, n->work, (size_t)n->rows * sizeof *n->z);
    kernel->add_scaled(n->rows, length, n->step, n->space->weights);
    n->space->intercept += length * n->shift;
    return loss;
}

static odds_status minimise(Solver *solver, Newton *n) {
    const Problem *problem = &solver->problem;
    multiply_by_products(n, n->space->weights, n->z);
    for (int i = 0; i < n->rows; i++) n->z[i] += n->space->intercept;
    double loss = n->columns->link(n->columns, n->z, n->slopes, n->curvatures), last = INFINITY;
    for (; !is_out_of_steps(solver); solver->solution.iterations++) {
        TRY(factor_weighted(solver->job, n));
        double decrement = find_step(n), tol = fmin(solver->tol, 1e-9 * loss);
        if (!(decrement > 0) || (decrement < tol && decrement > last / 2)) break;
        loss = move(n, last = decrement);
        if (decrement <= (solver->precise ? 1e-3 : 1e2) * tol ||
            decrement <= pow(problem->score_tol, 2) * kernels()->sum(n->rows, n->curvatures))
            break;
    }
    return ODDS_OK;
}

/* It leaves `here` alone if rounding has spoilt the answer. */
static odds_status recover_terms(Solver *solver, const Newton *n) {
    const RowSpace *space = n->space;
    double *sums = solver->work, *theta = solver->here.theta;
    if (!isfinite(kernels()->sum(n->rows, n->z))) return ODDS_OK;
    TRY(n->columns->add_up(solver->job, n->columns, space->weights, sums));
    solver->problem.rows->passes++;
    theta[0] = space->intercept;
    for (const int32_t *j = space->terms; j < space->terms + space->count; j++) {
        double centre = space->centre ? space->centre[*j] : 0;
        theta[*j] = (sums[*j] - centre * sums[0]) / solver->problem.ridge[*j];
        theta[0] -= centre * theta[*j];
    }
    return ODDS_OK;
}

odds_status row_space_solve(Solver *solver) {
    if (!solver->row_space) {
        TRY(open_space(solver));
        solver->problem.rows->passes++;
    }
    RowSpace *space = solver->row_space;
    Arena *arena = &solver->job->scratch, mark = *arena;
    int rows = space->products.size;
    double ridge = solver->problem.ridge[space->terms[0]];
    Newton n = {solver->columns,
                space,
                rows,
                1 / ridge,
                !solver->problem.held[0],
                .counted = NEW(arena, int32_t, rows),
                .factor = matrix_new(arena, rows)};
    double **arrays[] = {&n.z, &n.slopes, &n.curvatures, &n.roots, &n.step, &n.rise, &n.work};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        *arrays[k] = NEW(arena, double, rows);
    CHECK_MEMORY(solver->job, arena);
    for (int i = 0; i < rows; i++) space->weights[i] *= ridge / space->last_ridge; /* θ stays */
    space->last_ridge = ridge;
    TRY(minimise(solver, &n));
    TRY(recover_terms(solver, &n));
    arena_release(arena, mark);
    return ODDS_OK;
}
