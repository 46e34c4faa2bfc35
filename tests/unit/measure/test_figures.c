/* Figures worked by hand, and the edges at which one stops being defined. */
#include "sample.h"

TEST(four_counts_give_their_figures) {
    Evaluation e = measure_counts((odds_counts){.tp = 39, .fn = 0, .fp = 5, .tn = 125}, 0.95);
    assert_near(e.accuracy, 164.0 / 169, 0);
    assert_near(e.baseline_accuracy, 130.0 / 169, 0);
    assert_near(e.precision, 39.0 / 44, 0);
    assert_near(e.specificity, 125.0 / 130, 0);
    assert_near(e.f1, 78.0 / 83, 0);
    assert_near(e.mcc, 39 * 125 / sqrt(39.0 * 130 * 44 * 125), 1e-15);
    assert_near(e.recall_ci_low, 39 / (39 + 3.841458820694124), 1e-12);
    assert_near(e.recall_ci_high, 1, 0);
    assert_undefined(e.auc);
    assert_near(measure_counts((odds_counts){1e200, 3e200, 3e200, 1e200}, 0.95).mcc, -0.5, 1e-15);
}

TEST(an_empty_margin_leaves_its_figures_undefined) {
    Evaluation e = measure_counts((odds_counts){.fn = 37, .tn = 63}, 0.95);
    assert_undefined(e.precision);
    assert_undefined(e.precision_ci_high);
    assert_undefined(e.mcc);
    assert_near(e.f1, 0, 0);
    assert_near(e.recall_ci_low, 0, 0);
    assert_undefined(measure_counts((odds_counts){.tn = 5}, 0.95).f1);
}

TEST(ties_count_half_and_near_ties_stay_apart) {
    Fixture fixture;
    Job *job = begin(&fixture);
    Evaluation e = measured(job, SCORES(LIST(0.5, 0.5, 0.5, 0.5), LIST(1, 0, 0, 0)), 0.5);
    assert_near(e.auc, 0.5, 0);
    assert_near(e.average_precision, 0.25, 0);
    assert_near(e.fp, 3, 0);
    assert_undefined(e.calibration_slope);
    assert_near(e.calibration_intercept, -log(3), 1e-12);
    assert_undefined(e.auc_ci_low);
    assert_near(measured(job, SCORES(LIST(5e-324, 0, 0), LIST(1, 0, 0)), 0.5).auc, 1, 0);
    assert_near(measured(job, SCORES(LIST(0.0, -0.0), LIST(1, 0)), 0.5).auc, 0.5, 0);
    assert_near(measured(job, SCORES(LIST(0.4, 0.3, 0.2), LIST(0, 1, 1)), 0.5).auc, 0, 0);
    end(job);
}

TEST(one_class_or_no_rows_give_what_is_defined) {
    Fixture fixture;
    Job *job = begin(&fixture);
    Evaluation e = measured(job, SCORES(LIST(0.9, 0.9), LIST(1, 1)), 0.5);
    assert_near(e.brier, 0.01, 1e-15);
    assert_near(e.log_loss, -log(0.9), 1e-15);
    assert_near(e.baseline_log_loss, 0, 0);
    assert_near(e.average_precision, 1, 0);
    assert_undefined(e.auc);
    assert_undefined(e.ks);
    assert_undefined(e.calibration_intercept);
    e = measured(job, LOGITS(LIST(-1, 1), LIST(0, 0)), 0.5);
    assert_near(e.specificity, 0.5, 0);
    assert_undefined(e.average_precision);
    e = measured(job, &(Scores){1, LIST(NAN), true, LIST(NAN), LIST(0)}, 0.5);
    assert_near(e.rows, 0, 0);
    assert_undefined(e.accuracy);
    assert_undefined(e.log_loss);
    end(job);
}

TEST(huge_logits_keep_their_loss_and_their_order) {
    Fixture fixture;
    Job *job = begin(&fixture);
    Evaluation e = measured(job, LOGITS(LIST(-1000, 37, 40, 1000), LIST(1, 0, 1, 0)), 0.5);
    assert_near(e.log_loss, 509.25, 1e-12);
    assert_near(e.auc, 0.25, 0);
    assert_near(e.calibration_intercept, -38.5, 1e-9);
    e = measured(job, &(Scores){2, LIST(-1000, 1000), true, LIST(0.25, 0.75), LIST(4, 4)}, 0.5);
    assert_near(e.calibration_slope, log(3) / 1000, 1e-14);
    end(job);
}

TEST(scores_outside_0_to_1_get_counts_and_ranks_only) {
    Fixture fixture;
    Job *job = begin(&fixture);
    Evaluation e = measured(job, SCORES(LIST(700, 650, 600, 0.5), LIST(1, 0, 1, 0)), 650);
    assert_near(e.auc, 0.75, 0);
    assert_near(e.tp + e.fp, 2, 0);
    assert_undefined(e.log_loss);
    assert_undefined(e.brier);
    assert_undefined(e.calibration_slope);
    assert_int_equal(e.calibration_count, 0);
    end(job);
}

TEST(certainty_has_no_loss_when_right_and_none_defined_when_wrong) {
    Fixture fixture;
    Job *job = begin(&fixture);
    const double p[] = {1, 0, 0.75, 0.5, 0.25};
    Evaluation e = measured(job, SCORES(p, LIST(1, 0, 1, 0, 1)), 0.5);
    assert_near(e.log_loss, -log(0.75 * 0.5 * 0.25) / 5, 1e-15);
    assert_undefined(e.calibration_slope);
    assert_undefined(e.calibration_intercept);
    e = measured(job, SCORES(p, LIST(0, 0, 1, 0, 1)), 0.5);
    assert_undefined(e.log_loss);
    assert_near(e.brier, 1.875 / 5, 1e-15);
    end(job);
}

TEST(a_score_on_an_edge_is_in_the_bin_above) {
    Fixture fixture;
    Job *job = begin(&fixture);
    const Scores *scores =
        &(Scores){4, LIST(0.3, 0.6, 0.7, 1), false, LIST(0, 1, 0.6, 1), LIST(1, 1, 10, 1)};
    Evaluation e = measured(job, scores, 0.5);
    assert_int_equal(e.calibration_count, 4);
    for (int k = 0; k < 4; k++) assert_near(e.calibration[k].low, LIST(0.3, 0.6, 0.7, 0.9)[k], 0);
    assert_near(e.calibration[2].rows, 10, 0);
    assert_near(e.calibration[2].observed_rate, 0.6, 0);
    assert_near(e.calibration[2].ci_low, 0.31267376973365824, 1e-12);
    assert_near(e.calibration[2].ci_high, 0.8318196702937638, 1e-12);
    end(job);
}

TEST(quantile_bins_hold_equal_counts_whatever_the_weights_sum_to) {
    Fixture fixture;
    Job *job = begin(&fixture);
    fixture.options.measure.bins = 3;
    fixture.options.measure.bins_by = BINS_BY_QUANTILE;
    Scores scores = *SCORES(LIST(0.01, 0.02, 0.05, 0.06, 0.09, 0.5), LIST(0, 0, 1, 0, 1, 1));
    const double *shares = LIST(0.125, 0.125, 0.125, 0.125, 0.125, 0.125);
    for (int weighted = 0; weighted < 2; weighted++) {
        scores.weights = weighted ? shares : NULL;
        Evaluation e = measured(job, &scores, 0.5);
        assert_int_equal(e.calibration_count, 3);
        for (int k = 0; k < 3; k++) {
            assert_near(e.calibration[k].rows, e.rows / 3, 0);
            assert_near(e.calibration[k].low, LIST(0.01, 0.04, 0.07)[k], 1e-15);
        }
    }
    end(job);
}

TEST(the_callers_calls_replace_the_threshold) {
    Fixture fixture;
    Job *job = begin(&fixture);
    Evaluation e = {0};
    assert_ok(job, measure_scores(job, &options_default()->measure,
                                  SCORES(LIST(0.9, 0.8, 0.1), LIST(1, 0, 1)), 0.5,
                                  (const bool[]){true, false, true}, &e));
    assert_near(e.accuracy, 1, 0);
    assert_near(e.auc, 0.5, 0);
    end(job);
}

/* Five to seven rising thresholds, one of them `in_use`, whose counts are those of using them. */
static void check_table(Job *job, const Scores *scores, double in_use) {
    Evaluation e = measured(job, scores, in_use);
    assert_in_range(e.threshold_count, 5, 7);
    int found = 0;
    for (int64_t k = 0; k < e.threshold_count; k++) {
        ThresholdRow row = e.thresholds[k];
        Evaluation alone = measured(job, scores, row.threshold);
        assert_near(row.tp, alone.tp, 0);
        assert_near(row.fp, alone.fp, 0);
        assert_true(k == 0 || row.threshold > e.thresholds[k - 1].threshold);
        found += row.threshold == in_use;
        if (row.threshold == in_use) continue;
        assert_true(row.recall > 0);
        double digits = row.threshold / pow(10, floor(log10(fabs(row.threshold))) - 2);
        assert_near(digits, round(digits), 1e-9);
    }
    assert_int_equal(found, 1);
    assert_true(e.thresholds[0].recall > 0.85);
}

TEST(the_table_is_round_and_useful_at_any_rate_and_scale) {
    Fixture fixture;
    Job *job = begin(&fixture);
    Random random = {1, 0};
    Scores rare = draw_logits(job, &random, 50000, -8, 0);
    check_table(job, &rare, 0.5);
    Scores scores = draw_logits(job, &random, 2000, 0, 0);
    check_table(job, &scores, 0.5);
    double *points = new_numbers(job, scores.count);
    for (int64_t i = 0; i < scores.count; i++) points[i] = 600 + 30 * scores.values[i];
    check_table(job, &(Scores){scores.count, points, false, scores.outcomes, NULL}, 612.345);
    end(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_counts_give_their_figures),
        cmocka_unit_test(an_empty_margin_leaves_its_figures_undefined),
        cmocka_unit_test(ties_count_half_and_near_ties_stay_apart),
        cmocka_unit_test(one_class_or_no_rows_give_what_is_defined),
        cmocka_unit_test(huge_logits_keep_their_loss_and_their_order),
        cmocka_unit_test(scores_outside_0_to_1_get_counts_and_ranks_only),
        cmocka_unit_test(certainty_has_no_loss_when_right_and_none_defined_when_wrong),
        cmocka_unit_test(a_score_on_an_edge_is_in_the_bin_above),
        cmocka_unit_test(quantile_bins_hold_equal_counts_whatever_the_weights_sum_to),
        cmocka_unit_test(the_callers_calls_replace_the_threshold),
        cmocka_unit_test(the_table_is_round_and_useful_at_any_rate_and_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
