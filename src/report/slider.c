/* The threshold slider. Each figure that it moves is handed over for every stop, ready to show. */
#include "report/sections.h"

typedef struct {
    const char *name;
    size_t offset; /* in Evaluation */
    NumberText (*form)(double);
} LiveFigure;

#define LIVE(name, member, form)                                                                   \
    { name, offsetof(Evaluation, member), form }

static NumberText figure_threshold(double threshold) {
    return figure_probability(threshold, 4);
}

static const LiveFigure LIVE_FIGURES[] = {
    LIVE("shown", threshold, figure_threshold),
    LIVE("exact", threshold, number_exact),
    LIVE("tp", tp, figure_count),
    LIVE("fn", fn, figure_count),
    LIVE("fp", fp, figure_count),
    LIVE("tn", tn, figure_count),
    LIVE("misses", fn, number_exact),
    LIVE("alarms", fp, number_exact),
    LIVE("recall", recall, figure_percent),
    LIVE("precision", precision, figure_percent),
    LIVE("specificity", specificity, figure_percent),
    LIVE("accuracy", accuracy, figure_percent),
    LIVE("f1", f1, figure_share),
    LIVE("mcc", mcc, figure_share),
};

static void show_live(View *slider, const LiveFigure *live, const Evaluation *stops,
                      const ThresholdCurve *sweep) {
    View *view = view_group(slider, live->name);
    Series series = view_series(view, "stops");
    for (int64_t k = 0; k < sweep->stop_count; k++) {
        NumberText text = live->form(*(const double *)((const char *)&stops[k] + live->offset));
        series_add(&series, text.text);
        if (k == sweep->chosen) view_figure(view, "now", text);
    }
}

/* The fields start at the costs of a rule, so that its choice is the cheapest. */
static void show_costs(View *slider, const ThresholdRule *rule, const Evaluation *chosen) {
    double miss = rule->kind == RULE_COST ? rule->value : 1;
    double alarm = rule->kind == RULE_COST ? rule->alarm_cost : 1;
    double cost = miss * chosen->fn + alarm * chosen->fp;
    view_figure(slider, "miss_cost", number_exact(miss));
    view_figure(slider, "alarm_cost", number_exact(alarm));
    view_figure(slider, "cost", figure(cost, 4));
    view_figure(slider, "cost_per_row", figure(cost / chosen->rows, 3));
    view_figure(slider, "row_count", number_exact(chosen->rows));
}

void show_slider(Job *job, View *page, const Subject *subject, const ThresholdCurve *sweep) {
    Evaluation *stops = NEW(&job->scratch, Evaluation, sweep->stop_count);
    if (!stops) return;
    for (int64_t k = 0; k < sweep->stop_count; k++) {
        const ThresholdRow *row = &sweep->stops[k];
        stops[k] = measure_counts((odds_counts){row->tp, row->fn, row->fp, row->tn},
                                  job->options->measure.level);
        stops[k].threshold = row->threshold;
    }

    View *slider = view_group(page, "slider");
    view_figure(slider, "last", number_exact((double)(sweep->stop_count - 1)));
    view_figure(slider, "chosen", number_exact((double)sweep->chosen));
    for (size_t k = 0; k < sizeof LIVE_FIGURES / sizeof *LIVE_FIGURES; k++)
        show_live(slider, &LIVE_FIGURES[k], stops, sweep);
    show_costs(slider, &job->options->measure.threshold, &stops[sweep->chosen]);

    /* Then the verdict's counts came from several thresholds, and the slider's come from one. */
    view_flag(slider, "chosen_on_these_rows", subject->fit && subject->fit->threshold_rule);
    view_figure(slider, "auc", figure_share(subject->evaluation->auc));
    view_figure(slider, "average_precision", figure_share(subject->evaluation->average_precision));
    show_curves(slider, sweep);
}
