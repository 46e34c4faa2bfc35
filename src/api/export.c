#include "export/export.h"

#include "api/call.h"

odds_status odds_export(const odds_model *model, const odds_options *options,
                        const odds_output *output, odds_error *error) {
    REQUIRE(model);
    REQUIRE(output);
    Job job;
    job_begin(&job, options);
    if (!options) options = options_default();
    odds_status status = export_check_options(&job, options);
    if (!status)
        status = export_model(&job, &options->export, &options->scoring, &options->card,
                              &options->measure.threshold, model, output);
    return job_end(&job, status, error);
}
