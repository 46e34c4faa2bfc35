#include "predict/points.h"

#include <math.h>

#include "model/score.h"

odds_status components_make(Job *job, const odds_model *model, Components *components) {
    const Encoding *encoding = &model->encoding;
    Arena *arena = &job->scratch;
    *components =
        (Components){model, NEW(arena, Component, encoding->input_count + encoding->effect_count),
                     encoding->input_count, NEW(arena, int32_t, encoding->effect_count)};
    CHECK_MEMORY(job, arena);
    for (int32_t i = 0; i < encoding->input_count; i++)
        components->items[i] = (Component){encoding->inputs[i].name, {i, i}, NONE, 0};
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        Component *component = &components->items[effect->input];
        if (effect_type(effect)->product) {
            component = &components->items[components->count++];
            *component = (Component){effect_column_name(arena, encoding, effect),
                                     {effect->input, effect_second_input(encoding, effect)},
                                     NONE,
                                     0};
        }
        components->next[e] = component->effect;
        component->effect = e;
        component->average += average_part(&model->terms, effect);
    }
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}

double component_logit(const Components *components, const Component *component, Value first,
                       Value second) {
    const Encoding *encoding = &components->model->encoding;
    double z = component->inputs[0] == encoding->offset ? first.number : 0;
    for (int32_t e = component->effect; e != NONE; e = components->next[e])
        z = add_effect(components->model, &encoding->effects[e], first, second, z);
    return z;
}

/* An input needs one effect with levels or bins, and may flag its missing values besides. */
static odds_status check_input(Job *job, const Components *components, int32_t input) {
    const Encoding *encoding = &components->model->encoding;
    Excerpt name = excerpt(span_of(encoding->inputs[input].name));
    if (input == encoding->offset)
        return FAIL(job, ODDS_BAD_DATA,
                    "a scorecard has no place for the offset '%s'; fit the model without {offset}",
                    name.text);
    int levelled = 0, others = 0;
    for (int32_t e = components->items[input].effect; e != NONE; e = components->next[e]) {
        levelled += effect_has_levels(&encoding->effects[e]);
        others += !effect_is_indicator(encoding, &encoding->effects[e]);
    }
    if (levelled == 1 && !others) return ODDS_OK;
    return FAIL(job, ODDS_BAD_DATA,
                "a scorecard takes only levels and bins, but '%s' is a number; fit the model with "
                "{bin} for each number, as in {bin} '%s'",
                name.text, name.text);
}

odds_status card_make(Job *job, const PointsSpec *spec, const odds_model *model, Card *card) {
    TRY(components_make(job, model, &card->components));
    for (int32_t i = 0; i < model->encoding.input_count; i++)
        TRY(check_input(job, &card->components, i));
    if (encoding_interpolates(&model->encoding))
        return FAIL(job, ODDS_BAD_DATA,
                    "a scorecard has no place for learnt pairs; fit the model with {pairs 0}, and "
                    "name those that matter in {interact}");
    const double *estimate = model->terms.estimate;
    card->per_logit = -spec->pdo / log(2);
    card->base =
        round(spec->base_points + card->per_logit * (estimate[0] + log(spec->base_odds))) + 0;
    double largest = fabs(card->base);
    for (int32_t term = 1; term < model->encoding.terms; term++)
        largest += fabs(card->per_logit * estimate[term]);
    if (largest < 1e15) return ODDS_OK;
    return FAIL(job, ODDS_BAD_USAGE,
                "the points would be too large to add up exactly; lower {pdo} or {base-points}");
}

double card_points(const Card *card, const Component *component, Value first, Value second) {
    return round(card->per_logit * component_logit(&card->components, component, first, second)) +
           0;
}
