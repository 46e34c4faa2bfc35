#include <math.h>

#include "api/call.h"
#include "train/evaluate.h"

odds_status odds_evaluate_auc(const odds_model *model, const odds_data *data,
                              const odds_options *options, double max_fpr, double *auc,
                              odds_error *error) {
    REQUIRE(auc);
    *auc = NAN;
    REQUIRE(data);
    if (!(max_fpr > 0 && max_fpr <= 1))
        return FAIL_INTO(error, ODDS_BAD_USAGE, "max_fpr must be above 0 and at most 1");
    Job job;
    job_begin(&job, options);
    LabelledRows rows = {0};
    odds_status status = require_binomial(&job, model, __func__);
    if (!status)
        status =
            labelled_rows_open(&job, options ? options : options_default(), model, data, &rows);
    if (!status)
        status = max_fpr == 1 ? measure_auc(&job, &rows.scores, auc)
                              : measure_partial_auc(&job, &rows.scores, max_fpr, auc);
    labelled_rows_close(&rows);
    return job_end(&job, status, error);
}

odds_status odds_evaluate_curve(const odds_model *model, const odds_data *data,
                                const odds_options *options, double *thresholds, double *tp,
                                double *fp, int64_t *count, odds_error *error) {
    REQUIRE(count);
    *count = 0;
    REQUIRE(data);
    if (data_path(data))
        return FAIL_INTO(error, ODDS_BAD_USAGE, "odds_evaluate_curve takes data in memory");
    Job job;
    job_begin(&job, options);
    LabelledRows rows = {0};
    odds_status status = require_binomial(&job, model, __func__);
    if (!status)
        status =
            labelled_rows_open(&job, options ? options : options_default(), model, data, &rows);
    if (!status) status = measure_points(&job, &rows.scores, thresholds, tp, fp, count);
    labelled_rows_close(&rows);
    return job_end(&job, status, error);
}
