/* Three or more classes: which they are, and how well they are told apart. */
#include <string.h>

#include "grid.h"
#include "show.h"

enum {
    CLASS_WIDTH = 32,
    HEADING_WIDTH = 14,
    MOST_NAMED = 30,
    MOST_IN_MATRIX = MAX_GRID_COLUMNS - 3
};
static const char PER_CLASS[] = "evaluation.per_class";

static double figure(const odds_result *result, const char *key) {
    return odds_result_number(result, format("evaluation.%s", key));
}

static const char *as_loss(double loss) {
    return loss < 0.1 ? as_number(loss, 3) : as_fixed(loss, 3);
}

static const char *class_in(Entry entry, const char *key) {
    return shortened(text_in(entry, key), CLASS_WIDTH);
}

/* Counts are given where the measured rows are all the rows. */
void show_classes(const odds_result *result, double rows) {
    int64_t count = odds_result_length(result, "classes");
    const char *target = odds_result_text(result, "target");
    const char *text = format(
        "%s: %s %s", target ? shortened(target, 40) : "label", as_count((double)count),
        is_ordinal(result) ? "classes in order, lowest first (ordinal)" : "classes (multinomial)");
    say_labelled("Predicting", rows > 0 ? format("%s, %s", text, counted(rows, "row")) : text);

    bool all_measured = fabs(figure(result, "rows") - rows) <= 1e-9 * rows;
    const char *items[MOST_NAMED];
    int named = 0;
    for (; named < count && named < MOST_NAMED; named++) {
        items[named] = class_in((Entry){result, "classes", named}, "");
        if (all_measured)
            items[named] = format("%s (%s)", items[named],
                                  as_count(number_in((Entry){result, PER_CLASS, named}, "rows")));
    }
    say_some("Classes", items, named, (double)count);
}

/* False, with nothing printed, where it is too wide. */
static bool show_matrix(const odds_result *result) {
    int64_t count = odds_result_length(result, PER_CLASS);
    if (count > MOST_IN_MATRIX) return false;
    const char *texts[MAX_GRID_COLUMNS] = {"really \\ called"};
    char *alignments = allocate(MAX_GRID_COLUMNS + 1, 1);
    memset(alignments, 'r', (size_t)count + 3);
    alignments[0] = 'l';
    FOR_EACH (own, result, PER_CLASS)
        texts[1 + own.index] = shortened(text_in(own, "class"), HEADING_WIDTH);
    texts[count + 1] = "recall", texts[count + 2] = "precision";

    Grid grid = grid_new(alignments, texts, count);
    FOR_EACH (own, result, PER_CLASS) {
        const char *row = format("evaluation.confusion.%d", (int)own.index);
        texts[0] = class_in(own, "class");
        FOR_EACH (cell, result, row) texts[1 + cell.index] = as_count(number_in(cell, ""));
        texts[count + 1] = as_percent(number_in(own, "recall"));
        texts[count + 2] = as_percent(number_in(own, "precision"));
        Cell *cells = grid_add(&grid, texts);
        FOR_EACH (cell, result, row)
            cells[1 + cell.index].style = number_in(cell, "") == 0  ? FAINT
                                          : cell.index == own.index ? GOOD
                                                                    : BAD;
    }
    if (grid_width(&grid) > line_width(stdout)) return false;
    grid_print(&grid);
    return true;
}

static void show_confusions(const odds_result *result) {
    const char *list = "shown.confusions";
    int64_t count = odds_result_length(result, list);
    if (!count) return;
    Grid grid = grid_new("llrx", TEXTS("really", "called", "rows", "of the class"), count);
    FOR_EACH (pair, result, list)
        grid_add(&grid,
                 TEXTS(class_in(pair, "real"), class_in(pair, "called"),
                       as_count(number_in(pair, "rows")), as_percent(number_in(pair, "share"))));
    end_line(stdout);
    say(BOLD, "The commonest confusions (--json and --report have the whole confusion matrix)");
    grid_print(&grid);
}

static void show_weakest(const odds_result *result) {
    const char *list = "shown.weakest";
    Grid grid = grid_new("lrrrrx", TEXTS("class", "rows", "recall", "precision", "F1", "AUC"),
                         odds_result_length(result, list));
    FOR_EACH (place, result, list) {
        Entry own = {result, PER_CLASS, (int64_t)number_in(place, "")};
        grid_add(&grid, TEXTS(class_in(own, "class"), as_count(number_in(own, "rows")),
                              as_percent(number_in(own, "recall")),
                              as_percent(number_in(own, "precision")),
                              as_share(number_in(own, "f1")), as_share(number_in(own, "auc"))));
    }
    end_line(stdout);
    say(BOLD, "The weakest classes, by F1");
    grid_print(&grid);
}

void show_class_evaluation(const odds_result *result, const char *heading) {
    say(BOLD, heading);
    bool has_matrix = show_matrix(result);
    say_both(BOLD,
             format("Right in %s of %s;", as_count(odds_result_number(result, "shown.right")),
                    as_count(figure(result, "rows"))),
             format("accuracy %s against %s for always answering %s.",
                    as_percent(figure(result, "accuracy")),
                    as_percent(figure(result, "baseline_accuracy")),
                    shortened(odds_result_text(result, "shown.commonest"), CLASS_WIDTH)));
    if (is_ordinal(result))
        say_labelled("Near", format("%s are right or one class off",
                                    as_percent(odds_result_number(result, "shown.within_one"))));
    say_labelled("By class", format("balanced accuracy %s (the mean recall), macro F1 %s",
                                    as_percent(figure(result, "balanced_accuracy")),
                                    as_share(figure(result, "macro_f1"))));
    say_labelled("AUC", format("%s (the mean of each class against the rest); guessing gets 0.5",
                               as_share(figure(result, "auc"))));
    say_labelled("Log loss", format("%s against %s for always answering the classes' shares",
                                    as_loss(figure(result, "log_loss")),
                                    as_loss(figure(result, "baseline_log_loss"))));
    if (has_matrix) return;
    show_confusions(result);
    show_weakest(result);
}

void show_cutpoints(const odds_result *result) {
    int64_t count = odds_result_length(result, "cutpoints");
    if (!count) return;
    Grid grid = grid_new(
        "lrrr", TEXTS("between", "estimate", "std error", format("%s interval", level_of(result))),
        count);
    FOR_EACH (cut, result, "cutpoints") {
        bool inferred = !isnan(number_in(cut, "std_error"));
        grid_add(&grid, TEXTS(shortened(text_in(cut, "term"), 2 * CLASS_WIDTH),
                              as_number(number_in(cut, "estimate"), 4),
                              inferred ? as_number(number_in(cut, "std_error"), 4) : NULL,
                              inferred ? format("%s to %s", as_number(number_in(cut, "ci_low"), 4),
                                                as_number(number_in(cut, "ci_high"), 4))
                                       : NULL));
    }
    end_line(stdout);
    say(BOLD, "Cutpoints: the score z at which a row is as likely to be above as below");
    grid_print(&grid);
}
