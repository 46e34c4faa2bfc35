/* Copies what scoring needs out of an estimate, into a model that outlives the table. */
#include <math.h>

#include "train/stages.h"

/* The design counts the positives of levels, but a missing value's flag is a dense term. */
static double positives_where_missing(const Observations *observations, int32_t input) {
    const Column *column = &observations->table->columns[observations->columns[input]];
    double positives = 0;
    for (int64_t row = 0; row < observations->table->rows; row++) {
        double weight = weight_at(observations->weights, row);
        if (weight > 0 && isnan(column_number(column, row)))
            positives += weight * observations->outcomes[row];
    }
    return positives;
}

static void copy_terms(Arena *arena, const Estimate *estimate, Terms *terms) {
    const Encoding *encoding = &estimate->encoding;
    const Design *design = &estimate->design;
    terms->estimate = COPY(arena, double, estimate->coefficients, encoding->terms);
    terms->listed = COPY(arena, bool, estimate->listed, encoding->terms);
    terms->mean = COPY(arena, double, design->terms.mean, encoding->terms);
    terms->deviation = COPY(arena, double, design->terms.deviation, encoding->terms);
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        if (!effect_is_indicator(encoding, effect)) continue;
        if (!terms->positives) {
            terms->positives = NEW(arena, double, encoding->terms);
            if (!terms->positives) return;
            for (int32_t j = 0; j < encoding->terms; j++) terms->positives[j] = NAN;
        }
        for (int32_t j = effect->first; j < effect->first + effect->width; j++)
            terms->positives[j] =
                effect->kind == EFFECT_MISSING
                    ? positives_where_missing(&design->observations, effect->input)
                    : design->terms.outcome_sums[j];
    }
}

odds_status publish_model(Job *job, const Estimate *estimate, odds_model **made) {
    const Options *options = job->options;
    const ModelFrame *frame = estimate->frame;
    for (int32_t j = 0; j < estimate->encoding.terms; j++)
        if (!isfinite(estimate->coefficients[j]))
            return FAIL(job, ODDS_NO_FIT,
                        "a coefficient is too large to hold in the columns' own units; use units "
                        "nearer to 1");
    TRY(model_new(job, made));
    odds_model *model = *made;
    Arena *arena = &model->arena;
    model->target = arena_text(arena, frame->outcome.target);
    model->positive = arena_text(arena, frame->outcome.positive);
    model->negative = arena_text(arena, frame->outcome.negative);
    if (frame->outcome_columns.trials >= 0)
        model->trials =
            arena_text(arena, frame->table->columns[frame->outcome_columns.trials].name);
    model->threshold = 0.5;
    model->na =
        (TextList){NEW(arena, const char *, options->reading.na.count), options->reading.na.count};
    for (int64_t k = 0; model->na.items && k < options->reading.na.count; k++)
        model->na.items[k] = arena_text(arena, options->reading.na.items[k]);
    model->encoding = encoding_copy(arena, &estimate->encoding);
    copy_terms(arena, estimate, &model->terms);

    bool classical = is_classical(estimate->penalty);
    model->training =
        (Training){.penalty = options_choice(arena, "penalty", (int)estimate->penalty),
                   .c = classical ? (double)NAN : estimate->c,
                   .l1_ratio = classical ? (double)NAN : l1_ratio_of(options),
                   .scaled = frame->scaled,
                   .rows = frame->outcome.rows,
                   .positives = frame->outcome.positives,
                   .level = options->measure.level};
    CHECK_MEMORY(job, arena);
    TRY(infer_ratios(job, estimate, model));
    return model_finish(job, model);
}
