/* Threshold rules, by hand and against a search over every observed score. */
#include "sample.h"

static const double TEN_SCORES[] = {0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.3, 0.3, 0.2, 0.1};
static const double TEN_OUTCOMES[] = {1, 1, 0, 1, 0, 0, 1, 0, 0, 0};

static double picked(const Scores *scores, ThresholdRule rule, bool expect_met) {
    Job job;
    job_begin(&job, NULL);
    double threshold = NAN;
    bool met = !expect_met;
    assert_ok(&job, measure_threshold(&job, scores, &rule, &threshold, &met));
    assert_int_equal(met, expect_met);
    end(&job);
    return threshold;
}

#define RULE(kind, value) ((ThresholdRule){kind, value, 1, NULL})

TEST(each_rule_on_ten_rows) {
    const Scores *scores = SCORES(TEN_SCORES, TEN_OUTCOMES);
    assert_near(picked(scores, RULE(RULE_FIXED, 0.42), true), 0.42, 0);
    assert_near(picked(scores, RULE(RULE_RECALL, 0.75), true), 0.7, 0);
    assert_near(picked(scores, RULE(RULE_RECALL, 1), true), 0.3, 0);
    assert_near(picked(scores, RULE(RULE_PRECISION, 0.8), true), 0.9, 0);
    assert_near(picked(scores, RULE(RULE_F1, 0), true), 0.7, 0);
    assert_near(picked(scores, RULE(RULE_YOUDEN, 0), true), 0.7, 0);
    assert_near(picked(scores, RULE(RULE_COST, 10), true), 0.3, 0);
    assert_near(picked(scores, RULE(RULE_FLAG, 0.3), true), 0.8, 0);
    assert_near(picked(scores, RULE(RULE_FLAG, 0.79), true), 0.5, 0);
}

TEST(rounding_decides_nothing) {
    /* One miss at 0.3 costs what three alarms at 0.1 do, whichever way the product rounds. */
    const Scores *scores = &(Scores){3, LIST(0.9, 0.5, 0.2), false, LIST(1, 0, 1), LIST(1, 3, 1)};
    assert_near(picked(scores, (ThresholdRule){RULE_COST, 0.3, 0.1, NULL}, true), 0.9, 0);
    assert_near(picked(scores, (ThresholdRule){RULE_COST, 2.1, 0.7, NULL}, true), 0.9, 0);
    scores = &(Scores){2, LIST(0.9, 0.5), false, LIST(1, 1), LIST(0.3, 0.1)};
    assert_near(picked(scores, RULE(RULE_RECALL, 0.75), true), 0.9, 0);
    assert_near(picked(scores, RULE(RULE_FLAG, 0.75), true), 0.9, 0);
}

TEST(a_rule_that_cannot_be_met_comes_nearest) {
    const Scores *scores = SCORES(LIST(0.9, 0.8, 0.7, 0.6), LIST(0, 1, 1, 0));
    assert_near(picked(scores, RULE(RULE_PRECISION, 0.9), false), 0.7, 0);
    assert_near(picked(scores, RULE(RULE_FLAG, 0.1), false), 0.9, 0);
    scores = SCORES(LIST(0.2, 0.4), LIST(0, 0));
    assert_near(picked(scores, RULE(RULE_RECALL, 0.5), false), 0.4, 0);
    assert_near(picked(scores, RULE(RULE_YOUDEN, 0), false), 0.4, 0);
}

TEST(logits_that_round_to_one_probability_tie) {
    const Scores *scores = LOGITS(LIST(50, 40, 2, 1, -3), LIST(1, 0, 1, 1, 0));
    assert_near(picked(scores, RULE(RULE_PRECISION, 0.9), false), logistic(1), 0);
    assert_near(picked(scores, RULE(RULE_FLAG, 0.2), false), 1, 0);
}

/* Higher is better. Whole counts make each of these exact, or one correctly rounded quotient. */
static double worth(ThresholdRule rule, Evaluation e) {
    switch (rule.kind) {
    case RULE_RECALL: return e.recall >= rule.value ? 0 : -INFINITY;
    case RULE_PRECISION: return e.precision >= rule.value ? e.tp : -INFINITY;
    case RULE_F1: return e.f1;
    case RULE_YOUDEN: return e.tp * (e.fp + e.tn) - e.fp * e.positives;
    case RULE_COST: return -(rule.value * e.fn + rule.alarm_cost * e.fp);
    default: return (e.tp + e.fp) / e.rows <= rule.value ? e.tp + e.fp : -INFINITY;
    }
}

TEST(rules_pick_what_a_full_search_does) {
    const ThresholdRule rules[] = {RULE(RULE_RECALL, 0.8), RULE(RULE_PRECISION, 0.6),
                                   RULE(RULE_F1, 0),       RULE(RULE_YOUDEN, 0),
                                   RULE(RULE_COST, 3),     RULE(RULE_FLAG, 0.25)};
    Fixture fixture;
    Job *job = begin(&fixture);
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = {seed, 0};
        Scores scores = draw_logits(job, &random, 40, 0, seed % 2 ? 0.5 : 0);
        for (int64_t r = 0; r < LENGTH(rules); r++) {
            double best = -INFINITY, want = NAN;
            for (int64_t i = 0; i < scores.count; i++) {
                double threshold = logistic(scores.values[i]);
                double value = worth(rules[r], measured(job, &scores, threshold));
                if (value > best || (value == best && threshold > want)) {
                    best = value;
                    want = threshold;
                }
            }
            double got = picked(&scores, rules[r], isfinite(best));
            if (isfinite(best)) assert_near(got, want, 0);
        }
    }
    end(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_on_ten_rows),
        cmocka_unit_test(rounding_decides_nothing),
        cmocka_unit_test(a_rule_that_cannot_be_met_comes_nearest),
        cmocka_unit_test(logits_that_round_to_one_probability_tie),
        cmocka_unit_test(rules_pick_what_a_full_search_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
