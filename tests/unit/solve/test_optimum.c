/* Each optimum is checked by its conditions, recomputed from the rows. */
#include "plain_rows.h"

static const bool NOTHING_HELD[MOST];
static const double NO_PENALTY[MOST];

static void slopes_at(PlainRows *own, const double *theta, double *gradient) {
    plain_sum(NULL, &own->rows, &(Sums){.theta = theta, .gradient = gradient});
}

/* Returns how many parameters the lasso holds at 0. */
static int assert_optimal(PlainRows *own, const Problem *problem, const Solution *solution) {
    double gradient[MOST] = {0};
    int zeros = 0;
    assert_int_equal(solution->ending, SOLVED);
    slopes_at(own, solution->theta, gradient);
    for (int j = 0; j < own->rows.parameters; j++) {
        double theta = solution->theta[j], slope = gradient[j] + problem->ridge[j] * theta;
        double lasso = problem->lasso ? problem->lasso[j] : 0;
        zeros += theta == 0;
        if (theta == 0) assert_true(problem->held[j] || fabs(slope) <= lasso);
        else assert_near(slope + copysign(lasso, theta), 0, 1e-6);
    }
    return zeros;
}

TEST(any_loss_and_any_count_of_scores_is_solved_under_each_penalty) {
    static const double ridge[MOST] = {0, 2, 2, 2, 0, 2, 2, 2},
                        lasso[MOST] = {0, 5, 5, 5, 0, 5, 5, 5};
    int zeros = 0;
    for (unsigned seed = 0; seed < 40; seed++) {
        Job job;
        PlainRows own;
        Solution solution;
        job_begin(&job, NULL);
        plain_rows_draw(&own, 1 + (int)(seed % 2), seed);
        Problem problem = {
            &own.rows,   NOTHING_HELD,   seed & 2 ? ridge : NO_PENALTY, seed & 4 ? lasso : NULL,
            .tol = 1e-8, .max_iter = 100};
        assert_ok(&job, solve(&job, &problem, NULL, &solution));
        zeros += assert_optimal(&own, &problem, &solution);
        job_end(&job, ODDS_OK, NULL);
    }
    assert_true(zeros > 10);
}

TEST(held_parameters_and_a_constraint_keep_their_starting_values) {
    static const bool held[MOST] = {[3] = true};
    static const double start[MOST] = {0, 0.25, 0, 0.125}, constraint[MOST] = {0, 1, 1};
    Job job;
    PlainRows own;
    Solution solution;
    double gradient[MOST] = {0};
    job_begin(&job, NULL);
    plain_rows_draw(&own, 1, 7);
    Problem problem = {&own.rows,   held,           NO_PENALTY, .constraint = constraint,
                       .tol = 1e-8, .max_iter = 100};
    assert_ok(&job, solve(&job, &problem, start, &solution));
    assert_near(solution.theta[3], 0.125, 0);
    assert_near(solution.theta[1] + solution.theta[2], 0.25, 1e-12);
    slopes_at(&own, solution.theta, gradient);
    for (int j = 0; j < 3; j++) assert_near(gradient[j], solution.multiplier * constraint[j], 1e-7);
    job_end(&job, ODDS_OK, NULL);
}

TEST(a_fit_that_runs_out_of_steps_says_so) {
    Job job;
    PlainRows own;
    Solution solution;
    job_begin(&job, NULL);
    plain_rows_draw(&own, 2, 1);
    Problem problem = {&own.rows, NOTHING_HELD, NO_PENALTY, .tol = 1e-8, .max_iter = 1};
    assert_ok(&job, solve(&job, &problem, NULL, &solution));
    assert_int_equal(solution.ending, UNFINISHED);
    assert_true(solution.trace[1] < solution.trace[0]);
    job_end(&job, ODDS_OK, NULL);
}

TEST(a_term_that_earlier_ones_determine_is_held) {
    static const bool candidates[MOST] = {true, true, true, true};
    bool held[MOST] = {false};
    Job job;
    PlainRows own;
    job_begin(&job, NULL);
    plain_rows_draw(&own, 1, 2);
    for (int i = 0; i < ROWS; i++) own.x[i][2] = 5 - 2 * own.x[i][1];
    assert_ok(&job, hold_aliased_terms(&job, &own.rows, candidates, held));
    assert_memory_equal(held, ((bool[MOST]){[2] = true}), sizeof held);
    job_end(&job, ODDS_OK, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_loss_and_any_count_of_scores_is_solved_under_each_penalty),
        cmocka_unit_test(held_parameters_and_a_constraint_keep_their_starting_values),
        cmocka_unit_test(a_fit_that_runs_out_of_steps_says_so),
        cmocka_unit_test(a_term_that_earlier_ones_determine_is_held)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
