/* The expected values are SciPy's. */
#include "base/distribution.h"
#include "check.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

TEST(the_logistic_keeps_its_digits_in_the_tail_and_never_overflows) {
    assert_near(logistic(0), 0.5, 0);
    assert_near(logistic(log(3)), 0.75, 2e-16);
    assert_near(logistic(-700) / exp(-700), 1, 1e-15);
    assert_near(logistic(-INFINITY), 0, 0);
    assert_near(logistic(1e300), 1, 0);
    for (int z = -700; z <= 5; z += 5) assert_near(logit(logistic(z)), z, 1e-12);
}

TEST(normal_tails) {
    static const double cases[][2] = {{0, 1},
                                      {0.5, 0.6170750774519738},
                                      {1.96, 0.04999579029644087},
                                      {6, 1.973175290075389e-09},
                                      {30, 9.813427854295816e-198}};
    for (size_t k = 0; k < COUNT(cases); k++) {
        assert_near(normal_two_tails(cases[k][0]) / cases[k][1], 1, 1e-12);
        assert_near(normal_two_tails(-cases[k][0]) / cases[k][1], 1, 1e-12);
    }
    assert_near(normal_two_tails(INFINITY), 0, 0);
}

TEST(normal_critical_values) {
    static const double cases[][2] = {{0.01, 0.012533469508069276},
                                      {0.5, 0.6744897501960817},
                                      {0.95, 1.959963984540054},
                                      {0.999, 3.2905267314918945},
                                      {0.999999999999, 7.130509892879273}};
    for (size_t k = 0; k < COUNT(cases); k++)
        assert_near(normal_critical(cases[k][0]) / cases[k][1], 1, 1e-12);
}

TEST(chi_squared_tails) {
    static const double cases[][3] = {{1e-08, 1, 0.9999202115440526},
                                      {3.84, 1, 0.05004352124870519},
                                      {5, 2, 0.0820849986238988},
                                      {0.3, 7, 0.9998999626177479},
                                      {18.3, 10, 0.050109061411462506},
                                      {900, 3, 8.851690237125443e-195},
                                      {1000, 1001, 0.5029742172681295},
                                      {2300, 2000, 2.87377606039237e-06},
                                      {50, 400, 1}};
    for (size_t k = 0; k < COUNT(cases); k++)
        assert_near(chi_squared_tail(cases[k][0], cases[k][1]) / cases[k][2], 1, 1e-10);
    assert_near(chi_squared_tail(0, 3), 1, 0);
    assert_near(chi_squared_tail(INFINITY, 3), 0, 0);
    assert_true(isnan(chi_squared_tail(NAN, 3)));
}

/* F on 2 and n degrees has the tail (1 + x/n)^(-n/2) at chi-squared x, and t on 1 degree is
 * Cauchy's. */
TEST(the_tails_of_f_and_t_match_closed_forms) {
    const double degrees[] = {1, 2, 7, 300, 301, 1e6}, statistics[] = {1e-9, 0.3, 2, 9, 500};
    for (int k = 0; k < 5; k++) {
        double x = statistics[k];
        for (int j = 0; j < 6; j++)
            assert_near(fisher_tail(x, 2, degrees[j]) /
                            exp(-degrees[j] / 2 * log1p(x / degrees[j])),
                        1, 1e-9);
        assert_near(student_two_tails(x, 1) / (M_2_PI * atan(1 / x)), 1, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tails_of_f_and_t_match_closed_forms),
        cmocka_unit_test(the_logistic_keeps_its_digits_in_the_tail_and_never_overflows),
        cmocka_unit_test(normal_tails),
        cmocka_unit_test(normal_critical_values),
        cmocka_unit_test(chi_squared_tails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
