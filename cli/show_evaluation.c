#include "grid.h"
#include "show.h"

static double figure(const odds_result *result, const char *key) {
    return odds_result_number(result, format("evaluation.%s", key));
}

/* " (PPV; 95% interval 0.91 to 0.97)": the figure's other name, and its interval if it has one. */
static const char *aside(const odds_result *result, const char *key, const char *synonym,
                         const char *(*form)(double)) {
    double low = figure(result, format("%s_ci_low", key));
    double high = figure(result, format("%s_ci_high", key));
    if (isnan(low)) return format(" (%s)", synonym);
    return format(" (%s; %s interval %s)", synonym, level_of(result), as_range(form, low, high));
}

/* "204 caught (true positives)". A narrow terminal gets the initials. */
static const char *matrix_cell(double count, const char *plain, const char *standard,
                               const char *initials) {
    return format("%s %s (%s)", as_count(count), plain,
                  line_width(stdout) < 100 ? initials
                                           : format("%s%s", standard, count == 1 ? "" : "s"));
}

static void show_confusion_matrix(const odds_result *result) {
    const char *positive = label_of(result, "positive"), *negative = label_of(result, "negative");
    double tp = figure(result, "tp"), fn = figure(result, "fn");
    double fp = figure(result, "fp"), tn = figure(result, "tn");

    Grid grid = grid_new(
        "lrr",
        TEXTS("confusion matrix", format("called %s", positive), format("called %s", negative)), 2);
    Cell *top = grid_add(&grid, TEXTS(format("really %s", positive),
                                      matrix_cell(tp, "caught", "true positive", "TP"),
                                      matrix_cell(fn, "missed", "false negative", "FN")));
    Cell *bottom = grid_add(&grid, TEXTS(format("really %s", negative),
                                         matrix_cell(fp, fp == 1 ? "false alarm" : "false alarms",
                                                     "false positive", "FP"),
                                         matrix_cell(tn, "cleared", "true negative", "TN")));
    top[0].style = bottom[0].style = FAINT;
    top[1].style = bottom[2].style = GOOD;
    top[2].style = bottom[1].style = BAD;
    grid_print(&grid);
}

static void show_sentence(const odds_result *result) {
    double tp = figure(result, "tp"), fn = figure(result, "fn"), fp = figure(result, "fp");
    const char *commoner = tp + fn > fp + figure(result, "tn") ? "positive" : "negative";
    const char *counts = format("Caught %s of %s, missed %s, %s;", as_count(tp), as_count(tp + fn),
                                as_count(fn), counted(fp, "false alarm"));
    const char *accuracy = format(
        "accuracy %s against %s for always answering %s.", as_percent(figure(result, "accuracy")),
        as_percent(figure(result, "baseline_accuracy")), label_of(result, commoner));
    say_both(BOLD, counts, accuracy);
}

static void show_auc(const odds_result *result) {
    say_labelled("AUC", format("%s%s; guessing gets 0.5", as_share(figure(result, "auc")),
                               aside(result, "auc", "c-statistic", as_share)));
    double in_sets = figure(result, "auc_within_sets");
    if (!isnan(in_sets))
        say_labelled(
            "",
            format("%s within matched sets; each probability is given its set's number of cases",
                   as_share(in_sets)));
    double within = odds_result_number(result, "shown.auc_within_folds");
    if (!isnan(within))
        say_labelled(
            "",
            format("%s within folds; the pooled figure also compares the scores of different fits",
                   as_share(within)));
}

static void show_rate(const odds_result *result, const char *label, const char *key,
                      const char *synonym, const char *meaning) {
    double rate = figure(result, key);
    say_labelled(label, isnan(rate) ? as_percent(rate)
                                    : format("%s %s%s", as_percent(rate), meaning,
                                             aside(result, key, synonym, as_percent)));
}

/* "slope 0.91 (0.68 to 1.14; ideal 1)" */
static const char *calibration_item(const odds_result *result, const char *name, const char *key,
                                    int ideal) {
    const char *(*form)(double) = figure_named(key)->form;
    double low = figure(result, format("%s_ci_low", key)),
           high = figure(result, format("%s_ci_high", key));
    return format("%s %s (%sideal %d)", name, form(figure(result, key)),
                  isnan(low) ? "" : format("%s; ", as_range(form, low, high)), ideal);
}

static void show_calibration(const odds_result *result) {
    if (isnan(figure(result, "brier"))) {
        say_labelled("Calibration", "undefined: the scores are not probabilities");
        return;
    }
    const char *items[5];
    int count = 0;
    items[count++] = calibration_item(result, "slope", "calibration_slope", 1);
    if (odds_result_number(result, "shown.hides_intercept") != 1) {
        items[count++] = calibration_item(result, "intercept", "calibration_intercept", 0);
        items[count++] = calibration_item(result, "observed/expected", "observed_expected", 1);
    }
    items[count++] = format("log loss %s", as_number(figure(result, "log_loss"), 3));
    items[count++] = format("Brier %s", as_number(figure(result, "brier"), 3));
    say_list("Calibration", items, count);
}

static void show_other_figures(const odds_result *result, bool of_matrix, bool of_ranking) {
    enum { OF_MATRIX = 4, OF_RANKING = 2 };
    const char *items[OF_MATRIX + OF_RANKING] = {
        format("specificity %s", as_percent(figure(result, "specificity"))),
        format("NPV %s", as_percent(figure(result, "npv"))),
        format("F1 %s", as_share(figure(result, "f1"))),
        format("MCC %s", as_fixed(figure(result, "mcc"), 3)),
        format("average precision %s", as_share(figure(result, "average_precision"))),
        format("KS %s", as_share(figure(result, "ks")))};
    say_list("Also", of_matrix ? items : items + OF_MATRIX,
             of_matrix * OF_MATRIX + of_ranking * OF_RANKING);
}

void show_evaluation(const odds_result *result, const char *rows, const char *threshold) {
    bool had_scores = odds_result_text(result, "input.file");
    if (threshold) say_both(BOLD, format("%s,", rows), format("at %s", threshold));
    else say(BOLD, rows);
    show_confusion_matrix(result);
    show_sentence(result);
    if (had_scores) show_auc(result);
    show_rate(result, "Recall", "recall", "sensitivity", "of the real cases are caught");
    show_rate(result, "Precision", "precision", "PPV", "of the alarms are true");
    if (had_scores) show_calibration(result);
    show_other_figures(result, true, had_scores);
}

void show_ranking_alone(const odds_result *result) {
    say(BOLD, "The scores are not probabilities, so a confusion matrix needs a --threshold");
    show_auc(result);
    show_other_figures(result, false, true);
}

/* A column for each threshold; the one in use is bold. */
void show_other_thresholds(const odds_result *result, bool with_own) {
    enum { LINES = 4, COLUMNS = 8 };
    static const char *const keys[LINES] = {"threshold", "tp", "fn", "fp"};
    const char *texts[LINES][MAX_GRID_COLUMNS] = {
        {"with --threshold"}, {"caught"}, {"missed"}, {"false alarms"}};
    int in_use = 0, column = 0;
    FOR_EACH (choice, result, "evaluation.thresholds") {
        bool own = number_in(choice, "threshold") == figure(result, "threshold");
        if (own && !with_own) continue;
        if (++column == COLUMNS) break;
        if (own) in_use = column;
        texts[0][column] = as_threshold(own ? odds_result_number(result, "shown.threshold")
                                            : number_in(choice, keys[0]));
        for (int line = 1; line < LINES; line++)
            texts[line][column] = as_count(number_in(choice, keys[line]));
    }
    if (column <= with_own) return;
    Grid grid = grid_new("lrrrrrrr", texts[0], LINES - 1);
    for (int line = 1; line < LINES; line++) grid_add(&grid, texts[line])[in_use].style = BOLD;
    end_line(stdout);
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
