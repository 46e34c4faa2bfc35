#include "predict/points.h"

#include <math.h>

#include "model/score.h"
#include "predict/explain.h"

odds_status shares_make(Job *job, const odds_model *model, Shares *shares) {
    const Encoding *encoding = &model->encoding;
    Arena *arena = &job->scratch;
    *shares = (Shares){model, NEW(arena, Share, encoding->input_count + encoding->effect_count),
                       encoding->input_count, NEW(arena, int32_t, encoding->effect_count)};
    CHECK_MEMORY(job, arena);
    for (int32_t i = 0; i < encoding->input_count; i++)
        shares->items[i] = (Share){encoding->inputs[i].name, {i, i}, NONE, 0};
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        Share *share = &shares->items[effect->input];
        if (effect->kind == EFFECT_PRODUCT) {
            share = &shares->items[shares->count++];
            *share = (Share){effect_column_name(arena, encoding, effect),
                             {effect->input, effect_second_input(encoding, effect)},
                             NONE,
                             0};
        }
        shares->next[e] = share->effect;
        share->effect = e;
        share->average += average_part(&model->terms, effect);
    }
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}

double share_logit(const Shares *shares, const Share *share, Value first, Value second) {
    const Encoding *encoding = &shares->model->encoding;
    double z = share->inputs[0] == encoding->offset ? first.number : 0;
    for (int32_t e = share->effect; e != NONE; e = shares->next[e])
        z = add_effect(shares->model, &encoding->effects[e], first, second, z);
    return z;
}

/* An input needs one effect with levels or bins, and may flag its gaps besides. */
static odds_status check_input(Job *job, const Shares *shares, int32_t input) {
    const Encoding *encoding = &shares->model->encoding;
    Excerpt name = excerpt(span_of(encoding->inputs[input].name));
    if (input == encoding->offset)
        return FAIL(job, ODDS_BAD_DATA,
                    "a scorecard has no place for the offset '%s'; fit the model without --offset",
                    name.text);
    int levelled = 0, others = 0;
    for (int32_t e = shares->items[input].effect; e != NONE; e = shares->next[e]) {
        levelled += effect_has_levels(&encoding->effects[e]);
        others += !effect_is_indicator(encoding, &encoding->effects[e]);
    }
    if (levelled == 1 && !others) return ODDS_OK;
    return FAIL(job, ODDS_BAD_DATA,
                "a scorecard takes only levels and bins, but '%s' is a number; fit the model with "
                "--bin for each number, as in --bin '%s'",
                name.text, name.text);
}

odds_status card_make(Job *job, const odds_model *model, Card *card) {
    const Options *options = job->options;
    TRY(shares_make(job, model, &card->shares));
    for (int32_t i = 0; i < model->encoding.input_count; i++)
        TRY(check_input(job, &card->shares, i));
    const double *estimate = model->terms.estimate;
    card->per_logit = -options->pdo / log(2);
    card->base =
        round(options->base_points + card->per_logit * (estimate[0] + log(options->base_odds))) + 0;
    double largest = fabs(card->base);
    for (int32_t term = 1; term < model->encoding.terms; term++)
        largest += fabs(card->per_logit * estimate[term]);
    if (largest < 1e15) return ODDS_OK;
    return FAIL(job, ODDS_BAD_USAGE,
                "the points would be too large to add up exactly; lower --pdo or --base-points");
}

double card_points(const Card *card, const Share *share, Value first, Value second) {
    return round(card->per_logit * share_logit(&card->shares, share, first, second)) + 0;
}
