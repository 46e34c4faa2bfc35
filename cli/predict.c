/* oddsmith predict: a probability and a label for every row. */
#include "files.h"
#include "show.h"

static odds_status predict(Run *run) {
    TRY(open_data(run));
    TRY(load_model(run));
    const odds_output output = output_or_standard(run);
    return odds_predict_csv(run->loaded, run->data, run->options, &output, &run->result,
                            &run->error);
}

static void show_only_notices(const Run *run) {
    show_notices(run->result);
}

const Command PREDICT = {
    .name = "predict",
    .summary = "a probability and a label for every row",
    .description = "Writes CSV: the --keep columns, then the probability of the positive class and "
                   "the prediction, one row for each row of DATA; with more classes, a probability "
                   "for each and the likeliest. Give raw values: the model finds "
                   "its columns by name and does its own scaling. Memory does not grow with DATA.",
    .usages = (const char *const[]){"DATA -m MODEL [--keep COLS] [-o FILE] [FLAGS]", NULL},
    .own_flags =
        (const odds_option_info[]){MODEL_FLAG("the model that scores the rows"),
                                   OUTPUT_FLAG("FILE", "write here, not to standard output"),
                                   {0}},
    .examples =
        (const Example[]){
            {"Score every row, beside its known diagnosis",
             "oddsmith predict examples/wdbc.csv -m model.json --keep diagnosis"},
            {"Raise the alarm sooner, and write to a file",
             "oddsmith predict examples/wdbc.csv -m model.json --threshold 0.2 -o scored.csv"},
            {0}},
    .work = predict,
    .show = show_only_notices,
};
