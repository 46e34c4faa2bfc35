/* The writers that export_model chooses among. Each refuses what it cannot express before it opens
 * the output. */
#ifndef ODDS_EXPORT_TARGETS_H
#define ODDS_EXPORT_TARGETS_H

#include "export/formula.h"
#include "predict/breakdown.h"

/* The names of the results in SQL and ONNX: one probability, or one for each class, and then the
 * prediction; or in PMML no prediction. Any points and reasons follow. */
typedef TextList ResultNames;

odds_status export_c(Job *job, const Formula *formula, const char *prefix,
                     const odds_output *output);
odds_status export_sql(Job *job, const ExportSpec *spec, const Formula *formula,
                       const Breakdown *breakdown, ResultNames results, const odds_output *output);
odds_status export_onnx(Job *job, const Formula *formula, ResultNames results,
                        const odds_output *output);
odds_status export_scorecard(Job *job, const Card *card, Target to, const odds_output *output);
odds_status export_pmml(Job *job, const Formula *formula, const Breakdown *breakdown,
                        ResultNames results, const odds_output *output);

/* The remedy for a column whose name a target cannot take. */
#define RENAME_IT "rename it in the model file and in the data"

static inline odds_status refuse_result_name(Job *job, const char *column) {
    return FAIL(job, ODDS_BAD_DATA,
                "the model reads a column named '%s', which is the name of a result; {prefix} risk "
                "names the results risk_probability and risk_prediction",
                EXCERPT(column));
}

#endif
