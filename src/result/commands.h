/* The result of each command, with the keys of docs/results.md. Each ends the job's notices; after
 * a failure the caller frees what there is of the result. */
#ifndef ODDS_RESULT_COMMANDS_H
#define ODDS_RESULT_COMMANDS_H

#include "predict/explain.h"
#include "predict/predict.h"
#include "result/result.h"
#include "train/calibrate.h"
#include "train/fit.h"

odds_status result_of_fit(Job *job, const Fit *fit, odds_result **made);
odds_status result_of_notices(Job *job, odds_result **result);
odds_status result_of_prediction(Job *job, const Prediction *prediction, odds_result **result);
odds_status result_of_assessment(Job *job, const Assessment *assessment, odds_result **result);
odds_status result_of_calibration(Job *job, const Calibration *calibration, odds_result **result);
odds_status result_of_explanation(Job *job, const odds_model *model, const Explanation *explanation,
                                  odds_result **made);

#endif
