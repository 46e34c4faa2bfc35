/* oddsmith evaluate: measure a saved model, anyone's scores, or four counts. */
#include <stdlib.h>

#include "files.h"
#include "grid.h"
#include "report.h"
#include "show.h"

static bool read_counts(const char *text, odds_counts *counts) {
    double *cells[] = {&counts->tp, &counts->fn, &counts->fp, &counts->tn};
    for (int i = 0; i < 4; i++) {
        char *end = NULL;
        *cells[i] = strtod(text, &end);
        if (end == text || *end != (i < 3 ? ',' : '\0')) return false;
        if (!isfinite(*cells[i]) || *cells[i] < 0) return false;
        text = end + 1;
    }
    return true;
}

static odds_status evaluate_counts(Run *run, const char *text) {
    if (run->operand_count) return misused(run, "--counts takes the place of DATA; give only one");
    for (const Flag *flag = run->flags; flag < run->flags + run->flag_count; flag++)
        if (flag->given && flag->for_library && !equals(flag->name, "level"))
            return misused(run, format("--%s needs rows, which --counts lacks", flag->name));
    odds_counts counts;
    if (!read_counts(text, &counts))
        return misused(run, format("--counts takes four counts, TP,FN,FP,TN, not '%s'", text));
    return odds_evaluate_counts(&counts, run->options, &run->result, &run->error);
}

static odds_status measure(Run *run) {
    const char *model = given(run, "model"), *counts = given(run, "counts");
    if (!!model + !!given(run, "score") + !!counts != 1)
        return misused(run, "evaluate needs exactly one of --model, --score and --counts");
    if (counts) return evaluate_counts(run, counts);
    TRY(open_data(run));
    if (model) TRY(load_model(run));
    return odds_evaluate(run->loaded, run->data, run->options, &run->result, &run->error);
}

static odds_status evaluate(Run *run) {
    TRY(measure(run));
    return save_report(run);
}

/* For those who measure a scorecard. */
static void show_points(const odds_result *result) {
    Grid grid =
        grid_new("rrrrrr", TEXTS("tenth", "points", "event rate", "events so far", "lift", "KS"),
                 odds_result_length(result, "evaluation.gains"));
    FOR_EACH (gain, result, "evaluation.gains")
        grid_add(
            &grid,
            TEXTS(as_count(number_in(gain, "decile")),
                  as_range(as_count, number_in(gain, "low_points"), number_in(gain, "high_points")),
                  as_percent(number_in(gain, "rate")), as_percent(number_in(gain, "captured")),
                  as_fixed(number_in(gain, "lift"), 2), as_fixed(number_in(gain, "ks"), 3)));
    end_line(stdout);
    say(BOLD, format("Gains, from the riskiest tenth: Gini %s",
                     as_fixed(odds_result_number(result, "evaluation.gini"), 3)));
    grid_print(&grid);
    end_line(stdout);
    say_labelled("Rounding",
                 format("moves the AUC from %s to %s, and the log loss from %s to %s",
                        as_fixed(odds_result_number(result, "rounding.auc"), 4),
                        as_fixed(odds_result_number(result, "evaluation.auc"), 4),
                        as_fixed(odds_result_number(result, "rounding.log_loss"), 4),
                        as_fixed(odds_result_number(result, "evaluation.log_loss"), 4)));
    say_labelled(
        "Per row",
        format("a probability moves by %s on average and %s at most, which changes %s",
               as_number(odds_result_number(result, "rounding.mean_change"), 2),
               as_number(odds_result_number(result, "rounding.largest_change"), 2),
               counted(odds_result_number(result, "rounding.changed_predictions"), "prediction")));
}

static void show_verdict(const Run *run) {
    const odds_result *result = run->result;
    double rows = odds_result_number(result, "evaluation.rows");
    double threshold = odds_result_number(result, "shown.threshold");
    const char *heading = format("Measured on %s", counted(rows, "row"));

    if (run->data) show_outcome(result, rows, odds_result_number(result, "evaluation.positives"));
    show_file(result);
    show_notices(result);
    if (run->data) end_line(stdout);
    bool has_matrix = !given(run, "score") || given(run, "threshold") ||
                      !isnan(odds_result_number(result, "evaluation.brier"));
    if (has_classes(result)) show_class_evaluation(result, heading);
    else if (has_matrix)
        show_evaluation(result, heading,
                        isnan(threshold) ? NULL : format("threshold %s", as_threshold(threshold)));
    else show_ranking_alone(result);
    show_other_thresholds(result, has_matrix);
    show_calibration_bins(result);
    if (given(run, "points")) show_points(result);
    show_subgroups(result, has_matrix);
    if (given(run, "report")) end_line(stdout);
    show_report_path(run);
}

const Command EVALUATE = {
    .name = "evaluate",
    .summary = "measure a saved model, any classifier's scores, or four counts",
    .description = "A model knows its outcome column and labels. The figures are honest only for "
                   "rows that it was not fitted on. Scores outside 0 to 1 get the ranking figures "
                   "only.",
    .usages = (const char *const[]){"DATA -m MODEL [FLAGS]", "DATA -t COL --score COL [FLAGS]",
                                    "--counts TP,FN,FP,TN", NULL},
    .own_flags =
        (const odds_option_info[]){
            MODEL_FLAG("the model to measure"),
            {.name = "counts",
             .value = "TP,FN,FP,TN",
             .help = "a confusion matrix: caught, missed, false alarms, cleared"},
            REPORT_FLAG,
            JSON_FLAG,
            {0}},
    .examples = (const Example[]){{"How does the model do on labelled rows?",
                                   "oddsmith evaluate examples/wdbc.csv -m model.json"},
                                  {"How well does one column rank the rows?",
                                   "oddsmith evaluate examples/patients.csv -t event --score age"},
                                  {"What do four counts from a paper amount to?",
                                   "oddsmith evaluate --counts 203,9,4,353"},
                                  {0}},
    .work = evaluate,
    .show = show_verdict,
};
