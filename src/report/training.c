/* How the fit got there: the penalty's path, and the loss by step. */
#include "report/sections.h"

enum { MOST_STEPS_DRAWN = 1000 };

static void show_path(View *view, const Fit *fit) {
    const PathPoint *path = fit->path;
    Axis x = {"C (a smaller C is a stronger penalty)", AXIS_LOG, NAN, .high = NAN};
    Axis y = {"Log loss on unseen rows", AXIS_NUMBER, NAN, .high = NAN};
    for (int64_t k = 0; k < fit->path_count; k++) {
        axis_include(&x, log(path[k].c));
        axis_include(&y, path[k].log_loss - fmax(path[k].std_error, 0));
        axis_include(&y, path[k].log_loss + fmax(path[k].std_error, 0));
    }
    axis_pad(&x, 0);
    axis_pad(&y, 0.06);
    Plot plot = plot_new(view, "penalty_path", x, y);
    Line band = line_new(&plot, "band"), line = line_new(&plot, "curve");
    for (int64_t k = 0; k < fit->path_count; k++) {
        line_to(&band, log(path[k].c), path[k].log_loss + path[k].std_error);
        line_to(&line, log(path[k].c), path[k].log_loss);
    }
    for (int64_t k = fit->path_count - 1; k >= 0; k--)
        line_to(&band, log(path[k].c), path[k].log_loss - path[k].std_error);
    line_lift(&band);
    line_lift(&line);

    double chosen = fit->model->training.c;
    plot_rule(&plot, "guide", log(chosen), y.low, log(chosen), y.high);
    view_figure(plot.view, "chosen", figure(chosen, 4));
    for (int64_t k = 0; k < fit->path_count; k++)
        if (path[k].c == chosen) plot_spot(&plot, "dot", "estimate", log(chosen), path[k].log_loss);
}

static void show_trace(View *view, const Fit *fit) {
    const TracePoint *first = fit->trace, *last = first + fit->trace_count - 1;
    Axis x = {"Step", AXIS_NUMBER, first->step, .high = last->step};
    Axis y = {"Loss per training row", AXIS_NUMBER, 0, .high = 0};
    for (const TracePoint *point = first; point <= last; point++)
        axis_include(&y, 1.05 * point->loss);
    axis_pad(&y, 0);
    Plot plot = plot_new(view, "trace", x, y);
    Line line = line_new(&plot, "curve");
    int64_t stride = (fit->trace_count / MOST_STEPS_DRAWN) | 1; /* odd, so a zigzag stays one */
    for (int64_t k = 0; k < fit->trace_count; k += stride)
        line_to(&line, first[k].step, first[k].loss);
    line_to(&line, last->step, last->loss);
    line_lift(&line);
    view_figure(plot.view, "steps", figure_count(last->step));
    view_figure(plot.view, "loss", figure(last->loss, 4));
    view_flag(plot.view, "converged", fit->converged);
}

void show_training(View *page, const Fit *fit) {
    if (!fit->path_count && fit->trace_count < 2) return;
    View *view = view_group(page, "training");
    if (fit->path_count) show_path(view, fit);
    if (fit->trace_count >= 2) show_trace(view, fit);
}
