/* oddsmith calibrate: refit only the steepness and the intercept. */
#include "files.h"
#include "show.h"

static odds_status calibrate(Run *run) {
    TRY(open_data(run));
    TRY(load_model(run));
    TRY(odds_calibrate(run->loaded, run->data, run->options, &run->made, &run->result,
                       &run->error));
    return save_model(run);
}

static void show_change(const Run *run) {
    const odds_result *result = run->result;
    double rows = odds_result_number(result, "evaluation.rows");
    double slope = odds_result_number(result, "slope");
    show_outcome(result, rows, odds_result_number(result, "evaluation.positives"));
    show_file(result);
    show_notices(result);
    end_line(stdout);
    show_evaluation(
        result, format("Before the change, on %s", counted(rows, "row")),
        format("threshold %s", as_threshold(odds_result_number(result, "shown.threshold"))));
    show_calibration_bins(result);
    end_line(stdout);
    say_labelled("Change", format("new z = %s %c %s * old z",
                                  as_number(odds_result_number(result, "intercept"), 4),
                                  slope < 0 ? '-' : '+', as_number(fabs(slope), 4)));
    say_labelled("Threshold", as_threshold(odds_result_number(result, "threshold")));
    show_destination(run);
}

const Command CALIBRATE = {
    .name = "calibrate",
    .summary = "recalibrate: refit only the steepness (slope) and the intercept",
    .description = "For a model that ranks new rows well but whose probabilities are off. The two "
                   "numbers are folded into the coefficients, and the threshold stays unless "
                   "--threshold gives another.",
    .usages = (const char *const[]){"DATA -m MODEL -o MODEL2 [FLAGS]", NULL},
    .own_flags = (const odds_option_info[]){MODEL_FLAG("the model to start from"),
                                            OUTPUT_FLAG("MODEL2", "save the new model here"),
                                            JSON_FLAG,
                                            {0}},
    .examples =
        (const Example[]){{"Adapt a published score to your own patients",
                           "oddsmith calibrate examples/patients.csv -m risk.json -o local.json"},
                          {"Correct only the base rate",
                           "oddsmith calibrate examples/patients.csv -m risk.json "
                           "--intercept-only -o local.json"},
                          {0}},
    .work = calibrate,
    .show = show_change,
};
