#include "report/page.h"

#include "report/sections.h"

enum { LONGEST_COMMAND = 8000, LONGEST_PATH = 300 };

/* "Called 1" reads badly, so a class whose label is a number goes by its role. */
static void show_class(View *page, const char *role, const char *label) {
    double number = 0;
    view_name(page, role, label && !number_parse(label, &number) ? label : role);
}

static void show_heading(Job *job, View *page, const Subject *subject) {
    const Outcome *outcome = subject->outcome;
    view_text(page, "version", ODDS_VERSION);
    view_quote_flags(page, "command", job->options->report.command_line, LONGEST_COMMAND);
    view_figure(page, "level", in_percent(figure(100 * job->options->measure.level, 6)));
    show_class(page, "positive", outcome ? outcome->positive : NULL);
    show_class(page, "negative", outcome ? outcome->negative : NULL);
    view_figure(page, "threshold", figure_probability(subject->threshold, 4));
    if (!outcome) return;
    view_name(page, "target", outcome->target);
    view_name(page, "positive_label", outcome->positive ? outcome->positive : "positive");
    view_quote(page, "file", subject->table->layout.file, LONGEST_PATH);
}

static odds_status show_scores(Job *job, View *page, const Subject *subject) {
    Arena mark = job->scratch;
    ThresholdCurve sweep;
    TRY(measure_threshold_curve(job, &job->options->measure, subject->scores, subject->threshold,
                                &sweep));
    if (sweep.stop_count) show_slider(job, page, subject, &sweep);
    if (sweep.calibration_count) show_calibration(page, subject->evaluation, &sweep);
    CHECK_MEMORY(job, &job->scratch);
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

static odds_status gather(Job *job, const Subject *subject, const View **made) {
    View *page = view_new(&job->kept);
    CHECK_MEMORY(job, &job->kept);
    job_stage(job, "drawing", -1);
    show_heading(job, page, subject);
    show_verdict(job, page, subject);
    if (subject->scores) TRY(show_scores(job, page, subject));
    if (subject->model) {
        show_odds_ratios(job, page, subject->model);
        show_effects(job, page, subject);
        show_rows(job, page, subject);
        show_calculator(job, page, subject->model, subject->threshold);
        show_equation(job, page, subject->model);
    }
    if (subject->fit) show_training(page, subject->fit);
    CHECK_MEMORY(job, &job->scratch);
    CHECK_MEMORY(job, &job->kept);
    *made = page;
    return ODDS_OK;
}

odds_status page_of_fit(Job *job, const Fit *fit, const View **page) {
    *page = NULL;
    if (job->options->report.charts != SWITCH_ON) return ODDS_OK;
    Subject subject = {.fit = fit,
                       .model = fit->model,
                       .threshold = fit->model->threshold,
                       .evaluation = fit->measured ? &fit->evaluation : NULL,
                       .scores = fit->measured ? &fit->unseen : NULL,
                       .table = fit->table,
                       .columns = fit->input_columns,
                       .outcome = &fit->outcome};
    return gather(job, &subject, page);
}

odds_status page_of_assessment(Job *job, const Assessment *assessment, const LabelledRows *rows,
                               const View **page) {
    *page = NULL;
    if (job->options->report.charts != SWITCH_ON) return ODDS_OK;
    Subject subject = {.threshold = assessment->evaluation.threshold,
                       .evaluation = &assessment->evaluation};
    if (!rows) return gather(job, &subject, page);

    int32_t inputs = rows->model ? rows->model->encoding.input_count : 0;
    int32_t *columns = NEW(&job->scratch, int32_t, inputs);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t i = 0; i < inputs; i++) columns[i] = rows->scorer.binding.sources[i].index;
    subject.model = rows->model;
    subject.scores = &rows->scores;
    subject.table = rows->table;
    subject.columns = columns;
    subject.outcome = &rows->outcome;
    return gather(job, &subject, page);
}

odds_status page_write(Job *job, const View *page, const odds_output *output) {
    if (page) return view_write(job, page, output);
    return FAIL(job, ODDS_BAD_USAGE,
                "this result holds no report; set the option \"charts\" for fit or evaluate");
}
