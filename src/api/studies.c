#include "result/studies.h"

#include "api/call.h"

odds_status odds_effects(const odds_model *model, const odds_data *data,
                         const odds_options *options, odds_result **result, odds_error *error) {
    if (result) *result = NULL;
    REQUIRE(model);
    REQUIRE(data);
    Call call;
    call_begin(&call, options);
    AverageEffects effects;
    odds_status status = find_effects(&call.job, call.options, model, data, &effects);
    if (!status && result) status = result_of_effects(&call.job, &effects, &call.result);
    return call_end(&call, status, NULL, result, error);
}

odds_status odds_describe(const odds_data *data, const odds_options *options, odds_result **result,
                          odds_error *error) {
    if (result) *result = NULL;
    REQUIRE(data);
    Call call;
    call_begin(&call, options);
    Description description;
    odds_status status = describe(&call.job, call.options, data, &description);
    if (!status && result) status = result_of_description(&call.job, &description, &call.result);
    return call_end(&call, status, NULL, result, error);
}

odds_status odds_result_write_table(const odds_result *result, const char *format,
                                    const odds_output *output, odds_error *error) {
    REQUIRE(format);
    if (result || output) {
        REQUIRE(result);
        REQUIRE(output);
    }
    Job job;
    job_begin(&job, NULL);
    return job_end(&job,
                   result ? paper_write(&job, tree_in(result->root, "shown.table"), format, output)
                          : paper_check_format(&job, format),
                   error);
}
