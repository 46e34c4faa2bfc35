/* Subgroups, periods, repeats and the bootstrap. */
#include "grid.h"
#include "show.h"

enum { MOST_SUBGROUPS = 40 };

static const char *as_slope(double value) {
    return as_fixed(value, 2);
}

static const char *as_loss(double value) {
    return as_number(value, 4);
}

const Figure *figure_named(const char *key) {
    static const Figure FIGURES[] = {{"auc", "AUC", as_share},
                                     {"calibration_slope", "calibration slope", as_slope},
                                     {"calibration_intercept", "calibration intercept", as_slope},
                                     {"observed_expected", "observed/expected", as_slope},
                                     {"log_loss", "log loss", as_loss},
                                     {"brier", "Brier score", as_loss},
                                     {"accuracy", "accuracy", as_percent},
                                     {"balanced_accuracy", "balanced accuracy", as_percent},
                                     {"macro_f1", "macro F1", as_share},
                                     {"flagged", "flagged", as_percent},
                                     {"recall", "recall", as_percent},
                                     {"specificity", "specificity", as_percent},
                                     {"precision", "precision", as_percent}};
    for (size_t k = 0; k < sizeof FIGURES / sizeof *FIGURES; k++)
        if (equals(FIGURES[k].key, key)) return &FIGURES[k];
    return NULL;
}

static double figure_in(Entry group, const char *key, const char *suffix) {
    return number_in(group, format("evaluation.%s%s", key, suffix));
}

/* "0.71 (0.68 to 0.74)", or a dash. */
static const char *with_interval(Entry group, const Figure *figure) {
    double value = figure_in(group, figure->key, ""),
           low = figure_in(group, figure->key, "_ci_low");
    if (isnan(value)) return "-";
    if (isnan(low)) return figure->form(value);
    return format("%s (%s)", figure->form(value),
                  as_range(figure->form, low, figure_in(group, figure->key, "_ci_high")));
}

/* Each group's rows and positives if it `counts`, and then the figures with these keys. */
static void show_table(const odds_result *result, const char *list, const char *column, bool counts,
                       const char *const *keys) {
    const char *texts[MAX_GRID_COLUMNS] = {shortened(column, 24), "rows", "positives"};
    for (int k = 0; keys[k]; k++) texts[3 + k] = figure_named(keys[k])->name;
    Grid grid = grid_new("lrrrxxxx", texts, MOST_SUBGROUPS);
    FOR_EACH (group, result, list) {
        if (group.index == MOST_SUBGROUPS) break;
        double positives = figure_in(group, "positives", "");
        texts[0] = shortened(text_in(group, "group"), 44);
        texts[1] = counts ? as_count(figure_in(group, "rows", "")) : "";
        texts[2] = counts && !isnan(positives) ? as_count(positives) : "";
        for (int k = 0; keys[k]; k++) texts[3 + k] = with_interval(group, figure_named(keys[k]));
        grid_add(&grid, texts);
    }
    grid_print(&grid);
}

static void show_list(const odds_result *result, const char *list, const char *column,
                      const char *heading, bool verdicts) {
    int64_t count = odds_result_length(result, list);
    if (!count) return;
    bool probabilities = !isnan(odds_result_number(result, "evaluation.brier"));
    end_line(stdout);
    say(BOLD,
        has_classes(result) ? heading : format("%s, with %s intervals", heading, level_of(result)));
    show_table(result, list, column, true,
               has_classes(result)
                   ? TEXTS("accuracy", "balanced_accuracy", "macro_f1", "auc", "log_loss")
               : probabilities ? TEXTS("auc", "observed_expected", "calibration_slope")
                               : TEXTS("auc"));
    if (verdicts && !has_classes(result)) {
        end_line(stdout);
        show_table(result, list, column, false, TEXTS("flagged", "recall", "specificity"));
    }
    if (count > MOST_SUBGROUPS)
        say(FAINT, format("These are the first of %s; --json has all.", as_count((double)count)));
}

void show_subgroups(const odds_result *result, bool verdicts) {
    show_list(result, "periods", odds_result_text(result, "time"),
              "Each period, scored from the time before it", false);
    show_list(result, "groups", odds_result_text(result, "by"), "Each subgroup", verdicts);
}

void show_repeats(const odds_result *result) {
    int64_t count = odds_result_length(result, "repeats");
    if (!count) return;
    Grid grid = grid_new("lrrr", TEXTS("", "mean", "lowest", "highest"), count);
    FOR_EACH (entry, result, "repeats") {
        const Figure *figure = figure_named(text_in(entry, "figure"));
        if (figure)
            grid_add(&grid, TEXTS(figure->name, figure->form(number_in(entry, "mean")),
                                  figure->form(number_in(entry, "low")),
                                  figure->form(number_in(entry, "high"))));
    }
    end_line(stdout);
    say(BOLD, format("Over %s of the rows; the figures above are those of the first",
                     counted(odds_result_number(result, "repeat_count"), "shuffle")));
    grid_print(&grid);
}

void show_bootstrap(const odds_result *result) {
    if (!odds_result_length(result, "bootstrap")) return;
    const char *const *keys =
        TEXTS("auc", "calibration_slope", "calibration_intercept", "brier", "log_loss");
    Grid grid = grid_new("lrrr", TEXTS("", "apparent", "optimism", "corrected"), MAX_GRID_COLUMNS);
    for (; *keys; keys++) {
        const char *texts[MAX_GRID_COLUMNS] = {figure_named(*keys)->name};
        for (int k = 0; k < 3; k++)
            texts[k + 1] = as_fixed(
                odds_result_number(result, format("bootstrap.%s.%s", *keys,
                                                  TEXTS("apparent", "optimism", "corrected")[k])),
                4);
        grid_add(&grid, texts)[3].style = BOLD;
    }
    end_line(stdout);
    say(BOLD,
        format("On the fitted rows, less the optimism over %s (Harrell)",
               counted(odds_result_number(result, "bootstrap.resamples"), "bootstrap resample")));
    grid_print(&grid);
}
