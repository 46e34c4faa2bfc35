/* The stability indices of monitor, period by period. */
#include "report/page.h"
#include "report/plot.h"

void draw_stability(Tree *page, Tree result) {
    static const char *const KEYS[] = {"psi", "worst_psi"}, *const STYLES[] = {"curve first",
                                                                               "curve second"};
    Tree periods = tree_in(result, "periods"), names = {.type = TREE_LIST, .arena = page->arena};
    if (periods.count < 2 || !text_in(result, "time")) return;
    Range x = {0, (double)periods.count}, y = {0, 0.28};
    for (int64_t k = 0; k < periods.count; k++) {
        tree_text(&names, NULL, text_in(tree_child(periods, k), "group"));
        for (int figure = 0; figure < 2; figure++)
            range_include(&y, 1.05 * number_in(tree_child(periods, k), KEYS[figure]));
    }
    Plot plot = plot_new(tree_object(page, "stability_plot"),
                         (Axis){text_in(result, "time"), AXIS_LEVELS, x, names},
                         (Axis){"Stability index", AXIS_NUMBER, .range = y});
    plot_rule(&plot, "guide", x.low, 0.1, x.high, 0.1);
    plot_rule(&plot, "guide", x.low, 0.25, x.high, 0.25);
    for (int figure = 0; figure < 2; figure++) {
        Line line = line_new(&plot, STYLES[figure]);
        for (int64_t k = 0; k < periods.count; k++)
            line_to(&line, (double)k + 0.5, number_in(tree_child(periods, k), KEYS[figure]));
        line_lift(&line);
    }
}
