/* oddsmith compare: two models, or columns of scores, on the same rows. */
#include "files.h"
#include "grid.h"
#include "report.h"
#include "show.h"

static odds_status compare(Run *run) {
    if (run->rival_count != 2)
        return misused(run, "compare needs two, each a --model or a --score");
    TRY(open_data(run));
    odds_model **models[] = {&run->loaded, &run->other};
    for (int k = 0; k < 2; k++) {
        const char *name = run->rivals[k].name;
        TRY(odds_options_set(run->options, "names", name, &run->error));
        if (run->rivals[k].is_model) TRY(odds_model_load(name, models[k], &run->error));
        else TRY(odds_options_set(run->options, k ? "second-score" : "score", name, &run->error));
    }
    TRY(odds_compare(run->loaded, run->other, run->data, run->options, &run->result, &run->error));
    return save_report(run);
}

static double figure_of(const odds_result *result, int model, const char *key) {
    return odds_result_number(result, format("models.%d.evaluation.%s", model, key));
}

static double difference(const odds_result *result, const char *key, const char *suffix) {
    return odds_result_number(result, format("difference.%s%s", key, suffix));
}

static const char *as_change(double value) {
    return format("%s%s", value > 0 ? "+" : "", as_number(value, 2));
}

static const char *as_points(double value) {
    return format("%s%%", as_change(100 * value));
}

static void show_figures(const odds_result *result, const char *const names[2]) {
    static const char *const KEYS[] = {
        "auc",      "log_loss",          "brier",  "calibration_slope", "observed_expected",
        "accuracy", "balanced_accuracy", "recall", "specificity",       "precision",
        NULL};
    Grid grid = grid_new("lrrrrr",
                         TEXTS("", names[0], names[1], "difference",
                               format("%s interval", level_of(result)), "p-value"),
                         sizeof KEYS / sizeof *KEYS);
    bool verdicts = !isnan(difference(result, "accuracy", ""));
    for (const char *const *key = KEYS; *key; key++) {
        double first = figure_of(result, 0, *key), second = figure_of(result, 1, *key);
        const Figure *figure = figure_named(*key);
        if ((isnan(first) && isnan(second)) || (figure->form == as_percent && !verdicts)) continue;
        const char *(*form)(double) = figure->form == as_percent ? as_points : as_change;
        double change = difference(result, *key, ""), low = difference(result, *key, "_ci_low");
        grid_add(&grid,
                 TEXTS(figure->name, figure->form(first), figure->form(second),
                       isnan(change) ? "" : form(change),
                       isnan(low) ? "" : as_range(form, low, difference(result, *key, "_ci_high")),
                       isnan(low) ? "" : as_p_value(difference(result, *key, "_p_value"))));
    }
    grid_print(&grid);
}

/* `better` is the sign of a difference that favours the second. */
static void show_winner(const odds_result *result, const char *const names[2], const char *label,
                        const char *key, double better) {
    double low = difference(result, key, "_ci_low"), high = difference(result, key, "_ci_high");
    if (isnan(low)) return;
    say_labelled(label, low <= 0 && high >= 0 ? "these rows do not show that either is better"
                                              : format("%s is better", names[better * low > 0]));
}

static void show_comparison(const Run *run) {
    const odds_result *result = run->result;
    const char *names[] = {shortened(odds_result_text(result, "models.0.name"), 24),
                           shortened(odds_result_text(result, "models.1.name"), 24)};
    show_outcome(result, figure_of(result, 0, "rows"), figure_of(result, 0, "positives"));
    show_file(result);
    show_notices(result);
    end_line(stdout);
    say(BOLD, format("Measured on the same %s; a difference is the second less the first",
                     counted(figure_of(result, 0, "rows"), "row")));
    show_figures(result, names);
    double first = figure_of(result, 0, "threshold"), second = figure_of(result, 1, "threshold");
    if (first != second && !isnan(first + second + difference(result, "accuracy", "")))
        say(PLAIN, format("From accuracy down, each is at its own threshold: %s and %s.",
                          as_threshold(first), as_threshold(second)));
    end_line(stdout);
    show_winner(result, names, "Ranking", "auc", 1);
    show_winner(result, names, "Log loss", "log_loss", -1);
    if (run->loaded || run->other)
        say(FAINT,
            "The tests are paired. They hold only on rows that neither model was fitted on.");
    show_report_path(run);
}

const Command COMPARE = {
    .name = "compare",
    .summary = "two models or scores on the same rows, with paired tests",
    .description = "Give two in all of --model and --score. A difference is the second less the "
                   "first, and that of the AUC has DeLong's test. The rows must be new to both.",
    .usages = (const char *const[]){"DATA -m MODEL -m MODEL2 [FLAGS]",
                                    "DATA -t COL --score COL --score COL2 [FLAGS]", NULL},
    .own_flags =
        (const odds_option_info[]){MODEL_FLAG("a model to measure"), REPORT_FLAG, JSON_FLAG, {0}},
    .examples =
        (const Example[]){
            {"Does age rank the patients better than their BMI does?",
             "oddsmith compare examples/patients.csv -t event --score bmi --score age"},
            {0}},
    .work = compare,
    .show = show_comparison,
};
