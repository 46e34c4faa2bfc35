/* The model's strongest terms: their odds ratios on one scale, and their sum as an equation. */
#include "result/charts.h"

enum { MOST_IN_EQUATION = 300, MOST_SPLINES_DEFINED = 30 };

static Tree *add_term(Arena *scratch, const Encoding *encoding, int32_t term, Tree *list) {
    const Effect *effect = effect_of_term(encoding, term);
    Tree *entry = tree_object(list, NULL);
    tree_text(entry, "term", effect_term_name(scratch, encoding, effect, term - effect->first));
    tree_flag(entry, "indicator", effect_is_indicator(encoding, effect));
    return entry;
}

void chart_odds_ratios(Arena *scratch, RankedModel ranked, int32_t most, Tree *charts) {
    const odds_model *model = ranked.model;
    const Encoding *encoding = &model->encoding;
    Tree strongest = {.type = TREE_OBJECT, .arena = charts->arena};
    shown_strongest(scratch, ranked, most, false, &strongest);
    if (!tree_in(strongest, "terms").count) return;

    bool splines = false, products = false;
    for (const Effect *effect = encoding->effects;
         effect < encoding->effects + encoding->effect_count; effect++) {
        splines |= effect_has_spline(encoding, effect);
        products |= effect_type(effect)->product && !effect->axes;
    }
    Tree *forest = tree_add(charts, "odds_ratios", strongest);
    tree_text(forest, "intervals", model->training.intervals);
    tree_text(forest, "kind", intervals_in_words(model->training.intervals));
    tree_number(forest, "level", model->training.level);
    tree_flag(forest, "has_deviations", model->terms.deviation);
    tree_flag(forest, "has_splines", splines);
    tree_flag(forest, "has_products", products);
}

void add_splines(const Encoding *encoding, int32_t most, Tree *node) {
    Tree *splines = tree_list(node, "splines");
    for (int32_t e = 0; e < encoding->effect_count && splines->count < most; e++) {
        const Effect *effect = &encoding->effects[e];
        if (!effect_type(effect)->joint || effect_type(effect)->interpolates) continue;
        Tree *spline = tree_object(splines, NULL);
        tree_text(spline, "column", encoding->inputs[effect->input].name);
        tree_numbers(spline, "knots", effect->points, effect->point_count);
    }
}

void chart_equation(Arena *scratch, const odds_model *model, Tree *charts) {
    const Encoding *encoding = &model->encoding;
    const double *estimate = model->terms.estimate;
    Shortlist list = shortlist_new(scratch, MOST_IN_EQUATION);
    for (int32_t term = 1; term < encoding->terms; term++)
        if (estimate[term] != 0 &&
            !(model->strengths && effect_type(effect_of_term(encoding, term))->interpolates))
            shortlist_offer(&list, term, term_strength(&model->terms, term));
    shortlist_by_index(&list);

    Tree *equation = tree_object(charts, "equation");
    tree_number(equation, "intercept", estimate[0]);
    Tree *terms = tree_list(equation, "terms");
    bool indicators = false;
    for (int32_t k = 0; k < list.count; k++) {
        int32_t term = list.items[k].index;
        tree_number(add_term(scratch, encoding, term, terms), "estimate", estimate[term]);
        indicators |= effect_is_indicator(encoding, effect_of_term(encoding, term));
    }
    tree_flag(equation, "has_indicators", indicators);
    add_splines(encoding, MOST_SPLINES_DEFINED, equation);
    for (int32_t e = 0; model->strengths && e < encoding->effect_count; e++)
        if (effect_type(&encoding->effects[e])->interpolates &&
            effect_strength(&model->terms, &encoding->effects[e]) > 0)
            tree_text(tree_entry(equation, "shapes"), "column",
                      effect_column_name(scratch, encoding, &encoding->effects[e]));
    tree_number(equation, "left_out", list.left_out);
    tree_text(equation, "offset",
              encoding->offset == NONE ? NULL : encoding->inputs[encoding->offset].name);
    tree_text(equation, "penalty", model->training.penalty);
    tree_number(equation, "C", model->training.c);
}
