/* The result of each command, with the keys of docs/results.md. Each ends the job's notices; after
 * a failure the caller frees what there is of the result. */
#ifndef ODDS_RESULT_COMMANDS_H
#define ODDS_RESULT_COMMANDS_H

#include "predict/explain.h"
#include "predict/predict.h"
#include "result/result.h"
#include "train/calibrate.h"
#include "train/compare.h"
#include "train/fit.h"

/* The options that say what a result holds. */
typedef struct {
    const ReportSpec *report;
    const PointsSpec *card;
    const MeasureSpec *measure;
    const EstimationSpec *estimation;
    const char *score;
    bool trace, in_order, bare;
} ResultSpec;

odds_status result_of_fit(Job *job, const ResultSpec *spec, const Fit *fit, odds_result **result);
odds_status result_of_path(Job *job, const PathFit *fits, int64_t count, odds_result **result);
odds_status result_of_prediction(Job *job, const Prediction *prediction, odds_result **result);

/* `rows` is NULL for four counts. */
odds_status result_of_assessment(Job *job, const ResultSpec *spec, const Assessment *assessment,
                                 const LabelledRows *rows, odds_result **result);
odds_status result_of_comparison(Job *job, const ResultSpec *spec, const Comparison *comparison,
                                 odds_result **result);
odds_status result_of_calibration(Job *job, const Calibration *calibration, odds_result **result);
odds_status result_of_explanation(Job *job, const odds_model *model, const Explanation *explanation,
                                  odds_result **result);

#endif
