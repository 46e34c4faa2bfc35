#include "train/calibrate.h"

#include <math.h>

#include "base/number.h"
#include "train/temperature.h"

static odds_status refuse_line(Job *job, const LabelledRows *rows) {
    const Outcome *outcome = &rows->outcome;
    const Scores *scores = &rows->scores;
    const char *file = rows->table->layout.file;
    if (outcome->positives == 0 || outcome->positives == outcome->rows)
        return FAIL(job, ODDS_BAD_DATA,
                    "%s, column %s: every row is of one class, and calibrating needs both", file,
                    EXCERPT(outcome->target));
    double lowest = INFINITY, highest = -INFINITY;
    for (int64_t row = 0; row < scores->count; row++) {
        if (scores->weights && scores->weights[row] == 0) continue;
        lowest = fmin(lowest, scores->values[row]);
        highest = fmax(highest, scores->values[row]);
    }
    if (rows->options->coefficients.intercept_only == SWITCH_ON)
        return FAIL(job, ODDS_NO_FIT,
                    "the scores in %s are too extreme for an intercept to be found; check the "
                    "columns' units",
                    file);
    return FAIL(job, ODDS_NO_FIT, "in %s %s, so no steepness is best; give %s{intercept-only}",
                file,
                lowest == highest ? "every row has the same score"
                                  : "the model's score separates the classes",
                lowest == highest ? "" : "more rows, or ");
}

/* An offset has no coefficient to take the slope, so it becomes a number like any other. */
static odds_status make_term_of_offset(Job *job, odds_model *model) {
    Encoding *encoding = &model->encoding;
    Effect *effects = NEW(&model->arena, Effect, encoding->effect_count + 1);
    CHECK_MEMORY(job, &model->arena);
    for (int32_t e = 0; e < encoding->effect_count; e++) effects[e] = encoding->effects[e];
    int32_t term = encoding->terms++;
    if (model->strengths) model->strengths[encoding->effect_count] = NAN;
    effects[encoding->effect_count++] = (Effect){.kind = EFFECT_NUMBER,
                                                 .input = encoding->offset,
                                                 .reference = NONE,
                                                 .first = term,
                                                 .width = 1};
    encoding->effects = effects;
    encoding->inputs[encoding->offset].fill = NAN;
    encoding->offset = NONE;

    Terms *terms = &model->terms;
    for (int k = 0; k < TERM_FIGURE_COUNT; k++)
        if (term_figure(terms, k)) (*term_figure_address(terms, k))[term] = NAN;
    terms->listed[term] = true;
    terms->estimate[term] = 1;
    if (terms->log_ratio) terms->log_ratio[term] = 1;
    return ODDS_OK;
}

/* A shift leaves the other terms' intervals as they were. A slope, itself an estimate, does not. */
static odds_status fold_in(Job *job, Recalibration line, odds_model *model) {
    Terms *terms = &model->terms;
    bool steepened = line.slope != 1;
    if (steepened && model->encoding.offset != NONE) TRY(make_term_of_offset(job, model));
    for (int32_t term = 0; term < model->encoding.terms; term++) {
        double shift = term ? 0 : line.intercept;
        terms->estimate[term] = line.slope * terms->estimate[term] + shift;
        if (terms->log_ratio) terms->log_ratio[term] = line.slope * terms->log_ratio[term] + shift;
        if (!isfinite(terms->estimate[term]))
            return FAIL(job, ODDS_NO_FIT, "the slope %s makes a coefficient too large to hold",
                        number_rounded(line.slope, 4).text);
    }
    for (int32_t e = 0; model->strengths && e < model->encoding.effect_count; e++)
        model->strengths[e] *= fabs(line.slope);
    terms->listed[0] = true;
    profile_move_score(&model->arena, &model->profile, line.intercept, line.slope);
    for (int k = 0; k < TERM_FIGURE_COUNT; k++) {
        double **figures = term_figure_address(terms, k);
        if (!TERM_FIGURES[k].inference || !*figures) continue;
        if (steepened) *figures = NULL;
        else (*figures)[0] = NAN;
    }
    if (steepened) model->training.intervals = NULL, model->training.level = NAN;
    return model_finish(job, model);
}

static odds_status calibrate_open(Job *job, LabelledRows *rows, Calibration *calibration) {
    const odds_model *old = rows->model;
    Recalibration *line = &calibration->line;
    TRY(labelled_rows_assess(job, rows, old->threshold, &calibration->before));
    TRY(measure_recalibration(job, &rows->scores,
                              rows->options->coefficients.intercept_only == SWITCH_ON, line));
    if (isnan(line->slope) || isnan(line->intercept)) return refuse_line(job, rows);
    if (line->slope <= 0)
        TRY(job_notice(job, "reversed", NULL,
                       "the slope is %s: these rows go against the model, and the new one ranks "
                       "them the other way round; check {positive} and the columns' meaning",
                       number_rounded(line->slope, 3).text));

    TRY(model_copy(job, old, &calibration->model));
    odds_model *model = calibration->model;
    TRY(fold_in(job, *line, model));
    /* A rule picks an observed score, so it must see the new model's own bits. */
    if (rows->options->measure.threshold.kind != RULE_FIXED)
        TRY(labelled_rows_rescore(job, rows, model));
    return labelled_rows_threshold(job, rows, old->threshold, &model->threshold);
}

static odds_status calibrate_classes(Job *job, const LabelledRows *rows, Calibration *calibration) {
    const odds_model *old = rows->model;
    TRY(labelled_rows_assess(job, rows, NAN, &calibration->before));
    TRY(temperature_slope(job, rows, &calibration->line.slope));
    int64_t terms = old->encoding.terms, classes = old->classes.count;
    double *estimates = NEW(&job->scratch, double, classes *terms);
    CHECK_MEMORY(job, &job->scratch);
    for (int64_t k = 0; k < classes; k++)
        for (int64_t term = 0; term < terms; term++)
            estimates[k * terms + term] = calibration->line.slope * old->by_class[k].estimate[term];
    return model_revise_classes(job, old, estimates, NULL, &calibration->model);
}

odds_status calibrate(Job *job, const Options *options, const odds_model *model,
                      const odds_data *data, Calibration *calibration) {
    *calibration = (Calibration){0};
    TRY(require_unmatched(job, model, "calibrate"));
    if (model->family->kind == FAMILY_ORDINAL)
        return FAIL(job, ODDS_BAD_USAGE,
                    "calibrate is for binomial and multinomial models, and this one is ordinal; "
                    "fit it again on the new rows");
    if (options->coefficients.intercept_only == SWITCH_ON)
        TRY(require_binomial(job, model, ADVICE("{intercept-only}")));
    LabelledRows rows;
    odds_status status = labelled_rows_open(job, options, model, data, &rows);
    if (!status)
        status = model->by_class ? calibrate_classes(job, &rows, calibration)
                                 : calibrate_open(job, &rows, calibration);
    labelled_rows_close(&rows);
    return status;
}
