/* oddsmith export: run the model somewhere else. */
#include <string.h>

#include "console.h"
#include "files.h"

static odds_status export(Run *run) {
    if (run->operand_count)
        return misused(run,
                       format("export reads only --model MODEL, and writes to -o FILE; '%s' is "
                              "left over",
                              run->operands[0]));
    TRY(load_model(run));
    const odds_output output = output_or_standard(run);
    const char *target = given(run, "to");
    bool printed = output.write == standard_output()->write;
    if (printed && target && spells(target, "onnx", strlen("onnx")) && is_terminal(stdout))
        return misused(run, "an ONNX model is not text; give -o FILE, or redirect the output");
    return odds_export(run->loaded, run->options, &output, &run->error);
}

static void show_nothing(const Run *run) {
    (void)run;
}

const Command EXPORT = {
    .name = "export",
    .summary = "run the model somewhere else",
    .description =
        "Writes the whole model, with its levels, missing values, curves and threshold, as a C99 "
        "file, a SQL query or an ONNX graph; or a scorecard, as a table of points, a table from "
        "points to risk, or PMML. Each takes raw values. "
        "Unlike predict, they match text exactly, so trim it first.",
    .usages =
        (const char *const[]){
            "-m MODEL --to c|sql|onnx|scorecard|risk-table|pmml [-o FILE] [FLAGS]", NULL},
    .own_flags =
        (const odds_option_info[]){MODEL_FLAG("the model to export"),
                                   OUTPUT_FLAG("FILE", "write here, not to standard output"),
                                   {0}},
    .examples =
        (const Example[]){
            {"A query that scores every row of a table",
             "oddsmith export -m model.json --to sql --dialect postgres --table biopsies"},
            {"A C file with the function risk_probability",
             "oddsmith export -m model.json --to c --prefix risk -o risk.c"},
            {0}},
    .work = export,
    .show = show_nothing,
};
