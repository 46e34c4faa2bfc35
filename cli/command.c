#include "command.h"

#include <stdio.h>

#include "text.h"

const Command *const COMMANDS[] = {&FIT,     &PREDICT, &EVALUATE,  &COMPARE, &DESCRIBE, &EFFECTS,
                                   &EXPLAIN, &DEFINE,  &CALIBRATE, &EXPORT,  &MONITOR,  NULL};

odds_status fail(Run *run, odds_status status, const char *message) {
    run->error.status = status;
    (void)snprintf(run->error.message, sizeof run->error.message, "%s", message);
    return status;
}

odds_status misused(Run *run, const char *message) {
    const char *topic = run->command ? format(" %s", run->command->name) : "";
    return fail(run, ODDS_BAD_USAGE, format("%s (see 'oddsmith%s --help')", message, topic));
}

const char *given(const Run *run, const char *name) {
    for (int i = 0; i < run->flag_count; i++)
        if (equals(run->flags[i].name, name)) return run->flags[i].given;
    return NULL;
}
