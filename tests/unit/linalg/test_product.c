/* Blocked products, against the plain sum. */
#include "base/matrix.h"
#include "base/random.h"
#include "check.h"
#include "linalg/product.h"

/* `a` is read transposed, and whole blocks of it are zeros. */
static void check_product(int rows, int depth, bool lower) {
    Job job;
    job_begin(&job, NULL);
    int width = (int)round_up(rows, PANEL_DOUBLES);
    double *a = NEW(&job.scratch, double, rows *depth),
           *b = NEW(&job.scratch, double, depth *width);
    double *c = NEW(&job.scratch, double, rows *width);
    for (int at = 0; at < rows * depth; at++)
        a[at] = at / rows > 90 && at % rows < 200 ? 0 : random_at(1, at);
    for (int at = 0; at < depth * width; at++) b[at] = random_at(2, at);
    Product product = {rows, depth, width, a, 1, rows, b, width, c, .c_row = width};
    assert_ok(&job, multiply_matrices(&job, &product, lower));
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < (lower ? i + 1 : width); j++) {
            double want = 0;
            for (int k = 0; k < depth; k++) want += a[k * rows + i] * b[k * width + j];
            assert_near(c[i * width + j], want, 1e-11);
        }
    }
    (void)job_end(&job, ODDS_OK, NULL);
}

TEST(a_product_is_whole_or_has_its_lower_triangle) {
    static const int sizes[][2] = {{1, 1}, {7, 200}, {97, 3}, {530, 200}};
    for (int k = 0; k < 8; k++) check_product(sizes[k / 2][0], sizes[k / 2][1], k % 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_product_is_whole_or_has_its_lower_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
