/* The HTML report, made from the tree of a result and nothing else. */
#ifndef ODDS_REPORT_PAGE_H
#define ODDS_REPORT_PAGE_H

#include "base/job.h"
#include "report/plot.h"

/* A result without "charts" is a usage error. */
odds_status page_write(Job *job, Tree result, const odds_output *output);

/* Fills the template page.html from `values`; template.c gives the syntax. */
odds_status template_write(Job *job, Tree values, const odds_output *output);

/* The templates read figures from the result itself. These add to a page what must first be laid
 * out, or nothing where the result lacks their data. */
void draw_thresholds(Tree *page, Tree charts);
void draw_calibration(Tree *page, Tree bins, Tree smooth);
void draw_forest(Tree *page, Tree odds_ratios);
void draw_effects(Tree *page, Tree curves);
void draw_surfaces(Tree *page, Tree maps, double rows);
void draw_training(Tree *page, Tree result);
void draw_sample(Tree *page, Tree sample, double threshold);
void draw_classes(Tree *page, Tree result);
void draw_subgroups(Tree *page, Tree result, bool periods);
void draw_comparison(Tree *page, Tree result);
void draw_stability(Tree *page, Tree result);

/* The parts of those that a comparison draws twice. In steps, each value holds back to the point
 * before it, as average precision has it. */
void trace_curve(const Plot *plot, const char *style, Tree curves, const char *across,
                 const char *up, bool in_steps);

bool has_net_benefit(Tree stops);

/* A round threshold past which there is no benefit to speak of. */
double useful_thresholds(Tree stops, double base_rate);
Plot decision_plot(Tree *node, double reach, double base_rate);
void trace_benefit(const Plot *plot, const char *style, Tree stops);

double smooth_calibration_top(Tree smooth);
void draw_smooth_calibration(const Plot *plot, const Axis *axis, Tree smooth, const char *band,
                             const char *style);

#endif
