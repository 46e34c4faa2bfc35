#include <stdio.h>

#include "sets.h"

/* Digits follow the line, and the allocation ends where the kernel must stop looking. */
static Decimals decimals_of(const char *line, char mark, int most) {
    size_t length = strlen(line);
    char *text = new_array((int64_t)length + DECIMALS_READ_PAST, 1);
    for (size_t i = 0; i < length + DECIMALS_READ_PAST; i++)
        text[i] = (char)(i < length ? line[i] : i % 3 ? '7' : ';');
    Decimals found;
    kernel->decimals(text, (int32_t)length, ';', mark, most, &found);
    free_arrays();
    return found;
}

/* Each cell is either left unread or is strtod's number. Returns how many were left. */
static int count_unread(const char *line) {
    Decimals found = decimals_of(line, '.', MOST_DECIMALS_AT_ONCE);
    int unread = 0;
    for (int i = 0; i < found.count; i++) {
        const char *cell = line + found.starts[i];
        char *end;
        double wanted = strtod(cell, &end), got = found.values[i];
        unread += isnan(got) != 0;
        if (!isnan(got) && (got != wanted || !signbit(got) != !signbit(wanted) ||
                            end != line + found.starts[i + 1] - 1))
            fail_msg("%.30s gives %.17g", cell, got);
    }
    assert_int_equal(found.starts[found.count], strlen(line) + 1);
    return unread;
}

TEST(plain_decimals_are_read) {
    if (!kernel->decimals) skip();
    assert_int_equal(count_unread("0;-0;-0.000;7;1.;007;9999999;-999999;0.1;0.5;1.0000000000000002;"
                                  "0.9999999999999999999999;9999999.9999999999999999;"
                                  "-0.000012345678901234567;0.30000000000000004"),
                     0);
    Decimals found = decimals_of("-1,25;1.5;3", ',', 3);
    assert_true(found.values[0] == -1.25 && isnan(found.values[1]) && found.values[2] == 3);
}

TEST(other_cells_are_left_unread) {
    if (!kernel->decimals) skip();
    static const char *const CELLS[] = {"",
                                        "-",
                                        ".",
                                        ".5",
                                        "-.5",
                                        "+1",
                                        "--1",
                                        "1-",
                                        "1e5",
                                        "1.5e3",
                                        "1.2.3",
                                        " 1",
                                        "1 ",
                                        "NA",
                                        "\"1\"",
                                        "1,5",
                                        "1/2",
                                        "1:2",
                                        "1\xff",
                                        "12345678",
                                        "-1234567.5",
                                        "0.12345678x",
                                        "0.123456789012345678\xb9",
                                        "0.12345678901234567890123"};
    for (int i = 0; i < COUNT(CELLS); i++) assert_int_equal(count_unread(CELLS[i]), 1);
}

TEST(cells_are_split_up_to_the_most_asked_for) {
    if (!kernel->decimals) skip();
    for (int size = 0; size < 70; size++) {
        char line[80 * 71] = {0};
        for (int cells = 1, at = 0; cells <= 80; cells++) {
            if (cells > 1) line[at++] = ';';
            for (int k = 0; k < size; k++) line[at++] = '1';
            int most = 1 + (int)random_below(&draws, MOST_DECIMALS_AT_ONCE);
            Decimals found = decimals_of(line, '.', most);
            assert_int_equal(found.count, cells < most ? cells : most);
            for (int i = 0; i <= found.count; i++)
                assert_int_equal(found.starts[i], i * (size + 1));
        }
    }
}

enum { LINES = 4000, CELLS_A_LINE = 50 };

/* With `half_way`, the numbers lie as near the middle of two doubles as their digits allow. */
static int count_unread_of_random(bool half_way) {
    int unread = 0;
    for (int i = 0; i < LINES; i++) {
        char line[CELLS_A_LINE * 48], *at = line;
        for (int k = 0; k < CELLS_A_LINE; k++) {
            double scale = pow(10, (double)random_below(&draws, 10) - 4);
            double value = random_normal(&draws) * scale;
            long double next = half_way ? nextafter(value, INFINITY) : value;
            int places = (int)random_below(&draws, 22 - (int)fmax(log10(scale), 0));
            at += snprintf(at, 48, "%s%.*Lf", k ? ";" : "", places, (value + next) / 2);
        }
        unread += count_unread(line);
    }
    return unread;
}

TEST(random_decimals_are_correctly_rounded) {
    if (!kernel->decimals) skip();
    assert_in_range(count_unread_of_random(false), 0, LINES * CELLS_A_LINE / 100);
    assert_in_range(count_unread_of_random(true), 1, LINES * CELLS_A_LINE / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_decimals_are_read),
        cmocka_unit_test(other_cells_are_left_unread),
        cmocka_unit_test(cells_are_split_up_to_the_most_asked_for),
        cmocka_unit_test(random_decimals_are_correctly_rounded),
    };
    return run_on_every_set(tests, COUNT(tests));
}
