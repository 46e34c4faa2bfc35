/* Least squares has closed forms, and its Wald, likelihood-ratio and profile figures coincide. */
#include "infer/infer.h"
#include "plain_rows.h"

typedef struct {
    Job job;
    PlainRows own;
    Problem problem;
    Solution solution;
    Covariance covariance;
} Fitted;

static void fit(Fitted *f, const bool *held, bool robust) {
    static const double no_penalty[MOST];
    job_begin(&f->job, NULL);
    plain_rows_draw(&f->own, 1, 3);
    f->problem = (Problem){&f->own.rows,          held,        no_penalty,
                           .wants_hessian = true, .tol = 1e-8, .max_iter = 100};
    assert_ok(&f->job, solve(&f->job, &f->problem, NULL, &f->solution));
    assert_ok(&f->job, covariance_make(&f->job, &f->problem, &f->solution,
                                       (Sandwich){.robust = robust}, &f->covariance));
}

TEST(one_slope_has_the_textbook_variances) {
    static const bool held[MOST] = {[2] = true, [3] = true};
    const Contrast slope = {(int32_t[]){1}, (double[]){1}, 1};
    const Contrast intercept = {(int32_t[]){0, 1, 2, 3}, (double[]){1, 0, 0, 0}, TERMS};
    Fitted plain, robust;
    fit(&plain, held, false);
    fit(&robust, held, true);
    double mean = 0, squares = 0, meat = 0;
    for (int i = 0; i < ROWS; i++) mean += plain.own.x[i][1] / ROWS;
    for (int i = 0; i < ROWS; i++) {
        double away = plain.own.x[i][1] - mean;
        squares += away * away;
        meat += away * away * 2 * row_loss(&plain.own, i, plain.solution.theta).loss;
    }
    assert_near(contrast_variance(&plain.covariance, slope), 1 / squares, 1e-14);
    assert_near(contrast_variance(&plain.covariance, intercept), 1.0 / ROWS + mean * mean / squares,
                1e-14);
    assert_near(contrast_variance(&robust.covariance, slope), meat / squares / squares, 1e-14);
    assert_int_equal(plain.covariance.position[2], -1);
    job_end(&plain.job, ODDS_OK, NULL);
    job_end(&robust.job, ODDS_OK, NULL);
}

TEST(the_wald_and_likelihood_ratio_tests_coincide) {
    static const bool held[MOST] = {[3] = true};
    Fitted f;
    Test wald, ratio;
    fit(&f, held, false);
    assert_ok(&f.job,
              wald_test(&f.job, &f.covariance, f.solution.theta, (int32_t[]){1, 2}, 2, &wald));
    assert_ok(&f.job, likelihood_ratio_test(&f.job, &f.problem, &f.solution, 1, 3, &ratio));
    assert_true(wald.statistic > 10 && wald.df == 2 && ratio.df == 2);
    assert_near(ratio.statistic, wald.statistic, 1e-9);
    job_end(&f.job, ODDS_OK, NULL);
}

TEST(the_profile_interval_of_a_contrast_is_walds) {
    static const bool held[MOST];
    const Contrast difference = {(int32_t[]){2, 3}, (double[]){1, -1}, 2};
    Fitted f;
    Profile profile;
    fit(&f, held, false);
    double value = contrast_value(difference, f.solution.theta);
    double error = sqrt(contrast_variance(&f.covariance, difference));
    assert_ok(&f.job, profile_contrast(&f.job, &f.problem, &f.solution, &f.covariance, difference,
                                       2, &profile));
    assert_near(profile.low, value - 2 * error, 1e-8);
    assert_near(profile.high, value + 2 * error, 1e-8);
    assert_near(profile.p_value, erfc(fabs(value) / error / sqrt(2)), 1e-9);
    job_end(&f.job, ODDS_OK, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_slope_has_the_textbook_variances),
        cmocka_unit_test(the_wald_and_likelihood_ratio_tests_coincide),
        cmocka_unit_test(the_profile_interval_of_a_contrast_is_walds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
