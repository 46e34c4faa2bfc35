/* The top of the page: what is predicted, how it was measured, and how it went. */
#include <string.h>

#include "report/sections.h"

enum { MOST_NOTICES = 12, LONGEST_NOTICE = 1000 };

static void show_count(View *parent, const char *name, const char *ending, double count) {
    view_figure(parent, name, figure_count(count));
    if (ending) view_text(parent, ending, plural(count));
}

/* Notices that bear on the verdict come before those about columns. */
static bool is_warning(const Notice *notice) {
    static const char *const CODES[] = {"leak",          "no-skill",        "low-recall",
                                        "few-events",    "rule-not-met",    "rule-on-same-rows",
                                        "not-converged", "labels-as-scores"};
    for (size_t k = 0; k < sizeof CODES / sizeof *CODES; k++)
        if (strcmp(notice->code, CODES[k]) == 0) return true;
    return false;
}

static void show_notices(const Job *job, View *page) {
    if (!job->notice_count) return;
    View *list = view_group(page, "notices");
    int shown = 0;
    for (int warnings = 1; warnings >= 0; warnings--) {
        for (int64_t k = 0; k < job->notice_count && shown < MOST_NOTICES; k++) {
            if (is_warning(&job->notices[k]) != warnings) continue;
            View *notice = view_group(list, "notice");
            view_text(notice, "code", job->notices[k].code);
            view_quote_flags(notice, "message", job->notices[k].message, LONGEST_NOTICE);
            view_flag(notice, "warning", warnings);
            shown++;
        }
    }
    view_count_if_any(list, "left_out", (double)(job->notice_count - shown));
}

static void show_counts(View *view, const Evaluation *evaluation) {
    show_count(view, "caught", NULL, evaluation->tp);
    show_count(view, "missed", NULL, evaluation->fn);
    show_count(view, "alarms", "alarms_ending", evaluation->fp);
    show_count(view, "positives", NULL, evaluation->tp + evaluation->fn);
    show_count(view, "negatives", NULL, evaluation->fp + evaluation->tn);
    show_count(view, "flagged", NULL, evaluation->tp + evaluation->fp);
    view_figure(view, "recall", figure_percent(evaluation->recall));
    view_figure(view, "precision", figure_percent(evaluation->precision));
    view_figure(view, "accuracy", figure_percent(evaluation->accuracy));
    view_figure(view, "baseline", figure_percent(evaluation->baseline_accuracy));
    view_flag(view, "mostly_positive", 2 * evaluation->positives > evaluation->rows);
    if (isnan(evaluation->auc)) return;
    view_figure(view, "auc", figure_share(evaluation->auc));
    if (isnan(evaluation->auc_ci_low)) return;
    view_figure(view, "auc_low", figure_share(evaluation->auc_ci_low));
    view_figure(view, "auc_high", figure_share(evaluation->auc_ci_high));
}

static void show_method(const Job *job, View *view, const Subject *subject) {
    show_count(view, "measured", "measured_ending", subject->evaluation->rows);
    if (subject->fit) view_quote(view, "method", subject->evaluation->method, LONGEST_NOTICE);
    else if (subject->model) view_group(view, "saved_model");
    else view_name(view, "score", job->options->outcome.score);
    view_flag(view, "has_threshold", !isnan(subject->threshold));
    if (job->options->measure.threshold.kind != RULE_FIXED)
        view_name(view, "rule", job->options->measure.threshold.text);
}

void show_verdict(Job *job, View *page, const Subject *subject) {
    const Evaluation *evaluation = subject->evaluation;
    const Training *training = subject->fit ? &subject->model->training : NULL;
    double rows = training ? training->rows : evaluation->rows;
    double events = training ? training->positives : evaluation->positives;
    show_count(page, "rows", "rows_ending", rows);
    show_count(page, "events", NULL, events);
    view_figure(page, "event_rate", figure_percent(events / rows));
    show_notices(job, page);
    if (!evaluation) return;
    View *view = view_group(page, "verdict");
    show_counts(view, evaluation);
    show_method(job, view, subject);
}
