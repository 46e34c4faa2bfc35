/* Options are allowed by name, so that a new one is refused until shards can serve it. */
#include <string.h>

#include "base/option_table.h"
#include "shards/driver.h"

static const char *const SERVED[] = {
    "target", "positive", "features", "ignore", "categorical", "reference",   "missing",
    "checks", "weights",  "penalty",  "lambda", "l1-ratio",    "unpenalized", "scale",
    "trace",  "tol",      "max-iter", "level",  "robust",      "inference",   "fit-intercept",
    "cv",     "seed",     "holdout",  "bins",   "fold-column", "na",          "threads"};

/* An option that is served at some values only. */
typedef struct {
    const char *name;
    bool served;
    const char *refused;
} Partly;

static bool is_served(const char *name) {
    for (size_t k = 0; k < sizeof SERVED / sizeof *SERVED; k++)
        if (strcmp(name, SERVED[k]) == 0) return true;
    return false;
}

static odds_status check_option(Job *job, const char *name) {
    const Options *o = job->options;
    const Partly partly[] = {
        {"C", o->estimation.strength.choice == C_FIXED, "{C} takes a number only"},
        {"threshold", o->measure.threshold.kind == RULE_FIXED, "{threshold} takes a number only"},
        {"class-weight", o->estimation.class_weight == CLASS_WEIGHT_NONE,
         "{class-weight} is not available"},
        {"solver", o->estimation.solver == SOLVER_AUTO, "{solver gd} is not available"},
        {"ci", o->estimation.ci == INTERVAL_WALD, "{ci profile} is not available"},
        {"bins-by", o->measure.bins_by == BINS_BY_WIDTH, "{bins-by quantile} is not available"}};
    for (const Partly *option = partly; option < partly + sizeof partly / sizeof *partly; option++)
        if (strcmp(name, option->name) == 0)
            return option->served ? ODDS_OK
                                  : FAIL(job, ODDS_BAD_USAGE, "%s in a distributed fit",
                                         ADVICE(option->refused));
    if (is_served(name)) return ODDS_OK;
    return FAIL(job, ODDS_BAD_USAGE, "a distributed fit does not take {%s}", name);
}

odds_status refuse_unshared_options(Job *job) {
    for (int k = 0; k < OPTION_COUNT; k++) {
        const odds_option_info *info = &OPTION_TABLE[k].info;
        if (strstr(info->commands, "fit") && options_given(job->options, info->name))
            TRY(check_option(job, info->name));
    }
    return ODDS_OK;
}
