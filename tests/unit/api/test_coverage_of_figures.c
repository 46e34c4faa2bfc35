/* The intervals of a fit's figures hold those of the saved model on new rows. The columns are
 * normal and the first is shifted for the positives, so any model's true figures have closed forms.
 */
#include <stdlib.h>

#include "api/calls.h"
#include "base/distribution.h"

enum { COLUMNS = 10, MOST_ROWS = 5000, MOST_SAMPLES = 1000 };
enum { AUC, RECALL, PRECISION, BIN, FIGURES };
static const double RATE = 0.3, THRESHOLD = 0.3;

typedef struct {
    int rows, samples;
    int group_rows; /* these share their outcome, and 70% of each column's variance */
    const char *option, *value;
    bool on_new_rows; /* the saved model is evaluated, and not cross-validated */
} Setting;

static odds_data *drawn(Random *random, Setting setting, double shift) {
    static double x[MOST_ROWS][COLUMNS], y[MOST_ROWS], group[MOST_ROWS];
    double shared[COLUMNS] = {0}, own = setting.group_rows > 1 ? 0.3 : 1;
    for (int i = 0; i < setting.rows; i++) {
        int first = i - i % setting.group_rows;
        group[i] = first;
        y[i] = i == first ? random_uniform(random) < RATE : y[first];
        for (int j = 0; j < COLUMNS; j++) {
            if (i == first && own < 1) shared[j] = sqrt(1 - own) * random_normal(random);
            x[i][j] = shared[j] + sqrt(own) * random_normal(random) + (j ? 0 : shift * y[i]);
        }
    }
    odds_data *data = new_data(setting.rows);
    MUST(odds_data_add_matrix(data, NULL, COLUMNS, x, ODDS_FLOAT64, COLUMNS, 1, &error));
    MUST(odds_data_add_numbers(data, "y", y, &error));
    if (own < 1) MUST(odds_data_add_numbers(data, "group", group, &error));
    return data;
}

/* The share of a class whose probability is `p` or more. */
static double share_from(const double *w, double shift, double p) {
    double squares = 0;
    for (int j = 1; j <= COLUMNS; j++) squares += w[j] * w[j];
    return erfc((logit(p) - w[0] - w[1] * shift) / sqrt(2 * squares)) / 2;
}

static double rate_between(const double *w, double shift, double low, double high) {
    double positives = RATE * (share_from(w, shift, low) - share_from(w, shift, high));
    return positives / (positives + (1 - RATE) * (share_from(w, 0, low) - share_from(w, 0, high)));
}

typedef struct {
    double held[FIGURES], given[FIGURES];
    double width, errors[MOST_SAMPLES]; /* of the AUC */
    int count;
} Tally;

static void note(Tally *tally, int figure, double low, double truth, double high) {
    tally->given[figure] += low < high && !isnan(truth);
    tally->held[figure] += low <= truth && truth <= high;
}

static void judge(const odds_result *result, const double *w, double shift, Tally *tally) {
#define FIGURE(key) odds_result_number(result, "evaluation." key)
#define OF_BIN(key) odds_result_number_at(result, "evaluation.calibration", k, key)
    double squares = 0;
    for (int j = 1; j <= COLUMNS; j++) squares += w[j] * w[j];
    double auc = erfc(-w[1] * shift / sqrt(squares) / 2) / 2;
    note(tally, AUC, FIGURE("auc_ci_low"), auc, FIGURE("auc_ci_high"));
    note(tally, RECALL, FIGURE("recall_ci_low"), share_from(w, shift, THRESHOLD),
         FIGURE("recall_ci_high"));
    note(tally, PRECISION, FIGURE("precision_ci_low"), rate_between(w, shift, THRESHOLD, 1),
         FIGURE("precision_ci_high"));
    for (int64_t k = 0; k < odds_result_length(result, "evaluation.calibration"); k++)
        note(tally, BIN, OF_BIN("ci_low"), rate_between(w, shift, OF_BIN("low"), OF_BIN("high")),
             OF_BIN("ci_high"));
    if (isnan(FIGURE("auc_ci_low"))) return;
    tally->width += FIGURE("auc_ci_high") - FIGURE("auc_ci_low");
    tally->errors[tally->count++] = FIGURE("auc") - auc;
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void simulate(Setting setting, double shift, Tally *tally) {
    odds_options *options = OPTIONS("target", "y", "threshold", "0.3", "threads", "1", "checks",
                                    "false", "inference", "false", setting.option, setting.value);
    Random random = {random_mix((uint64_t)(setting.rows + 100 * shift)), 0};
    for (int k = 0; k < setting.samples; k++) {
        odds_data *data = drawn(&random, setting, shift);
        odds_model *model = NULL;
        odds_result *result = NULL;
        MUST(odds_fit(data, options, &model, setting.on_new_rows ? NULL : &result, &error));
        odds_data_free(data);
        if (setting.on_new_rows) {
            data = drawn(&random, setting, shift);
            MUST(odds_evaluate(model, data, options, &result, &error));
            odds_data_free(data);
        }
        judge(result, odds_model_estimates(model), shift, tally);
        odds_result_free(result);
        odds_model_free(model);
    }
    odds_options_free(options);
}

/* From no signal to a true AUC near 0.96. Widths are against the middle 95% of the AUC's errors. */
static void check(Setting setting, double least_coverage, double widest) {
    static const double shifts[] = {0, 0.5, 1.2, 2.5};
    for (int s = 0; s < 4; s++) {
        Tally tally = {0};
        simulate(setting, shifts[s], &tally);
        qsort(tally.errors, (size_t)tally.count, sizeof(double), rising);
        double needed =
            tally.errors[tally.count - 1 - tally.count / 40] - tally.errors[tally.count / 40];
        double width = tally.width / tally.count / needed, covered[FIGURES];
        for (int f = 0; f < FIGURES; f++) covered[f] = tally.held[f] / tally.given[f];
        print_message("%d rows, %s %s, shift %.1f: AUC %.3f (width %.2f), recall %.3f, precision "
                      "%.3f, bins %.3f\n",
                      setting.rows, setting.option, setting.value, shifts[s], covered[AUC], width,
                      covered[RECALL], covered[PRECISION], covered[BIN]);
        assert_true(covered[AUC] >= least_coverage && width < widest);
    }
}

TEST(five_folds) {
    check((Setting){100, 1000, 1, "cv", "5", false}, 0.93, 1.25);
    check((Setting){300, 1000, 1, "cv", "5", false}, 0.93, 1.25);
}

TEST(five_folds_of_many_rows) {
    check((Setting){1000, 500, 1, "cv", "5", false}, 0.93, 1.25);
    check((Setting){5000, 300, 1, "cv", "5", false}, 0.93, 1.25);
}

TEST(groups) {
    check((Setting){300, 1000, 10, "group", "group", false}, 0.93, 1.25);
    check((Setting){1000, 500, 5, "group", "group", false}, 0.93, 1.25);
}

TEST(a_hold_out) {
    check((Setting){300, 1000, 1, "holdout", "0.3", false}, 0.93, 1.25);
}

TEST(a_tuned_penalty) {
    check((Setting){100, 200, 1, "C", "auto", false}, 0.93, 1.4);
}

TEST(new_rows) {
    check((Setting){300, 1000, 1, "cv", "0", true}, 0.91, 1.25);
}

/* With any argument it runs the slow simulations too. */
int main(int count, char **arguments) {
    (void)arguments;
    const struct CMUnitTest quick[] = {cmocka_unit_test(five_folds), cmocka_unit_test(groups),
                                       cmocka_unit_test(a_hold_out), cmocka_unit_test(new_rows)};
    const struct CMUnitTest slow[] = {cmocka_unit_test(five_folds_of_many_rows),
                                      cmocka_unit_test(a_tuned_penalty)};
    return cmocka_run_group_tests(quick, NULL, NULL) ||
           (count > 1 && cmocka_run_group_tests(slow, NULL, NULL));
}
