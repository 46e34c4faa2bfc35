/* The AUC alone and the curve's points, on five rows worked by hand. */
#include "api/calls.h"
#include "base/distribution.h"

enum { ROWS = 5 };

/* The ROC curve runs through (0, 1/3), (1/2, 2/3), (1/2, 1) and (1, 1). */
static odds_data *five_rows(void) {
    static const double scores[ROWS] = {2, 3, -1, 2, 0}, outcomes[ROWS] = {1, 1, 0, 0, 1};
    odds_data *data = new_data(ROWS);
    MUST(odds_data_add_numbers(data, "s", scores, &error));
    MUST(odds_data_add_numbers(data, "y", outcomes, &error));
    return data;
}

TEST(the_area_is_whole_or_partial) {
    odds_data *data = five_rows();
    odds_options *options = OPTIONS("target", "y", "score", "s");
    double auc, area = 0.25 * (1.0 / 3 + 0.5) / 2, chance = 0.25 * 0.25 / 2;
    MUST(odds_evaluate_auc(NULL, data, options, 1, &auc, &error));
    assert_near(auc, 4.5 / 6, 0);
    MUST(odds_evaluate_auc(NULL, data, options, 0.25, &auc, &error));
    assert_near(auc, 0.5 + (area - chance) / (0.25 - chance) / 2, 1e-15);
    REFUSED(odds_evaluate_auc(NULL, data, options, 0, &auc, &error), ODDS_BAD_USAGE, "max_fpr");
    REFUSED(odds_evaluate_auc(NULL, data, NULL, 1, &auc, &error), ODDS_BAD_USAGE, "--score");
    assert_true(isnan(auc));
    odds_options_free(options);
    odds_data_free(data);
}

TEST(a_models_curve_has_a_point_for_each_probability) {
    odds_data *data = five_rows();
    odds_model *model = defined(OPTIONS("coef", "s=1"));
    double thresholds[ROWS], tp[ROWS], fp[ROWS];
    int64_t count;
    MUST(odds_evaluate_curve(model, data, NULL, thresholds, tp, NULL, &count, &error));
    MUST(odds_evaluate_curve(model, data, NULL, NULL, NULL, fp, &count, &error));
    assert_int_equal(count, 4);
    const double expected[][3] = {{3, 1, 0}, {2, 2, 1}, {0, 3, 1}, {-1, 3, 2}};
    for (int k = 0; k < 4; k++) {
        assert_near(thresholds[k], logistic(expected[k][0]), 0);
        assert_near(tp[k], expected[k][1], 0);
        assert_near(fp[k], expected[k][2], 0);
    }
    odds_data_free(data);

    MUST(odds_data_from_file("rows.csv", &data, &error));
    REFUSED(odds_evaluate_curve(model, data, NULL, NULL, tp, fp, &count, &error), ODDS_BAD_USAGE,
            "in memory");
    odds_data_free(data);
    odds_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_area_is_whole_or_partial),
        cmocka_unit_test(a_models_curve_has_a_point_for_each_probability),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
