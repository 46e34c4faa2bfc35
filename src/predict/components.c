#include "predict/components.h"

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
