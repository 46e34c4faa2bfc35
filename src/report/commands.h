/* The result of each command, with the keys of docs/results.md. Each ends the job's notices; after
 * a failure the caller frees what there is of the result. */
#ifndef ODDS_REPORT_COMMANDS_H
#define ODDS_REPORT_COMMANDS_H

#include "model/explain.h"
#include "model/predict.h"
#include "report/result.h"
#include "train/calibrate.h"
#include "train/fit.h"

odds_status report_fit(Job *job, const Fit *fit, odds_result **made);
odds_status report_notices(Job *job, odds_result **result);
odds_status report_prediction(Job *job, const Prediction *prediction, odds_result **result);
odds_status report_assessment(Job *job, const Assessment *assessment, odds_result **result);
odds_status report_calibration(Job *job, const Calibration *calibration, odds_result **result);
odds_status report_explanation(Job *job, const odds_model *model, const Explanation *explanation,
                               odds_result **made);

#endif
