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
void draw_calibration(Tree *page, Tree bins);
void draw_forest(Tree *page, Tree odds_ratios);
void draw_effects(Tree *page, Tree curves);
void draw_surfaces(Tree *page, Tree maps, double rows);
void draw_training(Tree *page, Tree result);
void draw_sample(Tree *page, Tree sample, double threshold);
void draw_classes(Tree *page, Tree result);

#endif
