/* The HTML report. A page is gathered while the rows are at hand, and written at any later time. */
#ifndef ODDS_REPORT_PAGE_H
#define ODDS_REPORT_PAGE_H

#include "report/view.h"
#include "train/evaluate.h"
#include "train/fit.h"

/* Each follows the job's last notice and makes a page in job->kept; without the option "charts"
 * the page is NULL. `rows` is NULL for four counts. */
odds_status page_of_fit(Job *job, const Fit *fit, const View **page);
odds_status page_of_assessment(Job *job, const Assessment *assessment, const LabelledRows *rows,
                               const View **page);

/* A NULL page is a usage error. */
odds_status page_write(Job *job, const View *page, const odds_output *output);

#endif
