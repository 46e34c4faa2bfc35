#include "export/export.h"

#include "api/call.h"

odds_status odds_export(const odds_model *model, const odds_options *options,
                        const odds_output *output, odds_error *error) {
    REQUIRE(model);
    REQUIRE(output);
    Job job;
    job_begin(&job, options);
    return job_end(&job, export_model(&job, model, output), error);
}
