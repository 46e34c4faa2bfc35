#include "linalg/cholesky.h"

#include <math.h>

#include "base/parallel.h"
#include "kernel/kernel.h"

enum {
    STRIP = 48, /* columns factored before the rest is updated */
    ROWS_PER_TASK = 32,
    SOLVED_ROWS = 24,
    SMALLEST_SHARED = 192, /* smaller matrices are not worth a second thread */
    PANEL_STEP = (STRIP + 1) * PANEL_DOUBLES
};

/* Runs `task` on each band of ROWS_PER_TASK rows. */
static odds_status for_bands(Job *job, int rows, Task task, void *context) {
    int bands = (rows + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
    if (rows >= SMALLEST_SHARED) return parallel_for(job, bands, task, context);
    for (int band = 0; band < bands; band++) task(context, band, 0);
    return ODDS_OK;
}

static int band_end(int64_t band, int rows) {
    return (band + 1) * ROWS_PER_TASK < rows ? (int)(band + 1) * ROWS_PER_TASK : rows;
}

/* Columns `first` up to `last`, and the rows below them. */
typedef struct {
    const Kernels *kernel;
    Matrix *matrix;
    const double *pivots;
    int first, last;
    double *panels; /* the strip's part of those rows, transposed and packed */
} Strip;

static void eliminate(const Strip *strip, double *row, int j) {
    const double *upper = matrix_row(strip->matrix, j);
    double known = strip->kernel->dot(j - strip->first, row + strip->first, upper + strip->first);
    row[j] = strip->pivots[j] > 0 ? (row[j] - known) / upper[j] : 0;
}

/* On entry `pivots` holds the old diagonal. */
static void factor_corner(const Strip *strip, double floor, double *pivots) {
    for (int j = strip->first; j < strip->last; j++) {
        double *row = matrix_row(strip->matrix, j), *part = row + strip->first;
        double left = row[j] - strip->kernel->dot(j - strip->first, part, part);
        double old = pivots[j];
        bool independent = old > 0 && left > floor * old;
        row[j] = sqrt(independent ? left : old > 0 ? old : 1);
        pivots[j] = independent ? left / old : 0;
        for (int i = j + 1; i < strip->last; i++) eliminate(strip, matrix_row(strip->matrix, i), j);
    }
}

static void eliminate_band(void *context, int64_t band, int worker) {
    (void)worker;
    const Strip *strip = context;
    int end = band_end(band, strip->matrix->size - strip->last);
    for (int j = strip->first; j < strip->last; j++) {
        for (int i = (int)band * ROWS_PER_TASK; i < end; i++) {
            double *row = matrix_row(strip->matrix, strip->last + i);
            eliminate(strip, row, j);
            strip->panels[i / PANEL_DOUBLES * PANEL_STEP + (j - strip->first) * PANEL_DOUBLES +
                          i % PANEL_DOUBLES] = row[j];
        }
    }
}

static void update_band(void *context, int64_t band, int worker) {
    (void)worker;
    const Strip *strip = context;
    const Matrix *matrix = strip->matrix;
    strip->kernel->gram(strip->panels, STRIP, PANEL_STEP, (int)band * ROWS_PER_TASK,
                        band_end(band, matrix->size - strip->last), -1,
                        matrix_row(matrix, strip->last) + strip->last, matrix->stride);
}

odds_status cholesky_factor(Job *job, Matrix *matrix, double floor, double *pivots) {
    Arena mark = job->scratch;
    int size = matrix->size;
    Strip strip = {kernels(), matrix, pivots, 0, 0, NULL};
    if (size > STRIP) strip.panels = NEW(&job->scratch, double, size / PANEL_DOUBLES * PANEL_STEP);
    CHECK_MEMORY(job, &job->scratch);
    for (int j = 0; j < size; j++) pivots[j] = matrix_row(matrix, j)[j];
    for (; strip.first < size; strip.first = strip.last) {
        strip.last = strip.first + STRIP < size ? strip.first + STRIP : size;
        factor_corner(&strip, floor, pivots);
        TRY(for_bands(job, size - strip.last, eliminate_band, &strip));
        TRY(for_bands(job, size - strip.last, update_band, &strip));
    }
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* b becomes L⁻¹·b, given that its entries before `first` are 0. */
static void solve_forward(const Matrix *factor, int first, double *b) {
    const Kernels *kernel = kernels();
    for (int j = first; j < factor->size; j++) {
        const double *row = matrix_row(factor, j);
        b[j] = (b[j] - kernel->dot(j - first, row + first, b + first)) / row[j];
    }
}

void cholesky_solve(const Matrix *factor, double *b) {
    const Kernels *kernel = kernels();
    solve_forward(factor, 0, b);
    for (int j = factor->size - 1; j >= 0; j--) {
        const double *row = matrix_row(factor, j);
        b[j] /= row[j];
        kernel->add_scaled(j, -b[j], row, b);
    }
}

/* row = factor·row */
static void scale_row(double *row, int width, double factor) {
    for (int k = 0; k < width; k++) row[k] *= factor;
}

/* A product only adds, so each half leaves its answer negated. A band of rows takes what is known
 * before it in one product, and then each row what is known within it. */
void cholesky_solve_many(const Matrix *factor, double *b, int width, int64_t stride) {
    const Kernels *kernel = kernels();
    int size = factor->size;
    for (int first = 0; first < size; first += SOLVED_ROWS) {
        int end = first + SOLVED_ROWS < size ? first + SOLVED_ROWS : size;
        kernel->multiply(&(Product){end - first, first, width, matrix_row(factor, first),
                                    factor->stride, 1, b, stride, b + first * stride,
                                    .c_row = stride});
        for (int j = first; j < end; j++) {
            kernel->multiply(&(Product){1, j - first, width, matrix_row(factor, j) + first, 0, 1,
                                        b + first * stride, stride, b + j * stride,
                                        .c_row = stride});
            scale_row(b + j * stride, width, -1 / matrix_row(factor, j)[j]);
        }
    }
    for (int end = size; end > 0; end -= SOLVED_ROWS) {
        int first = end > SOLVED_ROWS ? end - SOLVED_ROWS : 0;
        kernel->multiply(&(Product){end - first, size - end, width, matrix_row(factor, end) + first,
                                    1, factor->stride, b + end * stride, stride, b + first * stride,
                                    .c_row = stride});
        for (int j = end - 1; j >= first; j--) {
            kernel->multiply(&(Product){1, end - j - 1, width, matrix_row(factor, j + 1) + j, 0,
                                        factor->stride, b + (j + 1) * stride, stride,
                                        b + j * stride, .c_row = stride});
            scale_row(b + j * stride, width, -1 / matrix_row(factor, j)[j]);
        }
    }
}

double cholesky_log_determinant(const Matrix *factor) {
    double sum = 0;
    for (int j = 0; j < factor->size; j++) sum += 2 * log(matrix_row(factor, j)[j]);
    return sum;
}

typedef struct {
    const Matrix *factor;
    Matrix columns; /* row j is column j of L⁻¹ */
    Matrix *inverse;
} Inversion;

static void invert_band(void *context, int64_t band, int worker) {
    (void)worker;
    const Inversion *inversion = context;
    for (int j = (int)band * ROWS_PER_TASK; j < band_end(band, inversion->factor->size); j++) {
        matrix_row(&inversion->columns, j)[j] = 1;
        solve_forward(inversion->factor, j, matrix_row(&inversion->columns, j));
    }
}

static void multiply_band(void *context, int64_t band, int worker) {
    (void)worker;
    const Inversion *inversion = context;
    const Kernels *kernel = kernels();
    int size = inversion->factor->size, first = (int)band * ROWS_PER_TASK,
        end = band_end(band, size);
    for (int k = 0; k < end; k++) {
        for (int j = k > first ? k : first; j < end; j++) {
            double entry = kernel->dot(size - j, matrix_row(&inversion->columns, j) + j,
                                       matrix_row(&inversion->columns, k) + j);
            matrix_row(inversion->inverse, j)[k] = matrix_row(inversion->inverse, k)[j] = entry;
        }
    }
}

odds_status cholesky_invert(Job *job, const Matrix *factor, Matrix *inverse) {
    Arena mark = job->scratch;
    Inversion inversion = {factor, matrix_new(&job->scratch, factor->size), inverse};
    CHECK_MEMORY(job, &job->scratch);
    TRY(for_bands(job, factor->size, invert_band, &inversion));
    TRY(for_bands(job, factor->size, multiply_band, &inversion));
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
