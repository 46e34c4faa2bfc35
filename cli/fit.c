/* oddsmith fit: fit a model, and measure it on unseen rows. */
#include <string.h>

#include "files.h"
#include "grid.h"
#include "progress.h"
#include "report.h"
#include "show.h"

enum { MOST_TERMS_IN_FULL = 25, MOST_JOINT_TESTS = 12 };

static void show_trace(const odds_result *result) {
    clear_progress();
    FOR_EACH (step, result, "trace") {
        if (was_interrupted()) return;
        (void)fprintf(stderr, "step %.0f  loss %.12g\n", number_in(step, "step"),
                      number_in(step, "loss"));
    }
}

/* Gradient descent takes the steps it was asked for; any other solver must arrive. */
static odds_status require_convergence(Run *run) {
    const odds_result *result = run->result;
    if (odds_result_number(result, "converged") == 1 ||
        equals(odds_result_text(result, "solver"), "gd"))
        return ODDS_OK;
    const char *message = "the fit did not converge";
    FOR_EACH (notice, result, "notices") {
        if (equals(text_in(notice, "code"), "not-converged")) message = text_in(notice, "message");
    }
    return fail(run, ODDS_NO_FIT, message);
}

static odds_status fit(Run *run) {
    TRY(open_data(run));
    TRY(odds_fit(run->data, run->options, &run->made, &run->result, &run->error));
    show_trace(run->result);
    TRY(require_convergence(run));
    TRY(save_model(run));
    return save_report(run);
}

static void show_measurement(const odds_result *result) {
    const char *rule = odds_result_text(result, "threshold_rule");
    const char *threshold = as_threshold(odds_result_number(result, "shown.threshold"));
    if (rule) threshold = format("%s (by the rule %s)", threshold, rule);
    if (!odds_result_length(result, "evaluation")) {
        if (!has_classes(result)) say_labelled("Threshold", threshold);
        if (!odds_result_length(result, "bootstrap"))
            say_labelled("Measured",
                         "on no rows, so nothing here says how well the model predicts");
        return;
    }
    const char *method = odds_result_text(result, "evaluation.method");
    bool folded = strstr(method, "cross-validation");
    bool by_fold = odds_result_number(result, "shown.threshold_by_fold") == 1;
    const char *rows = counted(odds_result_number(result, "evaluation.rows"), "unseen row");
    const char *heading =
        format("Measured on %s by %s%s", rows, method, folded ? " (out-of-fold)" : "");
    if (has_classes(result)) {
        show_class_evaluation(result, heading);
        return;
    }
    const char *met = format("threshold %s", threshold);
    if (by_fold)
        met = format("%s threshold, which the rule %s chose without its rows",
                     folded ? "each fold's own" : "the hold-out's own", rule);
    show_evaluation(result, heading, met);
    if (by_fold)
        say_labelled("Threshold",
                     format("%s in the model; in the table it meets every row", threshold));
    show_other_thresholds(result, true);
}

static void show_descent(const odds_result *result) {
    double loss = odds_result_number(result, "objective") / odds_result_number(result, "rows");
    bool converged = odds_result_number(result, "converged") == 1;
    say_labelled("Descent", format("%s to a loss of %s, %s the optimum",
                                   counted(odds_result_number(result, "iterations"), "step"),
                                   as_number(loss, 6), converged ? "which is" : "short of"));
}

static void show_tests(const odds_result *result, const char *list, const char *name,
                       const char *question) {
    int64_t count = odds_result_length(result, list);
    if (!count) return;
    Grid grid = grid_new("llrrr", TEXTS("column", "test", "chi-squared", "df", "p-value"), count);
    FOR_EACH (test, result, list) {
        if (test.index == MOST_JOINT_TESTS) break;
        grid_add(&grid,
                 TEXTS(name_in(test, "column"), text_in(test, "method"),
                       as_fixed(number_in(test, "statistic"), 2), as_count(number_in(test, "df")),
                       as_p_value(number_in(test, "p_value"))));
    }
    end_line(stdout);
    say(BOLD, count <= MOST_JOINT_TESTS
                  ? format("%s: %s", name, question)
                  : format("%s (the first of %s; --json has all)", name, as_count((double)count)));
    grid_print(&grid);
}

static void show_likelihood(const odds_result *result) {
    double aic = odds_result_number(result, "aic");
    const char *text = format("log likelihood %s against %s for the null model",
                              as_fixed(odds_result_number(result, "log_likelihood"), 2),
                              as_fixed(odds_result_number(result, "null_log_likelihood"), 2));
    end_line(stdout);
    say_labelled("Likelihood", isnan(aic) ? text : format("%s; AIC %s", text, as_fixed(aic, 2)));
    if (!(odds_result_number(result, "lr_df") > 0)) return;
    const char *test = "likelihood ratio";
    if (equals(odds_result_text(result, "penalty"), "firth")) test = "penalised likelihood ratio";
    if (equals(odds_result_text(result, "lr_method"), "wald")) test = "Wald (sandwich) chi-squared";
    say_labelled("Null test", format("%s %s on %s df, p-value %s", test,
                                     as_fixed(odds_result_number(result, "lr_statistic"), 2),
                                     as_count(odds_result_number(result, "lr_df")),
                                     as_p_value(odds_result_number(result, "lr_p_value"))));
}

static void show_summary(const Run *run) {
    const odds_result *result = run->result;
    show_outcome(result, odds_result_number(result, "rows"),
                 odds_result_number(result, "positives"));
    show_file(result);
    show_columns(result);
    show_notices(result);
    end_line(stdout);
    show_measurement(result);
    show_repeats(result);
    show_subgroups(result, true);
    show_bootstrap(result);

    end_line(stdout);
    show_penalty(result);
    show_directions(result);
    if (equals(odds_result_text(result, "solver"), "gd")) show_descent(result);
    end_line(stdout);
    bool learnt = odds_result_number(result, "learnt") == 1;
    bool classical = isnan(odds_result_number(result, "C")) && !learnt;
    bool in_full = classical && odds_result_length(result, "coefficients") <= MOST_TERMS_IN_FULL;
    if (in_full) show_all_terms(result);
    if (in_full && has_shapes(result)) end_line(stdout);
    if (!in_full || has_shapes(result)) show_strongest_columns(result);
    if (learnt || has_shapes(result)) show_flat_columns(result);
    show_cutpoints(result);
    show_tests(result, "tests", "Joint tests", "does the column matter as a whole?");
    show_tests(result, "proportional_odds", "Tests of proportional odds",
               "a small p-value says that the ratio differs by cutpoint");
    if (classical) show_likelihood(result);
    show_destination(run);
    show_report_path(run);
}

const Command FIT = {
    .name = "fit",
    .summary = "fit a model, and measure it on unseen rows",
    .description =
        "DATA is separated text or LIBSVM, plain or compressed, or - for standard input. "
        "Every other column is a feature, except identifiers, dates and constants. The "
        "verdict comes from rows that the predicting fit never saw; the saved model is "
        "fitted on all of them.",
    .usages =
        (const char *const[]){"DATA -t COL [-p LABEL] [-o MODEL] [--report HTML] [FLAGS]", NULL},
    .own_flags =
        (const odds_option_info[]){
            OUTPUT_FLAG("MODEL", "save the model here"), REPORT_FLAG, JSON_FLAG, {0}},
    .examples =
        (const Example[]){
            {"Which tumours are malignant? (the Wisconsin breast cancer data)",
             "oddsmith fit examples/wdbc.csv -t diagnosis -p M -o model.json"},
            {"Learn the curves and the pairs, with nothing to tune",
             "oddsmith fit examples/credit.csv -t defaulted --auto --report report.html"},
            {"Odds ratios and p-values, with a curve for age",
             "oddsmith fit examples/patients.csv -t event --penalty none --spline age"},
            {"Tune the penalty, and catch 9 defaults in 10",
             "oddsmith fit examples/credit.csv -t defaulted --C auto --threshold recall=0.9"},
            {0}},
    .work = fit,
    .show = show_summary,
};
