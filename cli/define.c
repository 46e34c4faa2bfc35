/* oddsmith define: a model from published coefficients. */
#include <string.h>

#include "files.h"
#include "show.h"

static odds_status define(Run *run) {
    if (run->operand_count)
        return misused(run,
                       format("define reads no file, and each coefficient takes its own --coef; "
                              "'%s' is left over",
                              run->operands[0]));
    if (!given(run, "intercept") && !given(run, "coef"))
        return misused(run, "define needs --intercept B or --coef TERM=W");
    TRY(odds_define(run->options, &run->made, &run->error));
    TRY(odds_explain(run->made, NULL, NULL, 0, NULL, &run->result, &run->error));
    return save_model(run);
}

/* An unknown formula is taken for a column's name, which the equation does not show. */
static void show_doubtful_names(const odds_model *model) {
    for (int64_t k = 0; k < odds_model_column_count(model); k++) {
        const char *name = odds_model_column_name(model, k);
        if (strpbrk(name, "(*^<>") || strstr(name, "\xc2\xb2") /* a raised 2 */)
            say_labelled("Needs", format("a column named '%s': that is read as a name, not "
                                         "computed as a formula",
                                         printable(name)));
    }
}

static void show_definition(const Run *run) {
    show_model(run->result);
    show_doubtful_names(run->made);
    show_destination(run);
}

const Command DEFINE = {
    .name = "define",
    .summary = "a model from published coefficients",
    .description = "Coefficients are in the columns' own units. The model then works with predict, "
                   "evaluate, explain and calibrate. Its outcome column is y unless -t names "
                   "another.",
    .usages = (const char *const[]){"--intercept B --coef TERM=W ... -o MODEL [FLAGS]", NULL},
    .own_flags =
        (const odds_option_info[]){OUTPUT_FLAG("MODEL", "save the model here"), JSON_FLAG, {0}},
    .examples =
        (const Example[]){{"z = -30 + 0.5 * temperature",
                           "oddsmith define --intercept -30 --coef temperature=0.5 -o engine.json"},
                          {"A risk score with a level",
                           "oddsmith define -t event --intercept -5 --coef age=0.05 "
                           "--coef sex=male=0.4 -o risk.json"},
                          {0}},
    .work = define,
    .show = show_definition,
};
