#include "linalg/cholesky.h"

#include <math.h>
#include <string.h>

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
    int first, last;
    double inverse_diagonal[STRIP]; /* 0 for a dependent column */
    double *panels;                 /* the strip's part of those rows, transposed and packed */
} Strip;

/* On entry `pivots` holds the old diagonal. Each column is taken from all the later ones. */
static void factor_corner(Strip *strip, double floor, double *pivots) {
    int size = strip->last - strip->first;
    int64_t stride = strip->matrix->stride;
    double *corner = matrix_row(strip->matrix, strip->first) + strip->first;
    double upper[STRIP][STRIP];
    for (int i = 0; i < size; i++)
        for (int j = 0; j < STRIP; j++)
            upper[i][j] = j >= i && j < size ? corner[j * stride + i] : 0;
    for (int j = 0; j < size; j++) {
        int from = j / PANEL_DOUBLES * PANEL_DOUBLES;
        double *column = upper[j], less[STRIP];
        for (int k = 0; k < j; k++) less[k] = -upper[k][j];
        strip->kernel->multiply(&(Product){1, j, (int)round_up(size, PANEL_DOUBLES) - from, less, 0,
                                           1, upper[0] + from, STRIP, column + from, .c_row = 0});
        double left = column[j], old = pivots[strip->first + j];
        bool independent = old > 0 && left > floor * old;
        double root = corner[j * stride + j] = sqrt(independent ? left : old > 0 ? old : 1);
        double inverse = strip->inverse_diagonal[j] = independent ? 1 / root : 0;
        pivots[strip->first + j] = independent ? left / old : 0;
        for (int i = j + 1; i < size; i++) corner[i * stride + j] = column[i] *= inverse;
    }
}

static void eliminate_band(void *context, int64_t band, int worker) {
    (void)worker;
    const Strip *strip = context;
    const Matrix *matrix = strip->matrix;
    int first = (int)band * ROWS_PER_TASK,
        rows = band_end(band, matrix->size - strip->last) - first;
    double *panels = strip->panels + first / PANEL_DOUBLES * PANEL_STEP;
    double *cells = matrix_row(matrix, strip->last + first) + strip->first;
    for (int i = 0; i < rows; i++) {
        double *packed = panels + i / PANEL_DOUBLES * PANEL_STEP + i % PANEL_DOUBLES;
        for (int j = 0; j < STRIP; j++) packed[j * PANEL_DOUBLES] = cells[i * matrix->stride + j];
    }
    Triangle corner = {STRIP, matrix_row(matrix, strip->first) + strip->first, matrix->stride,
                       strip->inverse_diagonal};
    strip->kernel->eliminate(&corner, panels, (rows - 1) / PANEL_DOUBLES + 1, PANEL_STEP);
    for (int i = 0; i < rows; i++) {
        const double *packed = panels + i / PANEL_DOUBLES * PANEL_STEP + i % PANEL_DOUBLES;
        for (int j = 0; j < STRIP; j++) cells[i * matrix->stride + j] = packed[j * PANEL_DOUBLES];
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
    Strip strip = {.kernel = kernels(), .matrix = matrix};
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

void cholesky_solve(const Matrix *factor, double *b) {
    const Kernels *kernel = kernels();
    for (int j = 0; j < factor->size; j++) {
        const double *row = matrix_row(factor, j);
        b[j] = (b[j] - kernel->dot(j, row, b)) / row[j];
    }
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
    Matrix *inverse;
    double *room; /* by worker, for one band of columns */
} Inversion;

/* The inverse's trailing corner is the inverse that the factor's trailing corner gives. */
static void invert_band(void *context, int64_t band, int worker) {
    const Inversion *inversion = context;
    const Matrix *whole = inversion->factor;
    int first = (int)band * ROWS_PER_TASK, width = band_end(band, whole->size) - first;
    Matrix factor = {whole->size - first, whole->stride, matrix_row(whole, first) + first};
    double *b = inversion->room + worker * whole->stride * ROWS_PER_TASK;
    memset(b, 0, (size_t)factor.size * ROWS_PER_TASK * sizeof *b);
    for (int k = 0; k < width; k++) b[k * ROWS_PER_TASK + k] = 1;
    cholesky_solve_many(&factor, b, (int)round_up(width, PANEL_DOUBLES), ROWS_PER_TASK);
    for (int j = 0; j < factor.size; j++)
        for (int k = 0; k < width && k <= j; k++)
            matrix_row(inversion->inverse, first + j)[first + k] =
                matrix_row(inversion->inverse, first + k)[first + j] = b[j * ROWS_PER_TASK + k];
}

odds_status cholesky_invert(Job *job, const Matrix *factor, Matrix *inverse) {
    Arena mark = job->scratch;
    int workers = factor->size >= SMALLEST_SHARED ? job->threads : 1;
    Inversion inversion = {factor, inverse,
                           NEW(&job->scratch, double, workers * factor->stride * ROWS_PER_TASK)};
    CHECK_MEMORY(job, &job->scratch);
    TRY(for_bands(job, factor->size, invert_band, &inversion));
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
