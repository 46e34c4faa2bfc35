#include "paper/cells.h"

#include <math.h>
#include <string.h>

Paper paper_begin(Arena *scratch, Tree *parent) {
    Tree *table = tree_object(parent, "table");
    Tree *headings = tree_list(table, "headings"), *rows = tree_list(table, "rows");
    return (Paper){scratch, table, headings, rows, tree_list(table, "notes"), rows};
}

const char *paper_text(const Paper *paper, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(paper->scratch, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

void paper_row(Paper *paper, const char *label, const char *under) {
    Tree *row = tree_object(paper->rows, NULL);
    tree_text(row, "label", label);
    tree_text(row, "under", under);
    paper->cells = tree_list(row, "cells");
}

const char *cell_text(Tree row, int64_t column) {
    Tree cells = tree_in(row, "cells");
    const char *text = !column                 ? text_in(row, "label")
                       : column <= cells.count ? tree_child(cells, column - 1).text
                                               : NULL;
    return text ? text : "";
}

const char *with_confidence(const Paper *paper, const char *name, double level, bool intervals) {
    return intervals ? paper_text(paper, "%s (%s%% CI)", name, figure(100 * level, 6).text) : name;
}

/* Those, from `least` to 6, at which `size` is a digit or more. */
static int decimals_to_show(double size, int least) {
    return size > 0 && isfinite(size) ? (int)fmin(fmax(-floor(log10(size)), least), 6) : least;
}

static NumberText ratio_text(double ratio, int decimals) {
    if (ratio >= 1e4) return (NumberText){">9,999"};
    if (ratio < 1e-4) return (NumberText){"<0.0001"};
    if (ratio < 0.0995) return figure_fixed(ratio, decimals_to_show(ratio / 10, decimals));
    return figure_fixed(ratio, ratio >= 99.95 ? 0 : ratio >= 9.995 ? 1 : decimals);
}

const char *ratio_cell(const Paper *paper, double ratio, double low, double high) {
    if (isnan(ratio)) return "";
    bool bounded = !isnan(low + high);
    int decimals = decimals_to_show(bounded ? (high - low) / 2 / ratio : fabs(ratio - 1), 2);
    if (!bounded) return paper_text(paper, "%s", ratio_text(ratio, decimals).text);
    return paper_text(paper, "%s (%s to %s)", ratio_text(ratio, decimals).text,
                      ratio_text(low, decimals).text, ratio_text(high, decimals).text);
}

const char *points_cell(const Paper *paper, double share, double low, double high) {
    if (isnan(share)) return "";
    int decimals = decimals_to_show(100 * (isnan(low) ? fabs(share) : (high - low) / 2), 1);
    if (isnan(low)) return paper_text(paper, "%s", figure_fixed(100 * share, decimals).text);
    return paper_text(paper, "%s (%s to %s)", figure_fixed(100 * share, decimals).text,
                      figure_fixed(100 * low, decimals).text,
                      figure_fixed(100 * high, decimals).text);
}

const char *p_value_cell(const Paper *paper, double p) {
    if (isnan(p)) return "";
    return p < 0.001  ? "<0.001"
           : p > 0.99 ? ">0.99"
                      : paper_text(paper, "%s", figure_fixed(p, p < 0.0995 ? 3 : 2).text);
}

const char *event_in_words(const Paper *paper, const odds_model *model) {
    if (model->cutpoints.estimate) return paper_text(paper, "a higher %s", model->target);
    if (model->by_class)
        return paper_text(paper, "each class of %s against %s", model->target,
                          model->classes.items[model->family->reference]);
    if (model->trials) return paper_text(paper, "%s out of %s", model->target, model->trials);
    return paper_text(paper, "%s = %s", model->target, model->positive);
}

void note_methods(const Paper *paper, const odds_model *model, const char *intervals) {
    const Training *training = &model->training;
    const char *kind = intervals_in_words(intervals), *text = "";
    if (model->matched)
        text = paper_text(paper, "Conditional on the matched sets of %s. ", model->matched);
    if (training->imputations > 0)
        text = paper_text(paper, "%sPooled over %.0f imputations of the missing values. ", text,
                          training->imputations);
    if (training->penalty && strcmp(training->penalty, "none") != 0)
        text = paper_text(paper, "%s%s ", text,
                          strcmp(training->penalty, "firth") == 0 ? "Firth's penalised likelihood."
                                                                  : "The estimates are penalised.");
    if (model->encoding.offset != NONE)
        text = paper_text(paper, "%sOffset: %s. ", text,
                          model->encoding.inputs[model->encoding.offset].name);
    if (training->binned)
        text = paper_text(
            paper, "%sBins were chosen by the outcome, which the intervals do not allow for. ",
            text);
    if (kind) text = paper_text(paper, "%sIntervals: %s. ", text, kind);
    if (*text) paper_note(paper, paper_text(paper, "%.*s", (int)strlen(text) - 1, text));
}
