/* Doubles to and from text. */
#include <float.h>
#include <stdlib.h>

#include "base/number.h"
#include "check.h"

static double scanned(const char *text, const char *rest) {
    double value = NAN;
    const char *end = number_scan(text, text + strlen(text), &value);
    assert_non_null(end);
    assert_string_equal(end, rest);
    return value;
}

TEST(the_longest_number_is_read) {
    assert_near(scanned("+.5kg", "kg"), 0.5, 0);
    assert_near(scanned("-2e-3,1", ",1"), -0.002, 0);
    assert_near(scanned("7e", "e"), 7, 0);
    assert_near(scanned("0x10", "x10"), 0, 0);
}

TEST(a_halfway_case_rounds_to_even_unless_a_far_digit_tips_it) {
    assert_near(scanned("9007199254740993", ""), 0x1p53, 0);
    assert_near(scanned("9007199254740993.000000000000000000001", ""), 0x1p53 + 2, 0);
}

TEST(past_the_range_is_infinite_or_zero) {
    assert_true(scanned("1e309", "") == INFINITY);
    assert_true(scanned("-1e99999", "") == -INFINITY);
    assert_near(scanned("1e-400", ""), 0, 0);
    assert_near(scanned("-1e-99999", ""), 0, 0);
    assert_near(scanned("5e-324", ""), DBL_TRUE_MIN, 0);
}

TEST(only_one_whole_finite_number_parses) {
    double value = 0;
    assert_true(number_parse("+1e2", &value));
    assert_near(value, 100, 0);
    for (const char *const *text = (const char *const[]){"", "+", "+-1", ".", " 1", "1 ", "1,5",
                                                         "inf", "nan", "1e999", NULL};
         *text; text++)
        if (number_parse(*text, &value)) fail_msg("'%s' was taken for a number", *text);
}

TEST(text_is_as_short_as_it_can_be) {
    assert_string_equal(number_exact(0.1).text, "0.1");
    assert_string_equal(number_exact(100000).text, "100000");
    assert_string_equal(number_exact(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(number_in_full(0.1).text, "0.10000000000000001");
    assert_string_equal(number_rounded(2.0 / 3, 3).text, "0.667");
    assert_string_equal(number_rounded(99996, 4).text, "100000");
}

TEST(any_double_reads_back_exactly) {
    for (uint64_t k = 0; k < 20000; k++) {
        uint64_t bits = random_mix(k);
        double value;
        memcpy(&value, &bits, sizeof value);
        if (!isfinite(value)) continue;
        NumberText shortest = number_exact(value);
        assert_near(strtod(shortest.text, NULL), value, 0);
        assert_near(scanned(shortest.text, ""), value, 0);
        assert_near(scanned(number_in_full(value).text, ""), value, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_longest_number_is_read),
        cmocka_unit_test(a_halfway_case_rounds_to_even_unless_a_far_digit_tips_it),
        cmocka_unit_test(past_the_range_is_infinite_or_zero),
        cmocka_unit_test(only_one_whole_finite_number_parses),
        cmocka_unit_test(text_is_as_short_as_it_can_be),
        cmocka_unit_test(any_double_reads_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
