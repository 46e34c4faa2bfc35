/* oddsmith monitor: are new rows still like those of training? */
#include <math.h>

#include "console.h"
#include "figures.h"
#include "files.h"
#include "grid.h"
#include "report.h"
#include "show.h"

enum { MOST_COLUMNS = 20, MOST_PERIODS = 60, MOST_NAMED = 5, LONGEST_NAME = 32 };

static odds_status monitor(Run *run) {
    TRY(open_data(run));
    TRY(load_model(run));
    TRY(odds_monitor(run->loaded, run->data, run->options, &run->result, &run->error));
    return save_report(run);
}

static const char *index_name(Entry entry) {
    return text_in(entry, "column") ? shortened(name_in(entry, "column"), LONGEST_NAME)
                                    : "(the score)";
}

static const char *fixed_or_blank(double value, int decimals) {
    return isnan(value) ? "" : as_fixed(value, decimals);
}

static const char *most_moved(Entry shift) {
    int best = 0;
    for (int k = 1; !isnan(number_in(shift, format("moved.%d.psi", k))); k++)
        if (number_in(shift, format("moved.%d.psi", k)) >
            number_in(shift, format("moved.%d.psi", best)))
            best = k;
    return format("%s: %s to %s",
                  shortened(name_in(shift, format("moved.%d.bin", best)), LONGEST_NAME),
                  as_percent(number_in(shift, format("moved.%d.expected", best))),
                  as_percent(number_in(shift, format("moved.%d.actual", best))));
}

static void show_shifts(const odds_result *result) {
    Grid grid = grid_new(
        "lrrll", TEXTS("", "PSI", "by chance", "verdict", "the bin that moved most"), MOST_COLUMNS);
    int count = 0;
    FOR_EACH (shift, result, "shown.shifts") {
        if (count++ == MOST_COLUMNS) break;
        double psi = number_in(shift, "psi"), chance = number_in(shift, "psi_by_chance");
        Cell *cells = grid_add(&grid, TEXTS(index_name(shift), as_fixed(psi, 3),
                                            as_fixed(chance, 3), text_in(shift, "verdict"),
                                            psi > chance ? most_moved(shift) : ""));
        if (psi > chance && psi >= 0.1) cells[3].style = psi > 0.25 ? BAD : WARNING;
    }
    say(BOLD, format("Stability of %s against %s in training%s",
                     counted(odds_result_number(result, "rows"), "row"),
                     as_count(odds_result_number(result, "training_rows")),
                     count > MOST_COLUMNS ? " (the least stable; --json has all)" : ""));
    grid_print(&grid);
}

static void show_performance(const odds_result *result) {
    double rows = odds_result_number(result, "evaluation.rows");
    if (isnan(rows)) return;
    end_line(stdout);
    say(BOLD, format("Measured on %s with an outcome", counted(rows, "row")));
    Grid grid = grid_new("lrl", TEXTS("", "", "interval"), 4);
    static const char *const FIGURES[][2] = {{"AUC", "auc"},
                                             {"Gini", "gini"},
                                             {"observed/expected", "observed_expected"},
                                             {"calibration slope", "calibration_slope"}};
    for (int k = 0; k < 4; k++) {
        const char *key = format("evaluation.%s", FIGURES[k][1]);
        double low = odds_result_number(result, format("%s_ci_low", key)),
               high = odds_result_number(result, format("%s_ci_high", key));
        grid_add(&grid,
                 TEXTS(FIGURES[k][0], as_fixed(odds_result_number(result, key), 3),
                       isnan(low) ? "" : format("%s to %s", as_fixed(low, 3), as_fixed(high, 3))));
    }
    grid_print(&grid);
}

static void show_periods(const odds_result *result) {
    int64_t count = odds_result_length(result, "periods"), place = 0;
    if (count <= 0) return;
    const char *by = odds_result_text(result, "by") ? odds_result_text(result, "by")
                                                    : odds_result_text(result, "time");
    Grid grid = grid_new("lrrrlrrr",
                         TEXTS(shortened(by, LONGEST_NAME), "rows", "score's PSI", "by chance",
                               "moved most", "its PSI", "AUC", "obs/exp"),
                         MOST_PERIODS);
    FOR_EACH (period, result, "periods") {
        if (place++ < count - MOST_PERIODS) continue;
        grid_add(&grid,
                 TEXTS(shortened(name_in(period, "group"), LONGEST_NAME),
                       as_count(number_in(period, "rows")),
                       fixed_or_blank(number_in(period, "psi"), 3),
                       fixed_or_blank(number_in(period, "psi_by_chance"), 3),
                       text_in(period, "worst_column")
                           ? shortened(name_in(period, "worst_column"), LONGEST_NAME)
                           : "",
                       fixed_or_blank(number_in(period, "worst_psi"), 3),
                       fixed_or_blank(number_in(period, "evaluation.auc"), 3),
                       fixed_or_blank(number_in(period, "evaluation.observed_expected"), 2)));
    }
    end_line(stdout);
    if (count > MOST_PERIODS)
        say(FAINT,
            format("The last %d of %s; --json has all", MOST_PERIODS, as_count((double)count)));
    grid_print(&grid);
}

static void show_monitoring(const Run *run) {
    show_notices(run->result);
    show_shifts(run->result);
    show_performance(run->result);
    show_periods(run->result);
    if (given(run, "report")) end_line(stdout);
    show_report_path(run);
}

static odds_status judge(Run *run) {
    const char *list = "";
    int count = 0;
    FOR_EACH (excess, run->result, "exceeded") {
        if (count++ >= MOST_NAMED) continue;
        const char *place =
            text_in(excess, "group")
                ? format(" in %s", shortened(name_in(excess, "group"), LONGEST_NAME))
                : "";
        list = joined(list, ", ",
                      format("%s%s (%s%s)", index_name(excess), place,
                             as_fixed(number_in(excess, "psi"), 3),
                             number_in(excess, "psi") > number_in(excess, "psi_by_chance")
                                 ? ""
                                 : ", which so few rows reach by chance"));
    }
    if (!count) return ODDS_OK;
    return fail(run, ODDS_BAD_DATA,
                format("the PSI is over --max-psi %s for %s%s", given(run, "max-psi"), list,
                       count > MOST_NAMED ? format(" and %d more", count - MOST_NAMED) : ""));
}

const Command MONITOR = {
    .name = "monitor",
    .summary = "are new rows still like those of training?",
    .description = "Gives the population stability index (PSI) of the score and of each column, "
                   "with the bins that moved and "
                   "any new levels. Where DATA has the outcome, it measures the model too. It "
                   "needs only the model, and "
                   "memory does not grow with DATA.",
    .usages =
        (const char *const[]){"DATA -m MODEL [--time COL | --by COL] [--max-psi X] [FLAGS]", NULL},
    .own_flags =
        (const odds_option_info[]){
            MODEL_FLAG("the model that is live"), REPORT_FLAG, JSON_FLAG, {0}},
    .examples =
        (const Example[]){{"Fail a nightly job if anything has moved far",
                           "oddsmith monitor examples/wdbc.csv -m model.json --max-psi 0.25"},
                          {0}},
    .work = monitor,
    .show = show_monitoring,
    .judge = judge,
};
