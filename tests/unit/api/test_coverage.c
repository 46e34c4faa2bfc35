/* Over many samples from a known truth, 95% intervals hold that truth about 95% of the time. */
#include "api/calls.h"
#include "base/distribution.h"

enum { SAMPLES = 1000, ROWS = 300, FEW_ROWS = 50, CLUSTER_ROWS = 4, TERMS = 3 };

/* A share of 1,000 samples has a standard error of 0.007; this is three of those. */
static const double MARGIN = 0.021;
static const double TRUTH[TERMS] = {-1, 0.8, 0.6};

typedef struct {
    double x[ROWS], flag[ROWS], cluster[ROWS], y[ROWS];
} Sample;

/* Each row follows the model. In clusters, rows share their flag and often their luck, which
 * leaves the coefficients as they are. */
static odds_data *drawn(Random *random, int rows, bool clustered, Sample *sample) {
    double luck = 0;
    for (int i = 0; i < rows; i++) {
        bool follows = clustered && i % CLUSTER_ROWS;
        if (!follows || random_uniform(random) < 0.2) luck = random_uniform(random);
        sample->x[i] = random_normal(random);
        sample->flag[i] = follows ? sample->flag[i - 1] : random_uniform(random) < 0.5;
        sample->cluster[i] = i - i % CLUSTER_ROWS;
        sample->y[i] =
            luck < logistic(TRUTH[0] + TRUTH[1] * sample->x[i] + TRUTH[2] * sample->flag[i]);
    }
    odds_data *data = new_data(rows);
    MUST(odds_data_add_numbers(data, "x", sample->x, &error));
    MUST(odds_data_add_numbers(data, "flag", sample->flag, &error));
    MUST(odds_data_add_numbers(data, "cluster", sample->cluster, &error));
    MUST(odds_data_add_numbers(data, "y", sample->y, &error));
    return data;
}

#define FIT(...)                                                                                   \
    OPTIONS("target", "y", "features", "x,flag", "cv", "0", "threads", "1", __VA_ARGS__)

/* The share of samples whose interval holds each coefficient. Takes the options. */
static void simulate(odds_options *options, int rows, bool clustered, double *shares) {
    Random random = {1, 0};
    memset(shares, 0, TERMS * sizeof *shares);
    for (int k = 0; k < SAMPLES; k++) {
        Sample sample;
        odds_data *data = drawn(&random, rows, clustered, &sample);
        odds_result *result = NULL;
        MUST(odds_fit(data, options, NULL, &result, &error));
        for (int j = 0; j < TERMS; j++)
            if (odds_result_number_at(result, "coefficients", j, "ci_low") <= TRUTH[j] &&
                TRUTH[j] <= odds_result_number_at(result, "coefficients", j, "ci_high"))
                shares[j] += 1.0 / SAMPLES;
        odds_result_free(result);
        odds_data_free(data);
    }
    odds_options_free(options);
    print_message("covered: %.3f %.3f %.3f\n", shares[0], shares[1], shares[2]);
}

static void check_coverage(odds_options *options, int rows, bool clustered) {
    double shares[TERMS];
    simulate(options, rows, clustered, shares);
    for (int j = 0; j < TERMS; j++) assert_near(shares[j], 0.95, MARGIN);
}

TEST(wald) {
    check_coverage(FIT("penalty", "none"), ROWS, false);
}

TEST(profile) {
    check_coverage(FIT("penalty", "none", "ci", "profile"), ROWS, false);
}

TEST(robust) {
    check_coverage(FIT("penalty", "none", "robust", "true"), ROWS, false);
}

TEST(firth_on_few_rows) {
    check_coverage(FIT("penalty", "firth", "ci", "profile"), FEW_ROWS, false);
}

TEST(gaussian_under_a_light_penalty) {
    check_coverage(FIT("penalty", "l2"), ROWS, false);
}

TEST(clustered_where_wald_falls_short) {
    check_coverage(FIT("penalty", "none", "cluster", "cluster"), ROWS, true);
    double shares[TERMS];
    simulate(FIT("penalty", "none"), ROWS, true, shares);
    assert_true(shares[2] < 0.85);
}

static double normal_below(double z) {
    return erfc(-z * M_SQRT1_2) / 2;
}

/* Scores are normal, about 1 for the positives and about 0 for the others; the threshold is 0.5. */
TEST(auc_recall_and_precision) {
    enum { FIGURES = 3 };
    static const char *const bounds[FIGURES][2] = {
        {"evaluation.auc_ci_low", "evaluation.auc_ci_high"},
        {"evaluation.recall_ci_low", "evaluation.recall_ci_high"},
        {"evaluation.precision_ci_low", "evaluation.precision_ci_high"}};
    const double rate = 0.3, recall = normal_below(0.5);
    const double truth[FIGURES] = {normal_below(M_SQRT1_2), recall,
                                   rate * recall / (rate * recall + (1 - rate) * (1 - recall))};
    odds_options *options = OPTIONS("target", "y", "score", "x", "threads", "1");
    Random random = {2, 0};
    double shares[FIGURES] = {0}, x[ROWS], y[ROWS];
    for (int k = 0; k < SAMPLES; k++) {
        for (int i = 0; i < ROWS; i++) {
            y[i] = random_uniform(&random) < rate;
            x[i] = y[i] + random_normal(&random);
        }
        odds_data *data = new_data(ROWS);
        odds_result *result = NULL;
        MUST(odds_data_add_numbers(data, "x", x, &error));
        MUST(odds_data_add_numbers(data, "y", y, &error));
        MUST(odds_evaluate(NULL, data, options, &result, &error));
        for (int j = 0; j < FIGURES; j++)
            if (odds_result_number(result, bounds[j][0]) <= truth[j] &&
                truth[j] <= odds_result_number(result, bounds[j][1]))
                shares[j] += 1.0 / SAMPLES;
        odds_result_free(result);
        odds_data_free(data);
    }
    odds_options_free(options);
    print_message("covered: %.3f %.3f %.3f\n", shares[0], shares[1], shares[2]);
    for (int j = 0; j < FIGURES; j++) assert_near(shares[j], 0.95, MARGIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wald),
        cmocka_unit_test(profile),
        cmocka_unit_test(robust),
        cmocka_unit_test(firth_on_few_rows),
        cmocka_unit_test(gaussian_under_a_light_penalty),
        cmocka_unit_test(clustered_where_wald_falls_short),
        cmocka_unit_test(auc_recall_and_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
