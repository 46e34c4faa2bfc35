/* How a public function begins and ends. */
#ifndef ODDS_API_CALL_H
#define ODDS_API_CALL_H

#include "result/commands.h"

#define REQUIRE(argument)                                                                          \
    TRY((argument) ? ODDS_OK                                                                       \
                   : FAIL_INTO(error, ODDS_BAD_USAGE, "%s: the argument " #argument " is NULL",    \
                               __func__))

/* The job of one call, and the handles that it makes. */
typedef struct {
    Job job;
    const Options *options; /* never NULL */
    odds_model *model;
    odds_result *result;
    ResultSpec contents;
} Call;

/* Hands over each handle that is wanted, if the call succeeded, and frees the rest. */
static inline odds_status call_end(Call *call, odds_status status, odds_model **model,
                                   odds_result **result, odds_error *error) {
    if (model && !status) *model = call->model;
    else odds_model_free(call->model);
    if (result && !status) *result = call->result;
    else odds_result_free(call->result);
    return job_end(&call->job, status, error);
}

static inline void call_begin(Call *call, const odds_options *options) {
    job_begin(&call->job, options);
    call->model = NULL;
    call->result = NULL;
    if (!options) options = options_default();
    call->options = options;
    call->contents = (ResultSpec){&options->report,
                                  &options->card,
                                  &options->measure,
                                  &options->estimation,
                                  options->outcome.score,
                                  options->estimation.trace == SWITCH_ON,
                                  options->validation.in_order == SWITCH_ON || options->frame.time,
                                  options->estimation.bare == SWITCH_ON};
}

#endif
