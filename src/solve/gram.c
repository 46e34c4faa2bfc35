#include "solve/gram.h"

#include <math.h>

#include "kernel/kernel.h"

void gram_eliminate_intercept(Curvature *curvature) {
    Matrix *gram = &curvature->matrix;
    int first = !curvature->held[0];
    double total = first ? fmax(gram->cells[0], 1e-300) : 1;
    for (int j = first; j < gram->size; j++) {
        double *row = matrix_row(gram, j), across = first ? row[0] : 0;
        if (first) gram->cells[j] = row[0] = across / total;
        for (int k = first; k <= j; k++)
            matrix_row(gram, k)[j] = row[k] = row[k] - across * gram->cells[k];
    }
}

/* The step s, the gradient's change y, and H·s, in the variables in which the intercept is apart.
 */
typedef struct {
    double *step, *change, *expected;
} Secant;

static void centre_secant(const Curvature *curvature, const Point *before, const Point *now,
                          const Secant *secant) {
    const Matrix *gram = &curvature->matrix;
    int first = !curvature->held[0], size = gram->size;
    for (int k = 0; k < size; k++) {
        int32_t j = curvature->terms[k];
        secant->step[k] = now->theta[j] - before->theta[j];
        secant->change[k] = now->loss_gradient[j] - before->loss_gradient[j];
        if (!first || k == 0) continue;
        secant->step[0] += gram_mean(curvature, k) * secant->step[k];
        secant->change[k] -= gram_mean(curvature, k) * secant->change[0];
    }
    if (first) secant->expected[0] = gram->cells[0] * secant->step[0];
    for (int k = first; k < size; k++)
        secant->expected[k] =
            kernels()->dot(size - first, matrix_row(gram, k) + first, secant->step + first);
}

/* H becomes ρ·(H - H·s·sᵀ·H / sᵀ·H·s) + y·yᵀ / yᵀ·s, which is BFGS after scaling by the change ρ of
 * the total curvature. Along a path the steps point much the same way, so one correction serves the
 * next penalty too. */
odds_status gram_learn_step(Job *job, Curvature *curvature, const Point *before, const Point *now) {
    Arena *arena = &job->scratch, mark = *arena;
    Matrix *gram = &curvature->matrix;
    int first = !curvature->held[0], size = gram->size;
    Secant secant = {NEW(arena, double, size), NEW(arena, double, size), NEW(arena, double, size)};
    double *restrict across = NEW(arena, double, size);
    CHECK_MEMORY(job, arena);
    centre_secant(curvature, before, now, &secant);
    const double *restrict y = secant.change, *restrict hs = secant.expected;
    double found = kernels()->dot(size, secant.step, y);
    double foreseen = kernels()->dot(size, secant.step, hs);
    if (found > 1e-3 * foreseen && found < 1e3 * foreseen) {
        double ratio = fmin(fmax(now->curvature / curvature->total, 0.25), 4);
        double add = 1 / found, take = ratio / foreseen, total = 1;
        for (int k = 0; first && k < size; k++)
            across[k] = add * y[0] * y[k] - take * hs[0] * hs[k];
        if (first) total = gram->cells[0] = fmax(ratio * gram->cells[0] + across[0], 1e-300);
        for (int j = first; j < size; j++) {
            double *restrict row = matrix_row(gram, j);
            double a = add * y[j], b = take * hs[j], c = across[j] / total;
            if (first) gram->cells[j] += c;
            for (int k = first; k < size; k++)
                row[k] = ratio * row[k] + a * y[k] - b * hs[k] - c * across[k];
        }
        curvature->total = now->curvature;
    }
    arena_release(arena, mark);
    return ODDS_OK;
}
