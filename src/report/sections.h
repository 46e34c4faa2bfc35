/* The sections of a page. Each adds a group to it, or nothing where it does not apply. */
#ifndef ODDS_REPORT_SECTIONS_H
#define ODDS_REPORT_SECTIONS_H

#include "measure/threshold_curve.h"
#include "report/plot.h"
#include "report/subject.h"

void show_verdict(Job *job, View *page, const Subject *subject);
void show_slider(Job *job, View *page, const Subject *subject, const ThresholdCurve *sweep);
void show_calibration(View *page, const Evaluation *evaluation, const ThresholdCurve *sweep);
void show_training(View *page, const Fit *fit);

/* These need a model, and leave it to the caller to check job->scratch. */
void show_odds_ratios(Job *job, View *page, const odds_model *model);
void show_equation(Job *job, View *page, const odds_model *model);
void show_effects(Job *job, View *page, const Subject *subject);
void show_rows(Job *job, View *page, const Subject *subject);
void show_calculator(Job *job, View *page, const odds_model *model, double threshold);

/* The charts under the slider, each with a marker that has a place for every stop. */
void show_curves(View *slider, const ThresholdCurve *sweep);

#endif
