/* The loops over dense cells, in both layouts, and over plain arrays. */
#include "kernel/sets.h"

static double *cell(const Cells *x, int i, int j) {
    return (double *)(x->by_row ? x->by_row + i * x->stride + j : x->by_column[j] + i);
}

/* The missing values between rows hold NaN, which would show in any result that used them. */
static Cells cells_by_row(int rows, int width, int gap) {
    int stride = width + gap, count = rows ? rows * stride - gap : 0;
    double *numbers = new_numbers(count);
    for (int at = 0; at < count; at++)
        if (at % stride >= width) numbers[at] = NAN;
    return (Cells){.rows = rows, .width = width, .by_row = numbers, .stride = stride};
}

static Cells cells_by_column(int rows, int width) {
    const double **columns = new_array(width, sizeof *columns);
    for (int j = 0; j < width; j++) columns[j] = new_numbers(rows);
    return (Cells){.rows = rows, .width = width, .by_column = columns};
}

static void on_every_shape(void (*check)(const Cells *)) {
    FOR_EACH (rows, LENGTHS) {
        FOR_EACH (width, LENGTHS) {
            Cells layouts[] = {cells_by_row(*rows, *width, 0), cells_by_row(*rows, *width, 3),
                               cells_by_column(*rows, *width)};
            for (int k = 0; k < COUNT(layouts); k++) check(&layouts[k]);
            free_arrays();
        }
    }
}

static void check_scores(const Cells *x) {
    double *w = new_numbers(x->width), *before = new_numbers(x->rows);
    double *z = new_copy(before, x->rows);
    kernel->scores(x, w, z);
    for (int i = 0; i < x->rows; i++) {
        Sum want = sum_from(before[i]);
        for (int j = 0; j < x->width; j++) add(&want, (long double)*cell(x, i, j) * w[j]);
        assert_sum(z[i], want, DBL_EPSILON);
    }
}

TEST(scores_add_each_rows_dot_product) {
    on_every_shape(check_scores);
}

static void check_gradient(const Cells *x) {
    double *r = new_numbers(x->rows), *before = new_numbers(x->width);
    double *g = new_copy(before, x->width);
    kernel->gradient(x, r, g);
    for (int j = 0; j < x->width; j++) {
        Sum want = sum_from(before[j]);
        for (int i = 0; i < x->rows; i++) add(&want, (long double)*cell(x, i, j) * r[i]);
        assert_sum(g[j], want, DBL_EPSILON);
    }
}

TEST(the_gradient_adds_each_columns_dot_product) {
    on_every_shape(check_gradient);
}

static double deviation(const Cells *x, const Moments *moments, int i, int j) {
    return (*cell(x, i, j) - moments->centre[j]) * moments->inverse_unit[j];
}

static void check_weighted_moments(const Cells *x, const double *s) {
    int rows = x->rows, width = x->width;
    double *before = new_weights(rows + width), *norms = new_copy(before, rows);
    Moments got = {.centre = new_numbers(width),
                   .inverse_unit = new_numbers(width),
                   .sum = new_copy(before, width),
                   .squares = new_copy(before, width),
                   .low = new_copy(before, width),
                   .high = new_copy(before, width)};
    kernel->moments(x, s, &got, norms);
    for (int j = 0; j < width; j++) {
        Sum sum = sum_from(before[j]), squares = sum;
        double low = before[j], high = low;
        for (int i = 0; i < rows; i++) {
            if (s && s[i] == 0) continue;
            double d = deviation(x, &got, i, j);
            long double weighted = (long double)d * (s ? s[i] : 1);
            add(&sum, weighted);
            add(&squares, weighted * d);
            low = fmin(low, *cell(x, i, j));
            high = fmax(high, *cell(x, i, j));
        }
        assert_sum(got.sum[j], sum, DBL_EPSILON);
        assert_sum(got.squares[j], squares, DBL_EPSILON);
        assert_near(got.low[j], low, 0);
        assert_near(got.high[j], high, 0);
    }
    for (int i = 0; i < rows; i++) {
        Sum norm = sum_from(before[i]);
        for (int j = 0; j < width && (!s || s[i] > 0); j++) {
            long double d = deviation(x, &got, i, j);
            add(&norm, d * d);
        }
        assert_sum(norms[i], norm, DBL_EPSILON);
    }
}

static void check_moments(const Cells *x) {
    check_weighted_moments(x, NULL);
    double *s = new_weights(x->rows);
    for (int i = 0; i < x->rows; i++)
        for (int j = 0; j < x->width && s[i] == 0; j++) *cell(x, i, j) = j % 2 ? NAN : INFINITY;
    check_weighted_moments(x, s);
}

TEST(moments_pass_over_rows_of_no_weight) {
    on_every_shape(check_moments);
}

TEST(widening_is_exact) {
    FOR_EACH (width, LENGTHS) {
        for (int rows = 1; rows <= 5; rows++) {
            int stride = *width + rows % 3, count = (rows - 1) * stride + *width;
            const double *numbers = new_numbers(count);
            float *from = new_array(count, sizeof *from);
            for (int at = 0; at < count; at++)
                from[at] = (float)(numbers[at] * (at % 7 ? 1 : at % 2 ? 1e-42 : 1e36));
            double *to = new_numbers(rows * *width);
            kernel->widen(from, stride, rows, *width, to);
            for (int at = 0; at < rows * *width; at++)
                assert_near(to[at], from[at / *width * stride + at % *width], 0);
            free_arrays();
        }
    }
}

TEST(sums_dot_products_and_scaled_additions_take_any_length) {
    for (int count = 0; count <= 150; count++) {
        double *a = new_numbers(count), *b = new_numbers(count), *y = new_copy(b, count);
        kernel->add_scaled(count, -0.3, a, y);
        Sum sum = {0}, dot = {0};
        for (int i = 0; i < count; i++) {
            add(&sum, a[i]);
            add(&dot, (long double)a[i] * b[i]);
            Sum entry = sum_from(b[i]);
            add(&entry, -0.3 * (long double)a[i]);
            assert_sum(y[i], entry, DBL_EPSILON);
        }
        assert_sum(kernel->sum(count, a), sum, DBL_EPSILON);
        assert_sum(kernel->dot(count, a, b), dot, DBL_EPSILON);
        free_arrays();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_add_each_rows_dot_product),
        cmocka_unit_test(the_gradient_adds_each_columns_dot_product),
        cmocka_unit_test(moments_pass_over_rows_of_no_weight),
        cmocka_unit_test(widening_is_exact),
        cmocka_unit_test(sums_dot_products_and_scaled_additions_take_any_length),
    };
    return run_on_every_set(tests, COUNT(tests));
}
