#include "shards/driver.h"

#include <string.h>

#include "base/option_table.h"
#include "shards/shards.h"

/* Every fold costs a fit's rounds, and one fold of many rows measures closely enough. */
static const double USUAL_HOLDOUT = 0.2;

/* Options are allowed by name, so that a new one is refused until shards can serve it. */
static const char *const SERVED[] = {
    "target", "positive", "features", "ignore", "categorical", "reference",   "missing",
    "checks", "weights",  "penalty",  "lambda", "l1-ratio",    "unpenalized", "scale",
    "trace",  "tol",      "max-iter", "level",  "robust",      "inference",   "fit-intercept",
    "cv",     "seed",     "holdout",  "bins",   "fold-column", "na",          "threads",
    "family", "order",    "versus"};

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

static odds_status check_option(Job *job, const Options *o, const char *name) {
    const Partly partly[] = {
        {"C", o->estimation.strength.choice == C_FIXED, "{C} takes a number only"},
        {"threshold", o->measure.threshold.kind == RULE_FIXED, "{threshold} takes a number only"},
        {"class-weight", o->estimation.class_weight == CLASS_WEIGHT_NONE,
         "{class-weight} is not available"},
        {"solver", o->estimation.solver == SOLVER_AUTO, "{solver gd} is not available"},
        {"missing", o->frame.missing != MISSING_MULTIPLE, "{missing multiple} is not available"},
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

odds_status backend_shards(Job *job, const Options *options, const odds_data *columns,
                           odds_round_fn run_round, void *context, Backend **backend) {
    for (int k = 0; k < OPTION_COUNT; k++) {
        const odds_option_info *info = &OPTION_TABLE[k].info;
        if (strstr(info->commands, "fit") && options_given(options, info->name))
            TRY(check_option(job, options, info->name));
    }
    if (data_path(columns))
        return FAIL(job, ODDS_BAD_USAGE, "the columns are data in memory, not the name of a file");
    Driver *driver = NEW(&job->scratch, Driver, 1);
    CHECK_MEMORY(job, &job->scratch);
    *driver = (Driver){{.usual_holdout = USUAL_HOLDOUT,
                        .summarise = driver_summarise,
                        driver_settle,
                        driver_split,
                        driver_open,
                        driver_score,
                        driver_measure},
                       columns,
                       run_round,
                       context,
                       &options->measure,
                       .reading = {TASK_CENSUS, .family = options->outcome.family,
                                   .positive = options->outcome.positive,
                                   .lists_labels = options->outcome.family != FAMILY_BINOMIAL ||
                                                   options->outcome.versus,
                                   .na = options->reading.na, .seed = options->validation.seed}};
    /* A shard's own fit has the user's ridge, and enough that it always has an optimum. */
    const EstimationSpec *spec = &options->estimation;
    if (switch_value(options->frame.fit_intercept, true))
        driver->guess_ridge = fmax((1 - l1_ratio_of(spec)) / spec->strength.c, 1);
    *backend = &driver->backend;
    return ODDS_OK;
}
