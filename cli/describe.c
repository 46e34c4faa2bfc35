/* oddsmith describe: a paper's first table. */
#include "files.h"
#include "paper.h"

static odds_status describe(Run *run) {
    TRY(open_data(run));
    TRY(odds_describe(run->data, run->options, &run->result, &run->error));
    return save_table(run);
}

const Command DESCRIBE = {
    .name = "describe",
    .summary = "each column, overall and by class: a paper's first table",
    .description = "Counts and shares for levels and flags; the mean, deviation, median and "
                   "quartiles for numbers; missing values; and standardised differences. "
                   "The target may be the outcome or an exposure, with any few values.",
    .usages = (const char *const[]){"DATA -t COL [--save-table FILE] [FLAGS]", NULL},
    .own_flags = (const odds_option_info[]){TABLE_FLAG("write the table"), JSON_FLAG, {0}},
    .examples = (const Example[]){{"Who had an event, and who had none?",
                                   "oddsmith describe examples/patients.csv -t event"},
                                  {0}},
    .work = describe,
    .show = show_paper_table,
};
