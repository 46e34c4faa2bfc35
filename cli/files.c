#include "files.h"

#include <string.h>

#include "console.h"
#include "drafts.h"

static odds_status refuse_overwriting(Run *run, const char *flag, const char *what) {
    return fail(
        run, ODDS_BAD_USAGE,
        format("--%s would overwrite %s, %s; name another file", flag, what, given(run, flag)));
}

typedef struct {
    const char *flag, *holds;
} Output;

static const Output OUTPUTS[] = {{"output", "the model"},
                                 {"save-predictions", "the predictions"},
                                 {"diagnostics", "the diagnostics"},
                                 {"save-table", "the table"},
                                 {"report", "the report"},
                                 {0}};

static odds_status check_output(Run *run, const Output *output) {
    const char *flag = output->flag, *path = given(run, flag);
    bool streams = run->command == &PREDICT || run->command == &EXPORT;
    if (!path || (streams && equals(path, "-"))) return ODDS_OK;
    if (!*path || equals(path, "-"))
        return misused(run, format("--%s needs the name of a file", flag));

    if (path_replaces(path, run->operand_count ? run->operands[0] : NULL))
        return refuse_overwriting(run, flag, "the data");
    if (path_replaces(path, given(run, "test")))
        return refuse_overwriting(run, flag, "the test data");
    if ((streams || !equals(flag, "output")) && path_replaces(path, given(run, "model")))
        return refuse_overwriting(run, flag, "the model");
    for (int k = 0; k < run->rival_count; k++)
        if (run->rivals[k].is_model && path_replaces(path, run->rivals[k].name))
            return refuse_overwriting(run, flag, "a model");
    for (const Output *earlier = OUTPUTS; earlier < output; earlier++)
        if (path_replaces(path, given(run, earlier->flag)))
            return refuse_overwriting(run, flag, earlier->holds);

    Errno obstacle = path_obstacle_to_writing(path);
    if (!obstacle) return ODDS_OK;
    return fail(run, ODDS_BAD_FILE, format("cannot write %s: %s", path, strerror(obstacle)));
}

odds_status check_outputs(Run *run) {
    for (const Output *output = OUTPUTS; output->flag; output++) TRY(check_output(run, output));
    return ODDS_OK;
}

odds_status open_data(Run *run) {
    const char *command = run->command->name;
    if (run->operand_count == 0)
        return misused(run, format("%s needs DATA: a file, or - for standard input", command));
    if (run->operand_count == 2 && run->command == &FIT && !given(run, "target") &&
        !path_exists(run->operands[1]))
        return misused(run,
                       format("fit reads one file; if '%s' is the outcome, put --target before it",
                              run->operands[1]));
    if (run->operand_count > 1)
        return misused(run, format("%s reads one file, but got '%s' and '%s'; a list takes commas, "
                                   "and a name with spaces takes quotes",
                                   command, run->operands[0], run->operands[1]));
    return odds_data_from_file(run->operands[0], &run->data, &run->error);
}

odds_status load_model(Run *run) {
    const char *path = given(run, "model");
    if (!path) return misused(run, format("%s needs --model MODEL", run->command->name));
    return odds_model_load(path, &run->loaded, &run->error);
}

odds_output output_or_standard(const Run *run) {
    const char *path = given(run, "output");
    return path && !equals(path, "-") ? *draft_of(path) : *standard_output();
}

odds_status save_model(Run *run) {
    const char *path = given(run, "output");
    return path ? odds_model_write(run->made, draft_of(path), &run->error) : ODDS_OK;
}

void show_destination(const Run *run) {
    const char *path = given(run, "output");
    end_line(stdout);
    say(PLAIN, path ? format("Saved the model as %s", path) : "Add -o MODEL to save this model.");
}
