/* The blocked factorisation against the textbook's, at sizes on either side of each block's edge.
 */
#include "check.h"
#include "linalg/cholesky.h"

static const int SIZES[] = {1, 2, 7, 47, 48, 49, 97, 250, 0};
static const double FLOOR = 1e-11;

/* `size` random columns of 2·size + 5 rows, in units that span twelve decades. */
typedef struct {
    int size, rows;
    double *cells;
} Columns;

static double *column(const Columns *columns, int j) {
    return columns->cells + j * columns->rows;
}

static Columns random_columns(Job *job, int size) {
    Random random = {(uint64_t)size, 0};
    Columns columns = {size, 2 * size + 5, NEW(&job->kept, double, (2 * size + 5) * size)};
    for (int j = 0; j < size; j++) {
        double unit = pow(10, 12 * random_uniform(&random) - 6);
        for (int i = 0; i < columns.rows; i++)
            column(&columns, j)[i] = unit * random_normal(&random);
    }
    return columns;
}

static Matrix gram(Job *job, const Columns *columns) {
    Matrix matrix = matrix_new(&job->kept, columns->size);
    for (int j = 0; j < columns->size; j++)
        for (int k = 0; k <= j; k++)
            for (int i = 0; i < columns->rows; i++)
                matrix_row(&matrix, j)[k] += column(columns, j)[i] * column(columns, k)[i];
    return matrix;
}

static double length(const Matrix *gram, int j) {
    return sqrt(matrix_at(gram, j, j));
}

static Matrix plain_factor(Job *job, const Matrix *matrix) {
    Matrix factor = matrix_new(&job->kept, matrix->size);
    for (int j = 0; j < matrix->size; j++) {
        for (int k = 0; k <= j; k++) {
            double left = matrix_at(matrix, j, k);
            for (int i = 0; i < k; i++) left -= matrix_at(&factor, j, i) * matrix_at(&factor, k, i);
            matrix_row(&factor, j)[k] = k == j ? sqrt(left) : left / matrix_at(&factor, k, k);
        }
    }
    return factor;
}

typedef struct {
    Matrix matrix, factor;
    double *pivots;
} Factored;

static Factored factored(Job *job, const Columns *columns) {
    Factored made = {gram(job, columns), gram(job, columns),
                     NEW(&job->kept, double, columns->size)};
    assert_ok(job, cholesky_factor(job, &made.factor, FLOOR, made.pivots));
    return made;
}

static void for_each_size(void (*check)(Job *, const Factored *)) {
    for (const int *size = SIZES; *size; size++) {
        Job job;
        job_begin(&job, NULL);
        Columns columns = random_columns(&job, *size);
        Factored made = factored(&job, &columns);
        check(&job, &made);
        job_end(&job, ODDS_OK, NULL);
    }
}

static void check_factor(Job *job, const Factored *made) {
    Matrix plain = plain_factor(job, &made->matrix);
    double log_determinant = 0;
    for (int j = 0; j < plain.size; j++) {
        double unit = length(&made->matrix, j), diagonal = matrix_at(&plain, j, j);
        for (int k = 0; k <= j; k++)
            assert_near(matrix_at(&made->factor, j, k), matrix_at(&plain, j, k), 1e-13 * unit);
        assert_near(made->pivots[j], pow(diagonal / unit, 2), 1e-13);
        log_determinant += 2 * log(diagonal);
    }
    assert_near(cholesky_log_determinant(&made->factor), log_determinant, 1e-10);
}

TEST(the_factor_is_the_textbooks) {
    for_each_size(check_factor);
}

static void check_solution(Job *job, const Factored *made) {
    const Matrix *matrix = &made->matrix;
    double *b = NEW(&job->kept, double, matrix->size);
    for (int j = 0; j < matrix->size; j++)
        for (int k = 0; k < matrix->size; k++)
            b[j] += matrix_at(matrix, j, k) * sin(k + 1) / length(matrix, k);
    cholesky_solve(&made->factor, b);
    for (int k = 0; k < matrix->size; k++) assert_near(b[k] * length(matrix, k), sin(k + 1), 1e-12);
}

TEST(a_known_solution_is_found) {
    for_each_size(check_solution);
}

static void check_inverse(Job *job, const Factored *made) {
    const Matrix *matrix = &made->matrix;
    Matrix inverse = matrix_new(&job->kept, matrix->size);
    assert_ok(job, cholesky_invert(job, &made->factor, &inverse));
    for (int j = 0; j < matrix->size; j++) {
        for (int k = 0; k < matrix->size; k++) {
            double product = 0;
            for (int i = 0; i < matrix->size; i++)
                product += matrix_row(&inverse, j)[i] * matrix_at(matrix, i, k);
            assert_near(product * length(matrix, j) / length(matrix, k), j == k, 1e-12);
        }
    }
}

TEST(both_triangles_of_the_inverse_undo_the_matrix) {
    for_each_size(check_inverse);
}

/* Column j becomes a blend of two earlier ones, plus `own` of itself; all at unit length. */
static void blend(Columns *columns, const Matrix *gram, int j, int a, int b, double own) {
    for (int i = 0; i < columns->rows; i++)
        column(columns, j)[i] = column(columns, a)[i] / length(gram, a) -
                                column(columns, b)[i] / length(gram, b) +
                                own * column(columns, j)[i] / length(gram, j);
}

TEST(dependent_columns_are_reported_and_leave_the_others_as_without_them) {
    enum { SIZE = 110, ZEROS = 3, IN_ITS_STRIP = 20, ACROSS_STRIPS = 96, NEARLY = SIZE - 1 };
    Job job;
    job_begin(&job, NULL);
    Columns columns = random_columns(&job, SIZE), others = random_columns(&job, SIZE);
    Matrix before = gram(&job, &columns);
    memset(column(&columns, ZEROS), 0, (size_t)columns.rows * sizeof(double));
    blend(&columns, &before, IN_ITS_STRIP, 0, 19, 0);
    blend(&columns, &before, ACROSS_STRIPS, 5, 60, 1e-7);
    blend(&columns, &before, NEARLY, 5, 70, 1e-4);
    Factored made = factored(&job, &columns);

    int kept[SIZE];
    others.size = 0;
    for (int j = 0; j < SIZE; j++) {
        bool dependent = j == ZEROS || j == IN_ITS_STRIP || j == ACROSS_STRIPS;
        assert_int_equal(made.pivots[j] == 0, dependent);
        assert_true(matrix_at(&made.factor, j, j) > 0);
        if (dependent) continue;
        memcpy(column(&others, others.size), column(&columns, j),
               (size_t)columns.rows * sizeof(double));
        kept[others.size++] = j;
    }
    Factored without = factored(&job, &others);
    for (int j = 0; j < others.size; j++)
        assert_near(made.pivots[kept[j]], without.pivots[j], 1e-13);
    job_end(&job, ODDS_OK, NULL);
}

TEST(any_threads_give_the_same_bits) {
    enum { SIZE = 300 };
    Job jobs[2];
    Matrix inverses[2];
    for (int k = 0; k < 2; k++) {
        job_begin(&jobs[k], NULL);
        jobs[k].threads = 1 + 2 * k;
        Columns columns = random_columns(&jobs[k], SIZE);
        Factored made = factored(&jobs[k], &columns);
        inverses[k] = matrix_new(&jobs[k].kept, SIZE);
        assert_ok(&jobs[k], cholesky_invert(&jobs[k], &made.factor, &inverses[k]));
    }
    for (int j = 0; j < SIZE; j++)
        assert_memory_equal(matrix_row(&inverses[0], j), matrix_row(&inverses[1], j),
                            SIZE * sizeof(double));
    for (int k = 0; k < 2; k++) job_end(&jobs[k], ODDS_OK, NULL);
}

static void check_many_columns(Job *job, const Factored *made) {
    enum { WIDTH = 16, STRIDE = 24 };
    const Matrix *matrix = &made->matrix;
    int size = matrix->size;
    double *many = NEW(&job->kept, double, size *STRIDE),
           *each = NEW(&job->kept, double, size *WIDTH);
    for (int j = 0; j < size; j++)
        for (int k = 0; k < WIDTH; k++)
            many[j * STRIDE + k] = each[k * size + j] = sin(j + 100.0 * k) * length(matrix, j);
    cholesky_solve_many(&made->factor, many, WIDTH, STRIDE);
    for (int k = 0; k < WIDTH; k++) {
        cholesky_solve(&made->factor, each + k * size);
        for (int j = 0; j < size; j++)
            assert_near(many[j * STRIDE + k] * length(matrix, j),
                        each[k * size + j] * length(matrix, j), 1e-11);
    }
}

TEST(many_columns_are_solved_as_each_alone) {
    for_each_size(check_many_columns);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_factor_is_the_textbooks),
        cmocka_unit_test(a_known_solution_is_found),
        cmocka_unit_test(many_columns_are_solved_as_each_alone),
        cmocka_unit_test(both_triangles_of_the_inverse_undo_the_matrix),
        cmocka_unit_test(dependent_columns_are_reported_and_leave_the_others_as_without_them),
        cmocka_unit_test(any_threads_give_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
