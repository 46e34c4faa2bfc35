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

static void show_temperature(const odds_result *result, const char *heading) {
    double temperature = odds_result_number(result, "temperature");
    show_class_evaluation(result, heading);
    end_line(stdout);
    say_labelled("Change", format("every class's score is divided by the temperature %s; each row "
                                  "keeps its likeliest class",
                                  as_number(temperature, 4)));
}

static void show_line(const odds_result *result, const char *heading) {
    double slope = odds_result_number(result, "slope");
    show_evaluation(
        result, heading,
        format("threshold %s", as_threshold(odds_result_number(result, "shown.threshold"))));
    show_calibration_bins(result);
    end_line(stdout);
    say_labelled("Change", format("new z = %s %c %s * old z",
                                  as_number(odds_result_number(result, "intercept"), 4),
                                  slope < 0 ? '-' : '+', as_number(fabs(slope), 4)));
    say_labelled("Threshold", as_threshold(odds_result_number(result, "threshold")));
}

static void show_change(const Run *run) {
    const odds_result *result = run->result;
    double rows = odds_result_number(result, "evaluation.rows");
    show_outcome(result, rows, odds_result_number(result, "evaluation.positives"));
    show_file(result);
    show_notices(result);
    end_line(stdout);
    const char *heading = format("Before the change, on %s", counted(rows, "row"));
    if (has_classes(result)) show_temperature(result, heading);
    else show_line(result, heading);
    show_destination(run);
}

const Command CALIBRATE = {
    .name = "calibrate",
    .summary = "recalibrate: refit only the steepness (slope) and the intercept",
    .description = "For a model that ranks new rows well but whose probabilities are off. The two "
                   "numbers are folded into the coefficients, and the threshold stays unless "
                   "--threshold gives another. A multinomial model gets one temperature.",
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
