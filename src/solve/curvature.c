#include "solve/curvature.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/kernel.h"
#include "linalg/cholesky.h"

enum { MOST_RECENTRINGS = 2 };
static const double LEAST_SLACK = 1e-11;

odds_status curvature_open(Job *job, const Rows *rows, const bool *held, int capacity,
                           Curvature *curvature) {
    Arena *arena = &job->scratch;
    int32_t terms = rows->parameters, free_count = 0;
    for (int32_t j = 0; j < terms; j++) free_count += !held[j];
    if (capacity > free_count) capacity = free_count;
    *curvature = (Curvature){.held = held,
                             .free_count = free_count,
                             .terms = NEW(arena, int32_t, capacity),
                             .centre = NEW(arena, double, terms),
                             .next_centre = NEW(arena, double, terms),
                             .pivots = NEW(arena, double, capacity),
                             .work = NEW(arena, double, capacity),
                             .mean = NEW(arena, double, terms),
                             .spread = NEW(arena, double, terms),
                             .lift = NEW(arena, double, rows->x.group_count ? terms : 0),
                             .factors = NEW(arena, GroupFactor, rows->x.group_count)};
    CHECK_MEMORY(job, arena);
    int count = 0;
    for (int32_t j = 0; j < terms; j++) {
        if (rows->x.dense[j] && !held[0]) curvature->next_centre[j] = rows->x.mean[j];
        if (!held[j] && count < capacity) curvature->terms[count++] = j;
    }
    curvature->block = (Block){curvature->terms, count, curvature->centre};
    return ODDS_OK;
}

/* The k-th largest, from 0, by Hoare's selection. It reorders the values. */
static double select_largest(double *values, int32_t count, int32_t k) {
    for (int32_t low = 0, high = count - 1; low < high;) {
        double pivot = values[k];
        int32_t i = low, j = high;
        while (i <= j) {
            while (values[i] > pivot) i++;
            while (values[j] < pivot) j--;
            if (i > j) break;
            double kept = values[i];
            values[i++] = values[j];
            values[j--] = kept;
        }
        if (j < k) low = i;
        if (k < i) high = j;
    }
    return values[k];
}

odds_status curvature_choose(Job *job, Curvature *curvature, int32_t terms, const double *priority,
                             int count) {
    Arena mark = job->scratch;
    const bool *held = curvature->held;
    double *values = NEW(&job->scratch, double, terms);
    CHECK_MEMORY(job, &job->scratch);
    if (count > curvature->free_count) count = curvature->free_count;
    int32_t candidates = 0, wanted = count - !held[0], ties = wanted, taken = 0;
    for (int32_t j = 1; j < terms; j++)
        if (!held[j] && priority[j] > 0) values[candidates++] = priority[j];
    if (wanted > candidates) ties = wanted = candidates;
    double least = wanted > 0 ? select_largest(values, candidates, wanted - 1) : (double)INFINITY;
    for (int32_t k = 0; k < candidates; k++) ties -= values[k] > least;
    for (int32_t j = 0; j < terms; j++)
        if (!held[j] && (j == 0 || priority[j] > least || (priority[j] == least && ties-- > 0)))
            curvature->terms[taken++] = j;
    curvature->block.count = taken;
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* A block that has grown will likely grow again. */
odds_status curvature_reserve(Job *job, Curvature *curvature) {
    int size = curvature->block.count;
    if (size > curvature->room || !curvature->room) {
        int ample = curvature->room > 1 ? size + size / 2 : size + 1;
        curvature->room = ample < curvature->free_count ? ample : curvature->free_count;
        curvature->matrix = matrix_new(&job->scratch, curvature->room);
        if (curvature->keeps_unfactored && curvature_is_whole(curvature))
            curvature->unfactored = matrix_new(&job->scratch, size);
        CHECK_MEMORY(job, &job->scratch);
    }
    curvature->matrix.size = size;
    curvature->matrix.stride = matrix_stride(size);
    return ODDS_OK;
}

void curvature_borrow(Curvature *curvature, const Curvature *from, int32_t terms) {
    memcpy(curvature->centre, from->centre, (size_t)terms * sizeof(double));
    memcpy(curvature->next_centre, from->next_centre, (size_t)terms * sizeof(double));
    curvature->matrix = from->matrix;
    curvature->room = 0;
    curvature->total = from->total;
    curvature->smallest_pivot = from->smallest_pivot;
}

/* Aims each dense term's next centre at its mean under the Hessian's weights. True if one lay so
 * far from it, ten deviations, that the matrix has lost digits. */
static bool recentre(Curvature *curvature, const Rows *rows) {
    const Matrix *hessian = &curvature->matrix;
    if (curvature->held[0] || !(matrix_at(hessian, 0, 0) > 1e-200)) return false;
    bool far = false;
    for (int k = 1; k < hessian->size; k++) {
        int32_t term = curvature->terms[k];
        double offset = matrix_at(hessian, k, 0) / matrix_at(hessian, 0, 0);
        if (!rows->x.dense[term] || !isfinite(offset)) continue;
        curvature->next_centre[term] += offset;
        far |= offset * matrix_at(hessian, k, 0) > 0.99 * matrix_at(hessian, k, k);
    }
    return far;
}

odds_status curvature_measure(Job *job, Curvature *curvature, Rows *rows, Sums *sums) {
    bool whole = curvature_is_whole(curvature);
    TRY(curvature_reserve(job, curvature));
    sums->hessian = &curvature->matrix;
    sums->block = curvature->block;
    sums->sample_rows = curvature->sample_rows < (double)rows->count ? curvature->sample_rows : 0;
    sums->single = curvature->single;
    sums->importance = curvature->importance;
    sums->first_moment = whole ? NULL : curvature->mean;
    sums->second_moment = whole ? NULL : curvature->spread;
    for (int attempt = 0; attempt <= MOST_RECENTRINGS; attempt++) {
        memcpy(curvature->centre, curvature->next_centre,
               (size_t)rows->parameters * sizeof(double));
        TRY(rows->sum(job, rows, sums));
        if (!recentre(curvature, rows)) break;
    }
    curvature->total = sums->curvature;
    curvature->importance = sums->importance;
    curvature->exact = whole && sums->sample_rows == 0 && !sums->single;
    return ODDS_OK;
}

/* Within a group the centred Hessian is A - d·dᵀ/total, where dⱼ = Σ hᵢ over term j's rows and A is
 * d plus the ridge on a diagonal. Its inverse is A⁻¹ + w·wᵀ/slack, with the lift w = A⁻¹·d and
 * slack = total - d·w (Sherman and Morrison). The second part is large: raising all of a group and
 * lowering the intercept changes few scores or none. The gain is 1/slack, less what the block's own
 * factor adds. */
static GroupFactor factor_group(const Curvature *curvature, TermGroup group) {
    double total = fmax(curvature->total, 1e-300), taken = 0, taken_in_block = 0;
    for (int32_t j = group.first; j < group.first + group.count; j++) {
        double own = total * curvature->mean[j], inverse = 1 / (own + curvature->ridge[j]);
        if (curvature->held[j] || !isfinite(inverse)) continue;
        curvature->lift[j] = own * inverse;
        taken += curvature->mean[j] * curvature->lift[j];
        if (curvature->spread[j] == 0) taken_in_block += curvature->mean[j] * curvature->lift[j];
        else curvature->spread[j] = inverse;
    }
    bool slack = taken < 1 - LEAST_SLACK;
    return (GroupFactor){taken, slack ? (1 / (1 - taken) - 1 / (1 - taken_in_block)) / total : 0,
                         0};
}

/* Turns the moments of the terms outside the block into centres and inverse diagonals. */
static void factor_diagonal(Curvature *curvature, const Rows *rows) {
    const double total = fmax(curvature->total, 1e-300), share = curvature->held[0] ? 0 : 1 / total;
    const Predictors x = rows->x;
    double *restrict mean = curvature->mean, *restrict spread = curvature->spread;
    const double *ridge = curvature->ridge;
    const bool *held = curvature->held;
    for (int32_t j = 0, count = rows->parameters; j < count; j++) {
        double square = x.dense[j] ? total * (x.variance[j] + x.mean[j] * x.mean[j]) : spread[j];
        mean[j] = !x.dense[j] ? mean[j] * share : held[0] ? 0 : x.mean[j];
        double centred = square - total * mean[j] * mean[j], least = 1e-12 * square;
        double diagonal = (centred > least ? centred : least) + ridge[j];
        spread[j] = held[j] || !(diagonal > 0) ? 0 : 1 / diagonal;
    }
    for (int k = 0; k < curvature->block.count; k++) spread[curvature->terms[k]] = 0;
    for (int32_t g = 0; g < curvature->group_count; g++)
        curvature->factors[g] = factor_group(curvature, curvature->groups[g]);
}

static void copy_triangle(const Matrix *from, const Matrix *to) {
    for (int j = 0; j < from->size; j++)
        memcpy(matrix_row(to, j), matrix_row(from, j), ((size_t)j + 1) * sizeof(double));
}

bool curvature_unfactor(Curvature *curvature) {
    if (!curvature->unfactored.cells || !curvature_is_whole(curvature)) return false;
    copy_triangle(&curvature->unfactored, &curvature->matrix);
    return true;
}

odds_status curvature_factor(Job *job, Curvature *curvature, const Rows *rows, const double *ridge,
                             double floor) {
    Matrix *matrix = &curvature->matrix;
    curvature->ridge = ridge;
    if (curvature->unfactored.cells) copy_triangle(matrix, &curvature->unfactored);
    for (int k = 0; ridge && k < matrix->size; k++)
        matrix_row(matrix, k)[k] += ridge[curvature->terms[k]];
    TRY(cholesky_factor(job, matrix, floor, curvature->pivots));
    curvature->smallest_pivot = 1;
    for (int k = 0; k < matrix->size; k++)
        curvature->smallest_pivot = fmin(curvature->smallest_pivot, curvature->pivots[k]);
    if (!curvature_is_whole(curvature)) factor_diagonal(curvature, rows);
    return ODDS_OK;
}

/* Returns Σ centreⱼ·stepⱼ over what it adds. */
static double solve_outside_block(const Curvature *curvature, int32_t terms,
                                  double *restrict vector) {
    const Kernels *kernel = kernels();
    const double intercept_slope = vector[0], *mean = curvature->mean, *spread = curvature->spread;
    for (int32_t g = 0; g < curvature->group_count; g++) {
        TermGroup group = curvature->groups[g];
        GroupFactor *factor = &curvature->factors[g];
        double slope =
            kernel->dot(group.count, curvature->lift + group.first, vector + group.first);
        factor->along = (slope - factor->taken * intercept_slope) * factor->gain;
    }
    for (int32_t j = 0; j < terms; j++)
        vector[j] = (vector[j] - mean[j] * intercept_slope) * spread[j];
    for (int32_t g = 0; g < curvature->group_count; g++) {
        TermGroup group = curvature->groups[g];
        kernel->add_scaled(group.count, curvature->factors[g].along, curvature->lift + group.first,
                           vector + group.first);
    }
    return kernel->dot(terms, mean, vector);
}

/* In centred variables the intercept stands for θ₀ + Σ centreⱼ·θⱼ. */
void curvature_solve(const Curvature *curvature, int32_t terms, double *vector) {
    const Block *block = &curvature->block;
    double moved = 0;
    for (int k = 0; k < block->count; k++)
        curvature->work[k] = vector[block->terms[k]] - block->centre[block->terms[k]] * vector[0];
    cholesky_solve(&curvature->matrix, curvature->work);
    if (curvature_is_whole(curvature)) memset(vector, 0, (size_t)terms * sizeof *vector);
    else moved = solve_outside_block(curvature, terms, vector);
    for (int k = 0; k < block->count; k++) {
        vector[block->terms[k]] += curvature->work[k];
        moved += block->centre[block->terms[k]] * curvature->work[k];
    }
    vector[0] -= moved;
}
