/* The logistic link, from scores of 1e-300 to scores of 1e300. */
#include "kernel/sets.h"

static const double RELATIVE = 1e-15;
static const double UNDERFLOW = 4e-308; /* e⁻⁷⁰⁸: anything smaller may become 0 */

typedef struct {
    double loss, residual, curvature;
    double residual_size; /* of the two parts that cancel where y is a share */
} Row;

static long double softplus(long double z) {
    return fmaxl(z, 0) + log1pl(expl(-fabsl(z)));
}

static Row reference(double z, double y, double s) {
    if (s == 0) return (Row){0};
    long double e = expl(-fabsl(z)), p = (z >= 0 ? 1 : e) / (1 + e), q = (z >= 0 ? e : 1) / (1 + e);
    return (Row){.loss = (double)(s * (y * softplus(-z) + (1.0L - y) * softplus(z))),
                 .residual = (double)(s * ((1.0L - y) * p - y * q)),
                 .curvature = (double)(s * p * q),
                 .residual_size =
                     (double)(s * ((1.0L - y) * p + y * q) * (y > 0 && y < 1 ? 3 : 1))};
}

static void check_rows(int rows, const double *z, const double *y, const double *s) {
    double *residual = new_numbers(rows), *curvature = new_numbers(rows);
    double loss = kernel->link(rows, z, y, s, residual, curvature), lost = 0;
    Sum total = {0};
    for (int i = 0; i < rows; i++) {
        double weight = s ? s[i] : 1;
        Row want = reference(z[i], y[i], weight);
        add(&total, want.loss);
        lost += weight * UNDERFLOW;
        assert_near(residual[i], want.residual, RELATIVE * want.residual_size + weight * UNDERFLOW);
        assert_near(curvature[i], want.curvature, RELATIVE * want.curvature + weight * UNDERFLOW);
    }
    double error = RELATIVE + (rows - 1) * DBL_EPSILON / 2;
    assert_near(loss, (double)total.value, error * (double)total.size + lost);
    free_arrays();
}

static double *new_outcomes(int rows, int trials) {
    double *y = new_array(rows, sizeof *y);
    for (int i = 0; i < rows; i++) y[i] = (double)random_below(&draws, trials + 1) / trials;
    return y;
}

static double *new_repeats(int rows, double value) {
    double *values = new_array(rows, sizeof *values);
    for (int i = 0; i < rows; i++) values[i] = value;
    return values;
}

TEST(any_count_of_rows_with_weights_or_shares) {
    for (int rows = 0; rows <= 300; rows += 1 + rows / 40 * 7) {
        check_rows(rows, new_numbers(rows), new_outcomes(rows, 1), NULL);
        check_rows(rows, new_numbers(rows), new_outcomes(rows, 1), new_weights(rows));
        check_rows(rows, new_numbers(rows), new_outcomes(rows, 7), NULL);
        check_rows(rows, new_numbers(rows), new_outcomes(rows, 7), new_weights(rows));
    }
}

/* Alone and repeated, so that no larger loss hides this score's, in the tail or in a vector. */
static void check_score(double size) {
    static const int counts[] = {1, 16};
    FOR_EACH (rows, counts) {
        for (int k = 0; k < 4; k++) {
            double z = k / 2 ? size : -size, y = k % 2;
            check_rows(*rows, new_repeats(*rows, z), new_repeats(*rows, y), NULL);
            check_rows(*rows, new_repeats(*rows, z), new_repeats(*rows, y), new_weights(*rows));
        }
    }
}

TEST(extreme_scores_keep_their_digits) {
    static const double sizes[] = {0,   5e-324, 1e-300, 1e-17, 1e-8, M_LN2 / 2, 0.881373587019543,
                                   18,  36.7,   37.5,   700,   708,  708.001,   709.8,
                                   746, 1100,   3e9,    5e15,  1e19, 1e300};
    for (int k = 0; k < COUNT(sizes); k++) check_score(sizes[k]);
    for (int k = 0; k < 300; k++) check_score(720 * pow(random_uniform(&draws), 5));
}

TEST(a_row_of_no_weight_gives_zeros_whatever_its_score) {
    static const double scores[] = {NAN, INFINITY, -INFINITY, DBL_MAX};
    FOR_EACH (rows, LENGTHS) {
        double *z = new_numbers(*rows), *s = new_weights(*rows);
        for (int i = 0; i < *rows; i++)
            if (s[i] == 0) z[i] = scores[random_below(&draws, COUNT(scores))];
        check_rows(*rows, z, new_outcomes(*rows, 1), s);
    }
}

/* A line search must not take a step that overflowed for an improvement. */
TEST(a_score_that_is_no_number_spoils_the_loss) {
    enum { ROWS = 19 };
    for (int bad = 0; bad < ROWS; bad++) {
        double *z = new_numbers(ROWS);
        z[bad] = NAN;
        double loss = kernel->link(ROWS, z, new_outcomes(ROWS, 1), NULL, new_numbers(ROWS),
                                   new_numbers(ROWS));
        assert_true(isnan(loss) || loss > DBL_MAX);
        free_arrays();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_count_of_rows_with_weights_or_shares),
        cmocka_unit_test(extreme_scores_keep_their_digits),
        cmocka_unit_test(a_row_of_no_weight_gives_zeros_whatever_its_score),
        cmocka_unit_test(a_score_that_is_no_number_spoils_the_loss),
    };
    return run_on_every_set(tests, COUNT(tests));
}
