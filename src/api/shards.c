#include "shards/shards.h"

#include "api/call.h"

odds_status odds_fit_shards(const odds_data *columns, odds_round_fn run_round, void *context,
                            const odds_options *options, odds_model **model, odds_result **result,
                            odds_error *error) {
    if (model) *model = NULL;
    if (result) *result = NULL;
    REQUIRE(columns);
    REQUIRE(run_round);
    Call call;
    call_begin(&call, options);
    Fit fit = {0};
    odds_status status =
        backend_shards(&call.job, call.options, columns, run_round, context, &fit.backend);
    if (!status) status = fit_run(&call.job, call.options, NULL, &fit);
    if (!status && result) status = result_of_fit(&call.job, &call.contents, &fit, &call.result);
    call.model = fit.model;
    fit.model = NULL;
    fit_close(&fit);
    return call_end(&call, status, model, result, error);
}

odds_status odds_shard_answer(const char *request, size_t length, const odds_data *shard,
                              int64_t first_row, const odds_options *options,
                              const odds_output *output, odds_error *error) {
    REQUIRE(request);
    REQUIRE(shard);
    REQUIRE(output);
    Job job;
    job_begin(&job, options);
    return job_end(&job, shards_answer(&job, (Span){request, length}, shard, first_row, output),
                   error);
}

odds_status odds_shard_merge(const char *answers, size_t length, const odds_output *output,
                             odds_error *error) {
    REQUIRE(answers);
    REQUIRE(output);
    Job job;
    job_begin(&job, NULL);
    return job_end(&job, shards_merge(&job, (Span){answers, length}, output), error);
}
