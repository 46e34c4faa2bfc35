/* How the fit got there: the penalty's path, and the loss by step. */
#include "report/page.h"

typedef struct {
    double c, loss, error;
} Trial;

static Trial trial_at(Tree path, int64_t k) {
    Tree point = tree_child(path, k);
    return (Trial){number_in(point, "C"), number_in(point, "log_loss"),
                   number_in(point, "std_error")};
}

static void draw_path(Tree *node, Tree path, double chosen) {
    Range x = {NAN, NAN}, y = {NAN, NAN};
    for (int64_t k = 0; k < path.count; k++) {
        Trial trial = trial_at(path, k);
        range_include(&x, log(trial.c));
        range_include(&y, trial.loss - fmax(trial.error, 0));
        range_include(&y, trial.loss + fmax(trial.error, 0));
    }
    y = range_padded(y, 0.06);
    Plot plot = plot_new(
        node,
        (Axis){"C (a smaller C is a stronger penalty)", AXIS_LOG, .range = range_padded(x, 0)},
        (Axis){"Log loss on unseen rows", AXIS_NUMBER, .range = y});
    Line band = line_new(&plot, "band"), line = line_new(&plot, "curve");
    for (int64_t k = 0; k < path.count; k++) {
        Trial trial = trial_at(path, k);
        line_to(&band, log(trial.c), trial.loss + trial.error);
        line_to(&line, log(trial.c), trial.loss);
        if (trial.c == chosen) plot_spot(&plot, "dot", "estimate", log(chosen), trial.loss);
    }
    for (int64_t k = path.count - 1; k >= 0; k--) {
        Trial trial = trial_at(path, k);
        line_to(&band, log(trial.c), trial.loss - trial.error);
    }
    line_lift(&band);
    line_lift(&line);
    plot_rule(&plot, "guide", log(chosen), y.low, log(chosen), y.high);
}

static void draw_descent(Tree *node, Tree steps) {
    Tree last = tree_child(steps, steps.count - 1);
    Range x = {number_in(steps, "0.step"), number_in(last, "step")}, y = {0, 0};
    for (int64_t k = 0; k < steps.count; k++)
        range_include(&y, 1.05 * number_in(tree_child(steps, k), "loss"));
    Plot plot = plot_new(node, (Axis){"Step", AXIS_NUMBER, .range = x},
                         (Axis){"Loss per training row", AXIS_NUMBER, .range = range_padded(y, 0)});
    Line line = line_new(&plot, "curve");
    for (int64_t k = 0; k < steps.count; k++)
        line_to(&line, number_in(tree_child(steps, k), "step"),
                number_in(tree_child(steps, k), "loss"));
    line_lift(&line);
    tree_merge(node, last);
}

void draw_training(Tree *page, Tree result) {
    Tree path = tree_in(result, "path"), steps = tree_in(result, "charts.descent");
    if (!path.count && !steps.count) return;
    Tree *training = tree_object(page, "training");
    if (path.count) draw_path(tree_object(training, "penalty_path"), path, number_in(result, "C"));
    if (steps.count) draw_descent(tree_object(training, "loss_by_step"), steps);
}
