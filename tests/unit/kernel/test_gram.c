/* Packing rows into panels, and the Gram matrices of packed and of sparse rows. */
#include "base/matrix.h"
#include "kernel/sets.h"

static const int WIDTHS[] = {1, 3, 4, 7, 8, 9, 15, 16, 17, 24, 31, 33, 50, 65};
static const int ROW_COUNTS[] = {0, 1, 2, 3, 7, 48};

typedef struct {
    int rows, width, panel;
    int64_t step, count;
} Panels;

/* With a spare row, so that the step is not the one that the rows imply. */
static Panels panels_for(int rows, int width, int panel) {
    int64_t step = (rows + 1) * panel;
    return (Panels){rows, width, panel, step, round_up(width, panel) / panel * step};
}

static int64_t place(const Panels *panels, int i, int j) {
    return j / panels->panel * panels->step + i * panels->panel + j % panels->panel;
}

static float *new_singles(const double *numbers, int64_t count) {
    float *singles = new_array(count, sizeof *singles);
    for (int64_t at = 0; at < count; at++) singles[at] = (float)numbers[at];
    return singles;
}

/* The middle row of three is packed. Its mean of 1e9 must go before it is rounded to floats. */
static void check_packing(int width) {
    Panels narrow = panels_for(3, width, PANEL_FLOATS);
    double *x = new_numbers(width), *centre = new_numbers(width), *scale = new_numbers(width);
    for (int j = 0; j < width; j++) {
        x[j] += 1e9;
        centre[j] += 1e9;
    }
    float *floats = new_array(narrow.count, sizeof *floats);
    kernel->pack_single(x, centre, scale, 0.3, width, floats + PANEL_FLOATS, narrow.step);
    for (int j = 0; j < width; j++) {
        double want = (double)(((long double)x[j] - centre[j]) * scale[j] * 0.3);
        assert_near(floats[place(&narrow, 1, j)], want, FLT_EPSILON * fabs(want));
        floats[place(&narrow, 1, j)] = 0;
    }
    for (int64_t at = 0; at < narrow.count; at++) assert_near(floats[at], 0, 0);
    free_arrays();
}

TEST(packing_writes_one_row_and_nothing_else) {
    FOR_EACH (width, WIDTHS) check_packing(*width);
}

/* Every other row is packed, after one that must stay as it was. */
static void check_packed_rows(int width, int count, bool single) {
    int rows[MOST_PACKED_ROWS], panel = single ? PANEL_FLOATS : PANEL_DOUBLES;
    Panels panels = panels_for(count + 1, width + 1, panel);
    double *x = new_numbers(2 * count * width), *h = new_numbers(count);
    double *centre = new_numbers(width + 1), *scale = new_numbers(width + 1);
    centre[width] = 0;
    scale[width] = 1;
    for (int k = 0; k < count; k++) rows[k] = 2 * k + 1, h[k] = fabs(h[k]);
    double *doubles = new_array(panels.count, sizeof *doubles);
    float *floats = new_array(panels.count, sizeof *floats);
    void *second = single ? (void *)(floats + panel) : (void *)(doubles + panel);
    kernel->pack_rows(&(Packing){x, width, width, centre, scale, second, panels.step, single},
                      count, rows, h);
    for (int k = -1; k < count; k++) {
        for (int j = 0; j <= width; j++) {
            double cell = k < 0 || j == width ? 1 : (x[rows[k] * width + j] - centre[j]) * scale[j];
            double want = k < 0 ? 0 : cell * sqrt(h[k]);
            int64_t at = place(&panels, k + 1, j);
            if (single) assert_near(floats[at], want, 2 * FLT_EPSILON * fabs(want));
            else assert_near(doubles[at], want, 4 * DBL_EPSILON * fabs(want));
        }
    }
    free_arrays();
}

TEST(packed_rows_are_standardised_weighted_and_end_in_the_intercept) {
    static const int counts[] = {1, 2, 7, MOST_PACKED_ROWS};
    FOR_EACH (width, WIDTHS) {
        FOR_EACH (count, counts) {
            check_packed_rows(*width, *count, false);
            check_packed_rows(*width, *count, true);
        }
    }
}

TEST(a_bit_marks_each_cell_that_is_not_zero) {
    static const double cells[] = {0, -0.0, 0, 1, -1e-310, NAN, INFINITY};
    static const int counts[] = {1, 7, 63, 64, 65, 200};
    FOR_EACH (count, counts) {
        int words = (*count + 63) / 64;
        double *x = new_array(*count, sizeof *x);
        uint64_t *bits = memset(new_array(words, sizeof *bits), 0xff, (size_t)words * sizeof *bits);
        for (int i = 0; i < *count; i++) x[i] = cells[random_below(&draws, COUNT(cells))];
        kernel->mark_nonzeros(x, *count, bits);
        for (int i = 0; i < 64 * words; i++)
            assert_int_equal(bits[i / 64] >> i % 64 & 1, i < *count && x[i] != 0);
        free_arrays();
    }
}

typedef struct {
    int64_t stride;
    double *before, *after;
} Square;

static Square new_square(int width, int panel) {
    int64_t stride = matrix_stride(width), count = round_up(width, panel) * stride;
    double *before = new_numbers(count);
    return (Square){stride, before, new_copy(before, count)};
}

/* The rows of `gram` before `first` must be as they were. */
static void check_gram(const Panels *panels, const double *a, int first, double sign,
                       const Square *gram, double epsilon) {
    for (int j = 0; j < panels->width; j++) {
        for (int k = 0; k <= j; k++) {
            Sum want = sum_from(gram->before[j * gram->stride + k]);
            for (int i = 0; i < panels->rows && j >= first; i++)
                add(&want, (long double)a[place(panels, i, j)] * a[place(panels, i, k)] * sign);
            assert_sum(gram->after[j * gram->stride + k], want, epsilon);
        }
    }
}

TEST(the_gram_matrix_is_added_or_subtracted_from_any_panel_on) {
    FOR_EACH (width, WIDTHS) {
        FOR_EACH (rows, ROW_COUNTS) {
            for (int first = 0; first < *width; first = 2 * first + PANEL_DOUBLES) {
                Panels panels = panels_for(*rows, *width, PANEL_DOUBLES);
                double *a = new_numbers(panels.count), sign = *rows % 2 ? -1 : 1;
                Square gram = new_square(*width, PANEL_DOUBLES);
                kernel->gram(a, *rows, panels.step, first, *width, sign, gram.after, gram.stride);
                check_gram(&panels, a, first, sign, &gram, DBL_EPSILON);
                free_arrays();
            }
        }
    }
}

/* Threads share one matrix in this way, so a band may spoil no row of another. */
TEST(bands_of_rows_add_up_to_the_whole) {
    enum { WIDTH = 77, ROWS = 5 };
    for (int band = PANEL_DOUBLES; band <= 4 * PANEL_DOUBLES; band += PANEL_DOUBLES) {
        Panels panels = panels_for(ROWS, WIDTH, PANEL_DOUBLES);
        double *a = new_numbers(panels.count);
        Square gram = new_square(WIDTH, PANEL_DOUBLES);
        for (int first = 0; first < WIDTH; first += band) {
            int last = first + band < WIDTH ? first + band : WIDTH;
            kernel->gram(a, ROWS, panels.step, first, last, 1, gram.after, gram.stride);
        }
        check_gram(&panels, a, 0, 1, &gram, DBL_EPSILON);
        free_arrays();
    }
}

TEST(the_gram_matrix_of_floats_has_their_precision) {
    FOR_EACH (width, WIDTHS) {
        FOR_EACH (rows, ROW_COUNTS) {
            Panels panels = panels_for(*rows, *width, PANEL_FLOATS);
            double *a = new_numbers(panels.count);
            Square gram = new_square(*width, PANEL_FLOATS);
            kernel->gram_single(new_singles(a, panels.count), *rows, panels.step, *width,
                                gram.after, gram.stride);
            check_gram(&panels, a, 0, 1, &gram, FLT_EPSILON);
            free_arrays();
        }
    }
}

static void check_entries(int width, int count) {
    int size = width + 2 * count + 1;
    double *run = new_numbers(width), *values = new_numbers(count);
    double *x = memcpy(new_array(size, sizeof *x), run, (size_t)width * sizeof *x);
    int32_t *positions = new_array(count, sizeof *positions);
    for (int a = 0; a < count; a++) {
        positions[a] = width + 2 * a + (int)random_below(&draws, 2);
        x[positions[a]] = values[a];
    }
    Square gram = new_square(size, 1);
    kernel->add_entries(run, width, positions, values, count, 0.7, gram.after, gram.stride);
    for (int j = 0; j < size; j++) {
        for (int k = 0; k <= j; k++) {
            Sum want = sum_from(gram.before[j * gram.stride + k]);
            if (j >= width) add(&want, (long double)x[j] * x[k] * 0.7);
            assert_sum(gram.after[j * gram.stride + k], want, DBL_EPSILON);
        }
    }
    free_arrays();
}

TEST(sparse_entries_add_to_their_own_rows) {
    static const int counts[] = {0, 1, 2, 5, 17};
    FOR_EACH (width, LENGTHS) {
        FOR_EACH (count, counts) check_entries(*width, *count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packing_writes_one_row_and_nothing_else),
        cmocka_unit_test(packed_rows_are_standardised_weighted_and_end_in_the_intercept),
        cmocka_unit_test(a_bit_marks_each_cell_that_is_not_zero),
        cmocka_unit_test(the_gram_matrix_is_added_or_subtracted_from_any_panel_on),
        cmocka_unit_test(bands_of_rows_add_up_to_the_whole),
        cmocka_unit_test(the_gram_matrix_of_floats_has_their_precision),
        cmocka_unit_test(sparse_entries_add_to_their_own_rows),
    };
    return run_on_every_set(tests, COUNT(tests));
}
