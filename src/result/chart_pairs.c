/* The ranking of a model's columns and pairs, and each surface as a table of its knots. */
#include "result/charts.h"
#include "result/shapes.h"

enum { MOST_RANKED = 30, MOST_MAPS = 12 };

static void add_ranking(Arena *scratch, const ChartSource *source, Tree *charts) {
    const odds_model *model = source->model;
    const Encoding *encoding = &model->encoding;
    Shortlist list = shortlist_new(scratch, MOST_RANKED);
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        if (!effect->axes &&
            (effect_type(effect)->product || (e && effect[-1].input == effect->input)))
            continue;
        double strength = ranking_strength((RankedModel){model, source->strengths}, e);
        if (strength > 0) shortlist_offer(&list, e, strength);
    }
    shortlist_by_strength(&list);
    if (!list.count) return;
    Tree *ranking = tree_object(charts, "importance");
    tree_number(ranking, "left_out", list.left_out);
    for (int32_t k = 0; k < list.count; k++) {
        const Effect *effect = &encoding->effects[list.items[k].index];
        Tree *entry = tree_entry(ranking, "columns");
        tree_text(entry, "column", effect_column_name(scratch, encoding, effect));
        tree_text(entry, "form", effect_in_words(scratch, model, effect));
        tree_number(entry, "strength", list.items[k].strength);
        tree_number(entry, "share", list.items[k].strength / list.items->strength);
    }
}

void chart_pairs(Arena *scratch, const ChartSource *source, Tree *charts) {
    const odds_model *model = source->model;
    const Encoding *encoding = &model->encoding;
    if (!model->strengths) return;
    add_ranking(scratch, source, charts);
    Shortlist list = shortlist_new(scratch, MOST_MAPS);
    for (int32_t e = 0; e < encoding->effect_count; e++)
        if (encoding->effects[e].axes)
            shortlist_offer(&list, e, ranking_strength((RankedModel){model, NULL}, e));
    shortlist_by_strength(&list);
    if (!list.count) return;
    Tree *surfaces = tree_object(charts, "surfaces");
    tree_number(surfaces, "left_out", list.left_out);
    for (int32_t k = 0; k < list.count; k++) {
        const Effect *effect = &encoding->effects[list.items[k].index];
        Tree *map = tree_entry(surfaces, "maps");
        tree_text(map, "column", effect_column_name(scratch, encoding, effect));
        for (int side = 0; side < 2; side++)
            add_axis(encoding, &effect->axes[side], tree_entry(map, "axes"));
        tree_numbers(map, "log_ratio", model->terms.estimate + effect->first, effect->width);
        if (model->terms.mean)
            tree_numbers(map, "shares", model->terms.mean + effect->first, effect->width);
    }
}
