/* Random scores against plain references, against their repeated rows and across threads. */
#include <stdlib.h>

#include "measure/ranking.h"
#include "sample.h"

/* The share of the other class that row i is rightly ordered against, ties counting half. */
static double placement(const Scores *s, int64_t i) {
    double right = 0, others = 0;
    for (int64_t j = 0; j < s->count; j++) {
        if (s->outcomes[j] == s->outcomes[i]) continue;
        double lead = (s->values[i] - s->values[j]) * (s->outcomes[i] - s->outcomes[j]);
        right += lead > 0 ? 1 : lead == 0 ? 0.5 : 0;
        others++;
    }
    return right / others;
}

static Evaluation plain_figures(const Scores *s) {
    double rows = (double)s->count, size[2] = {0}, variance = 0;
    for (int64_t i = 0; i < s->count; i++) size[(int)s->outcomes[i]]++;
    Evaluation e = {0};
    for (int64_t i = 0; i < s->count; i++) {
        double y = s->outcomes[i], p = logistic(s->values[i]), flagged[2] = {0};
        for (int64_t j = 0; j < s->count; j++)
            flagged[(int)s->outcomes[j]] += s->values[j] >= s->values[i];
        e.auc += y * placement(s, i) / size[1];
        e.average_precision += y * flagged[1] / (flagged[0] + flagged[1]) / size[1];
        e.ks = fmax(e.ks, fabs(flagged[1] / size[1] - flagged[0] / size[0]));
        e.log_loss -= log(y == 1 ? p : 1 - p) / rows;
        e.baseline_log_loss -= log(size[(int)y] / rows) / rows;
        e.brier += (p - y) * (p - y) / rows;
    }
    for (int64_t i = 0; i < s->count; i++) {
        double peers = size[(int)s->outcomes[i]];
        variance += pow(placement(s, i) - e.auc, 2) / (peers - 1) / peers;
    }
    e.auc_ci_low = fmax(e.auc - 1.959963984540054 * sqrt(variance), 0);
    e.auc_ci_high = fmin(e.auc + 1.959963984540054 * sqrt(variance), 1);
    return e;
}

TEST(figures_match_their_definitions) {
    Fixture fixture;
    Job *job = begin(&fixture);
    for (uint64_t seed = 0; seed < 40; seed++) {
        Random random = {seed, 0};
        Scores scores = draw_logits(job, &random, 30 + 7 * (int64_t)seed, -0.5, (int)seed % 3);
        Evaluation got = measured(job, &scores, 0.5), want = plain_figures(&scores);
        assert_near(got.auc, want.auc, 1e-14);
        assert_near(got.auc_ci_low, want.auc_ci_low, 1e-12);
        assert_near(got.auc_ci_high, want.auc_ci_high, 1e-12);
        assert_near(got.average_precision, want.average_precision, 1e-14);
        assert_near(got.ks, want.ks, 1e-14);
        assert_near(got.log_loss, want.log_loss, 1e-13);
        assert_near(got.baseline_log_loss, want.baseline_log_loss, 1e-13);
        assert_near(got.brier, want.brier, 1e-14);
        double auc = NAN;
        assert_ok(job, measure_auc(job, &scores, &auc));
        assert_near(auc, got.auc, 0);
    }
    end(job);
}

TEST(recalibration_zeroes_the_gradient_however_the_scores_are_stretched) {
    Fixture fixture;
    Job *job = begin(&fixture);
    Random random = {7, 0};
    Scores honest = draw_logits(job, &random, 500, -1, 0), scores = honest;
    double *z = new_numbers(job, scores.count);
    scores.values = z;
    const double distortions[][2] = {{0, 1}, {3, 0.01}, {-200, 1}, {0, 400}, {5, -2}, {1e4, 1e3}};
    for (int64_t d = 0; d < LENGTH(distortions); d++) {
        for (int64_t i = 0; i < scores.count; i++)
            z[i] = distortions[d][0] + distortions[d][1] * honest.values[i];
        for (int held = 0; held < 2; held++) {
            Recalibration line = {0};
            assert_ok(job, measure_recalibration(job, &scores, held, &line));
            double in_intercept = 0, in_slope = 0;
            for (int64_t i = 0; i < scores.count; i++) {
                double residual = logistic(line.intercept + line.slope * z[i]) - scores.outcomes[i];
                in_intercept += residual;
                in_slope += residual * honest.values[i];
            }
            assert_near(in_intercept, 0, 1e-8);
            assert_near(held ? line.slope - 1 : in_slope, 0, 1e-8);
        }
    }
    assert_undefined(
        measured(job, LOGITS(LIST(1, 2, 2, 3), LIST(0, 0, 1, 1)), 0.5).calibration_slope);
    end(job);
}

/* Compares structures that hold nothing but doubles. */
static void assert_same_figures(const void *a, const void *b, size_t bytes, double tolerance) {
    for (size_t offset = 0; offset < bytes; offset += sizeof(double)) {
        double one, other;
        memcpy(&one, (const char *)a + offset, sizeof one);
        memcpy(&other, (const char *)b + offset, sizeof other);
        if (!isnan(one) || !isnan(other)) assert_near(one, other, tolerance);
    }
}

static void assert_same(const Evaluation *a, const Evaluation *b, double tolerance) {
    size_t first = offsetof(Evaluation, rows), last = offsetof(Evaluation, calibration);
    assert_same_figures((const char *)a + first, (const char *)b + first, last - first, tolerance);
    assert_int_equal(a->calibration_count, b->calibration_count);
    assert_same_figures(a->calibration, b->calibration,
                        (size_t)a->calibration_count * sizeof(CalibrationBin), tolerance);
    assert_int_equal(a->threshold_count, b->threshold_count);
    assert_same_figures(a->thresholds, b->thresholds,
                        (size_t)a->threshold_count * sizeof(ThresholdRow), 0);
}

/* Gives each row up to `most` trials, and returns the rows that they stand for. */
static Scores add_trials(Job *job, Random *random, int64_t most, Scores *scores) {
    double *z = new_numbers(job, scores->count), *shares = new_numbers(job, scores->count);
    double *weights = new_numbers(job, scores->count);
    double *values = new_numbers(job, most * scores->count);
    double *outcomes = new_numbers(job, most * scores->count);
    int64_t rows = 0;
    for (int64_t i = 0; i < scores->count; i++) {
        int64_t trials = random_below(random, most + 1);
        double events = 0;
        for (int64_t t = 0; t < trials; t++, rows++) {
            values[rows] = scores->values[i];
            outcomes[rows] = random_uniform(random) < logistic(values[rows]);
            events += outcomes[rows];
        }
        weights[i] = (double)trials;
        shares[i] = trials ? events / weights[i] : 1;
        z[i] = trials ? scores->values[i] : NAN;
    }
    *scores = (Scores){scores->count, z, true, shares, weights};
    return (Scores){rows, values, true, outcomes, NULL};
}

TEST(weights_and_trials_equal_repeated_rows) {
    Fixture fixture;
    Job *job = begin(&fixture);
    for (uint64_t seed = 0; seed < 60; seed++) {
        Random random = {seed, 0};
        fixture.options.measure.bins_by = seed % 2 ? BINS_BY_QUANTILE : BINS_BY_WIDTH;
        Scores grouped = draw_logits(job, &random, 60, -1, seed % 3 ? 0 : 0.5);
        Scores repeated = add_trials(job, &random, seed % 5 ? 3 : 60, &grouped);
        Evaluation one = measured(job, &grouped, 0.3), other = measured(job, &repeated, 0.3);
        assert_same(&one, &other, 1e-10);
        for (RuleKind kind = RULE_RECALL; kind <= RULE_FLAG; kind++) {
            ThresholdRule rule = {kind, 0.6, 0.2, NULL};
            double threshold[2] = {0};
            bool met[2] = {0};
            assert_ok(job, measure_threshold(job, &grouped, &rule, &threshold[0], &met[0]));
            assert_ok(job, measure_threshold(job, &repeated, &rule, &threshold[1], &met[1]));
            assert_near(threshold[0], threshold[1], 0);
            assert_int_equal(met[0], met[1]);
        }
    }
    end(job);
}

TEST(threads_change_no_bit) {
    Fixture fixtures[2];
    Job *one = begin(&fixtures[0]), *many = begin(&fixtures[1]);
    one->threads = 1;
    many->threads = 5;
    Random random = {3, 0};
    Scores scores = draw_logits(one, &random, 70000, -1, 0.01);
    double *weights = new_numbers(one, scores.count);
    for (int64_t i = 0; i < scores.count; i++) weights[i] = random_uniform(&random);
    for (int weighted = 0; weighted < 2; weighted++) {
        scores.weights = weighted ? weights : NULL;
        Evaluation alone = measured(one, &scores, 0.5), together = measured(many, &scores, 0.5);
        assert_same(&alone, &together, 0);
    }
    end(one);
    end(many);
}

static double awkward_score(int shape, int64_t row, Random *random) {
    double x = random_normal(random);
    switch (shape) {
    case 0: return x;
    case 1: return round(x);
    case 2: return row % 1000 ? 0.5 + 1e-13 * x : 1e300 * x;
    case 3: return row % 10 ? 0 : x;
    case 4: return ldexp(x, (int)random_below(random, 2000) - 1070);
    default: return (double)row;
    }
}

static int falling(const void *a, const void *b) {
    double one = *(const double *)a, other = *(const double *)b;
    return (one < other) - (one > other);
}

/* A row's weight follows from its score, to show that the two move together. */
static double weight_of(double score) {
    return (double)(1 + random_mix(key_of(score)) % 7);
}

TEST(clumped_tied_and_scattered_scores_are_ranked_as_by_qsort) {
    enum { ROWS = 70001 };
    Fixture fixture;
    Job *job = begin(&fixture);
    double *values = new_numbers(job, ROWS), *weights = new_numbers(job, ROWS);
    Scores scores = {ROWS, values, false, new_numbers(job, ROWS), weights};
    Random random = {5, 0};
    for (int shape = 0; shape < 6; shape++) {
        for (int64_t i = 0; i < ROWS; i++) {
            values[i] = awkward_score(shape, i, &random);
            weights[i] = weight_of(values[i]);
        }
        Ranking ranking = {0};
        assert_ok(job, ranking_make(job, &scores, &ranking));
        assert_int_equal(ranking.negatives.count, ROWS);
        qsort(values, ROWS, sizeof *values, falling);
        double total = 0;
        for (int64_t i = 0; i < ranking.negatives.count; i++) {
            total += weight_of(values[i]);
            assert_near(key_value(ranking.negatives.keys[i]), values[i], 0);
            assert_near(ranked_weight(&ranking.negatives, i + 1), total, 0);
        }
    }
    end(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_match_their_definitions),
        cmocka_unit_test(recalibration_zeroes_the_gradient_however_the_scores_are_stretched),
        cmocka_unit_test(weights_and_trials_equal_repeated_rows),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(clumped_tied_and_scattered_scores_are_ranked_as_by_qsort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
