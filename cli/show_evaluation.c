#include "grid.h"
#include "show.h"

static double figure(const odds_result *result, const char *key) {
    return odds_result_number(result, format("evaluation.%s", key));
}

/* " (0.91 to 0.97)", or nothing where the figure has no interval. */
static const char *interval(const odds_result *result, const char *key,
                            const char *(*form)(double)) {
    double low = figure(result, format("%s_ci_low", key));
    double high = figure(result, format("%s_ci_high", key));
    if (isnan(low)) return "";
    return format(" (%s interval %s)", level_of(result), as_range(form, low, high));
}

static void show_boxes(const odds_result *result) {
    const char *positive = label_of(result, "positive"), *negative = label_of(result, "negative");
    double tp = figure(result, "tp"), fn = figure(result, "fn");
    double fp = figure(result, "fp"), tn = figure(result, "tn");

    Grid grid = grid_new(
        "lrr", TEXTS("", format("  called %s", positive), format("  called %s", negative)), 2);
    Cell *top =
        grid_add(&grid, TEXTS(format("really %s", positive), format("%s caught", as_count(tp)),
                              format("  %s missed", as_count(fn))));
    Cell *bottom = grid_add(&grid, TEXTS(format("really %s", negative),
                                         format("  %s", counted(fp, "false alarm")),
                                         format("  %s cleared", as_count(tn))));
    top[0].style = bottom[0].style = FAINT;
    top[1].style = bottom[2].style = GOOD;
    top[2].style = bottom[1].style = BAD;
    grid_print(&grid);

    end_line(stdout);
    say(BOLD, format("Caught %s of %s, missed %s, %s; accuracy %s against %s for always "
                     "answering %s.",
                     as_count(tp), as_count(tp + fn), as_count(fn), counted(fp, "false alarm"),
                     as_percent(figure(result, "accuracy")),
                     as_percent(figure(result, "baseline_accuracy")),
                     tp + fn > fp + tn ? positive : negative));
}

static void show_rates(const odds_result *result) {
    say_labelled("Recall", format("%s%s; specificity %s", as_percent(figure(result, "recall")),
                                  interval(result, "recall", as_percent),
                                  as_percent(figure(result, "specificity"))));
    say_labelled("Precision",
                 format("%s%s; F1 %s, MCC %s", as_percent(figure(result, "precision")),
                        interval(result, "precision", as_percent), as_share(figure(result, "f1")),
                        as_fixed(figure(result, "mcc"), 3)));
}

static void show_ranking(const odds_result *result) {
    say_labelled("AUC", format("%s%s; average precision %s, KS %s", as_share(figure(result, "auc")),
                               interval(result, "auc", as_share),
                               as_share(figure(result, "average_precision")),
                               as_share(figure(result, "ks"))));
}

static void show_calibration(const odds_result *result) {
    if (isnan(figure(result, "brier"))) {
        say_labelled("Calibration", "undefined: the scores are not probabilities");
        return;
    }
    say_labelled("Calibration", format("slope %s (ideal 1), intercept %s (ideal 0); Brier score %s",
                                       as_fixed(figure(result, "calibration_slope"), 2),
                                       as_fixed(figure(result, "calibration_intercept"), 2),
                                       as_number(figure(result, "brier"), 3)));
    say_labelled("Log loss", format("%s against %s for always answering the base rate",
                                    as_number(figure(result, "log_loss"), 3),
                                    as_number(figure(result, "baseline_log_loss"), 3)));
}

void show_evaluation(const odds_result *result, const char *heading) {
    say(BOLD, heading);
    if (!isnan(figure(result, "tp"))) {
        show_boxes(result);
        show_rates(result);
    }
    bool had_scores = odds_result_text(result, "input.file");
    if (!had_scores) return;
    show_ranking(result);
    show_calibration(result);
}

void show_other_thresholds(const odds_result *result) {
    const char *list = "evaluation.thresholds";
    int64_t count = odds_result_length(result, list);
    if (!count) return;
    Grid grid = grid_new(
        "rrrrrr", TEXTS("threshold", "caught", "missed", "false alarms", "recall", "precision"),
        count);
    FOR_EACH (row, result, list) {
        grid_add(&grid, TEXTS(as_threshold(number_in(row, "threshold")),
                              as_count(number_in(row, "tp")), as_count(number_in(row, "fn")),
                              as_count(number_in(row, "fp")), as_percent(number_in(row, "recall")),
                              as_percent(number_in(row, "precision"))));
    }
    end_line(stdout);
    say(BOLD, "What another --threshold would catch and cost");
    grid_print(&grid);
}

void show_calibration_bins(const odds_result *result) {
    const char *list = "evaluation.calibration";
    int64_t count = odds_result_length(result, list);
    if (!count) return;
    Grid grid = grid_new("lrrrr",
                         TEXTS("probability", "rows", "predicted", "observed",
                               format("%s interval", level_of(result))),
                         count);
    FOR_EACH (bin, result, list) {
        grid_add(&grid,
                 TEXTS(as_range(as_share, number_in(bin, "low"), number_in(bin, "high")),
                       as_count(number_in(bin, "rows")),
                       as_percent(number_in(bin, "mean_probability")),
                       as_percent(number_in(bin, "observed_rate")),
                       as_range(as_percent, number_in(bin, "ci_low"), number_in(bin, "ci_high"))));
    }
    end_line(stdout);
    say(BOLD, "Predicted against observed");
    grid_print(&grid);
}
