/* oddsmith effects: what a change in one column does to the odds and to the risk. */
#include "files.h"
#include "paper.h"

static odds_status effects(Run *run) {
    TRY(open_data(run));
    TRY(load_model(run));
    TRY(odds_effects(run->loaded, run->data, run->options, &run->result, &run->error));
    return save_table(run);
}

const Command EFFECTS = {
    .name = "effects",
    .summary = "odds ratios, risk differences and risk ratios for any contrast",
    .description = "Sets a column to one value in every row of DATA, and then to another, and "
                   "averages what the model says (marginal effects). "
                   "It works through splines, shapes, bins and interactions. Without --of, it "
                   "takes every column.",
    .usages = (const char *const[]){"DATA -m MODEL [--of CONTRAST]... [--by COL] [FLAGS]", NULL},
    .own_flags = (const odds_option_info[]){MODEL_FLAG("the model whose effects are wanted"),
                                            TABLE_FLAG("write the table"),
                                            JSON_FLAG,
                                            {0}},
    .examples =
        (const Example[]){{"What do two more units of radius add to the risk?",
                           "oddsmith effects examples/wdbc.csv -m model.json --of mean_radius=+2"},
                          {0}},
    .work = effects,
    .show = show_paper_table,
};
