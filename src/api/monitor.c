#include "api/call.h"
#include "result/monitoring.h"

odds_status odds_monitor(const odds_model *model, const odds_data *data,
                         const odds_options *options, odds_result **result, odds_error *error) {
    if (result) *result = NULL;
    REQUIRE(model);
    REQUIRE(data);
    Call call;
    call_begin(&call, options);
    Monitoring monitoring;
    odds_status status = monitor(&call.job, call.options, model, data, &monitoring);
    if (!status && result)
        status = result_of_monitoring(&call.job, &call.contents, &monitoring, &call.result);
    return call_end(&call, status, NULL, result, error);
}
