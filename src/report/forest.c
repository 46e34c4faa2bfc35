/* The odds ratios as a forest plot. */
#include "report/page.h"

/* It holds every estimate, but lets a very wide interval run off the end. */
static Range ratio_range(Tree terms) {
    Range estimates = {0, 0}, bounds = {0, 0};
    for (int64_t k = 0; k < terms.count; k++) {
        Tree term = tree_child(terms, k);
        range_include(&estimates, number_in(term, "log_ratio"));
        range_include(&bounds, number_in(term, "log_ratio"));
        range_include(&bounds, number_in(term, "low"));
        range_include(&bounds, number_in(term, "high"));
    }
    double margin = fmax(estimates.high - estimates.low, 2);
    return range_padded((Range){fmax(bounds.low, estimates.low - margin),
                                fmin(bounds.high, estimates.high + margin)},
                        0.05);
}

static bool is_measurement(Tree term) {
    return !flag_in(term, "indicator") && isnan(number_in(term, "from_value"));
}

static void draw_term(Tree *row, Tree term, Range range) {
    double log_ratio = number_in(term, "log_ratio");
    tree_merge(row, term);
    tree_flag(row, "measurement", is_measurement(term));
    tree_flag(row, "part_of_a_unit", number_in(term, "unit") != 1);
    tree_text(row, "style", log_ratio > 0 ? "positive" : "negative");
    tree_number(row, "x", range_share(range, log_ratio));
    Range interval = range_in(term);
    if (isnan(interval.low) || isnan(interval.high)) return;
    tree_number(row, "from", range_share(range, interval.low));
    tree_number(row, "to", range_share(range, interval.high));
}

void draw_forest(Tree *page, Tree odds_ratios) {
    Tree terms = tree_in(odds_ratios, "terms");
    if (!terms.count) return;
    Tree *forest = tree_object(page, "forest");
    tree_merge(forest, odds_ratios);
    Tree *rows = tree_list(forest, "terms");
    Axis axis = {"Odds ratio", AXIS_LOG, .range = ratio_range(terms)};
    axis_draw(tree_object(forest, "across"), &axis);
    tree_number(forest, "even", range_share(axis.range, 0));
    bool has_steps = false;
    for (int64_t k = 0; k < terms.count; k++) {
        draw_term(tree_object(rows, NULL), tree_child(terms, k), axis.range);
        has_steps |= is_measurement(tree_child(terms, k));
    }
    tree_flag(forest, "has_steps", has_steps);
}
