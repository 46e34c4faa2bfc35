#include "sets.h"

TEST(a_score_has_the_bits_of_a_plain_loop) {
    if (!kernel->scores_in_order) skip();
    enum { ROWS = 3 * ROWS_IN_ORDER };
    FOR_EACH (width, LENGTHS) {
        for (int64_t stride = *width + !*width; stride < 2000; stride = 30 * stride + 1) {
            const double *x = new_numbers((ROWS - 1) * stride + *width), *w = new_numbers(*width);
            double *z = new_numbers(ROWS), *wanted = new_copy(z, ROWS);
            for (int i = 0; i < ROWS; i++)
                for (int j = 0; j < *width; j++) wanted[i] += w[j] * x[i * stride + j];
            kernel->scores_in_order(&(Cells){ROWS, *width, .by_row = x, .stride = stride}, w, z);
            assert_memory_equal(z, wanted, ROWS * sizeof *z);
            free_arrays();
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_score_has_the_bits_of_a_plain_loop)};
    return run_on_every_set(tests, COUNT(tests));
}
