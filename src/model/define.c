#include "model/define.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "model/term_text.h"

/* One factor of one coefficient. */
typedef struct {
    FactorText factor;
    int32_t input;
    EffectKind kind;
    int32_t effect;
    int32_t index;    /* among its effect's terms */
    double low, high; /* of a bin */
} Use;

/* A column, with the factors that name it. */
typedef struct {
    Use **uses;
    int32_t use_count;
    const double *fill; /* or NULL */
    const double *knots;
    int knot_count;
} Mention;

typedef struct {
    DefineSpec spec;
    odds_model *model;
    TermText *terms;
    int64_t term_count;
    Use *uses; /* two for each term */
    Mention *mentions;
    int32_t *effect_of_term;
    Dictionary columns, products;
} Draft;

/* Where the option "knots" names the column before them, primes number a spline's terms. */
static odds_status take_primes(Job *job, const Draft *draft, Use *use) {
    FactorText *factor = &use->factor;
    TextList splines = draft->spec.coefficients->knots;
    size_t stem = strlen(factor->column) - (size_t)factor->primes;
    for (int64_t k = 0; k < splines.count && factor->primes; k++) {
        const char *column;
        double knots[MAX_KNOTS];
        int count;
        TRY(term_text_numbers(job, "knots", splines.items[k], MAX_KNOTS, &column, knots, &count));
        if (strlen(column) != stem || strncmp(column, factor->column, stem) != 0) continue;
        if (factor->primes > count - 2)
            return FAIL(job, ODDS_BAD_USAGE, "{coef} %s needs %d {knots} or more, and %s has %d",
                        EXCERPT(factor->column), factor->primes + 2, EXCERPT(column), count);
        factor->column = column;
        use->index = factor->primes;
        break;
    }
    return ODDS_OK;
}

/* Gives columns their knots, or else the numbers that fill their missing values. */
static odds_status take_numbers(Job *job, Draft *draft, bool knots) {
    const char *option = knots ? "knots" : "fill";
    TextList arguments = knots ? draft->spec.coefficients->knots : draft->spec.coefficients->fill;
    for (int64_t k = 0; k < arguments.count; k++) {
        const char *column;
        double *numbers = NEW(&draft->model->arena, double, MAX_KNOTS);
        int count;
        CHECK_MEMORY(job, &draft->model->arena);
        TRY(term_text_numbers(job, option, arguments.items[k], knots ? MAX_KNOTS : 1, &column,
                              numbers, &count));
        int32_t input = dictionary_find(&draft->columns, column, strlen(column));
        if (input < 0)
            return FAIL(job, ODDS_BAD_USAGE, "{%s} names %s, which has no {coef}", option,
                        EXCERPT(column));
        Mention *mention = &draft->mentions[input];
        const double **place = knots ? &mention->knots : &mention->fill;
        if (*place)
            return FAIL(job, ODDS_BAD_USAGE, "{%s} names %s twice", option, EXCERPT(column));
        if (knots && count < 3)
            return FAIL(job, ODDS_BAD_USAGE, "{knots} needs 3 or more for %s", EXCERPT(column));
        *place = numbers;
        if (knots) mention->knot_count = count;
    }
    return ODDS_OK;
}

static odds_status gather_columns(Job *job, Draft *draft) {
    Arena *scratch = &job->scratch;
    for (int64_t t = 0; t < draft->term_count; t++) {
        TRY(term_text_parse(job, draft->spec.coefficients->coef.items[t], &draft->terms[t]));
        for (int k = 0; k < draft->terms[t].factor_count; k++) {
            Use *use = &draft->uses[2 * t + k];
            use->factor = draft->terms[t].factors[k];
            TRY(take_primes(job, draft, use));
            use->input =
                dictionary_add(&draft->columns, use->factor.column, strlen(use->factor.column));
            if (use->input < 0) return OUT_OF_MEMORY(job);
            Mention *mention = &draft->mentions[use->input];
            mention->uses = arena_grow(scratch, mention->uses, mention->use_count, sizeof(Use *));
            CHECK_MEMORY(job, scratch);
            mention->uses[mention->use_count++] = use;
        }
    }
    return ODDS_OK;
}

static bool is_missing_use(const Use *use) {
    return use->factor.level && text_alike(use->factor.level, MISSING_LEVEL);
}

/* A column is text if it has a level that is no bin, or no factor but (missing). */
static odds_status settle_kinds(Job *job, const Mention *mention, Input *input) {
    int32_t numbers = 0, bins = 0, levels = 0;
    bool bent = mention->knots;
    for (int32_t k = 0; k < mention->use_count; k++) {
        Use *use = mention->uses[k];
        use->kind = use->factor.log               ? EFFECT_LOG
                    : use->factor.transform.count ? EFFECT_TRANSFORM
                    : mention->knots              ? EFFECT_SPLINE
                                                  : EFFECT_NUMBER;
        bent |= use->factor.transform.count > 0;
        if (!use->factor.level) numbers++;
        else if (is_missing_use(use)) input->had_missing = true, use->kind = EFFECT_MISSING;
        else if (term_text_bin(use->factor.level, &use->low, &use->high))
            bins++, use->kind = EFFECT_BINS;
        else levels++;
    }
    if (numbers && levels)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{coef} uses %s both as a number and as levels; it can be only one",
                    EXCERPT(input->name));
    input->text = levels || !(numbers + bins);
    for (int32_t k = 0; input->text && k < mention->use_count; k++)
        mention->uses[k]->kind = EFFECT_LEVELS;
    if ((input->text && mention->fill) || (!numbers && mention->knots))
        return FAIL(job, ODDS_BAD_USAGE, "{%s} names %s, which {coef} does not use as a number",
                    mention->knots ? "knots" : "fill", EXCERPT(input->name));
    if ((bins || bent) && !input->text && input->had_missing && !mention->fill)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{coef} gives %s both %s and " MISSING_LEVEL
                    ", but a missing value would %s too; say what it counts as with {fill}",
                    EXCERPT(input->name), bins ? "bins" : "a curve",
                    bins ? "fall in a bin" : "lie on that");
    /* With a term of its own and no other word, a missing value adds that term and nothing else. */
    input->fill = mention->fill                        ? *mention->fill
                  : input->had_missing && !input->text ? 0
                                                       : (double)NAN;
    input->had_missing |= mention->fill != NULL;
    return ODDS_OK;
}

static odds_status gather_levels(Job *job, Arena *arena, const Mention *mention, Input *input) {
    Spelling *spellings = NEW(&job->scratch, Spelling, mention->use_count);
    CHECK_MEMORY(job, &job->scratch);
    int32_t count = 0;
    for (int32_t k = 0; k < mention->use_count; k++) {
        Use *use = mention->uses[k];
        if (!is_missing_use(use))
            spellings[count++] = (Spelling){.text = use->factor.level, .code = &use->index};
    }
    Column sorted = {0};
    levels_assign(&job->scratch, spellings, count, &sorted);
    const char **levels = NEW(arena, const char *, sorted.level_count + 1);
    CHECK_MEMORY(job, &job->scratch);
    CHECK_MEMORY(job, arena);
    for (int32_t k = 0; k < sorted.level_count; k++)
        levels[k] = arena_text(arena, sorted.levels[k]);
    levels[sorted.level_count] = MISSING_LEVEL;
    for (int32_t k = 0; k < mention->use_count; k++)
        if (is_missing_use(mention->uses[k])) mention->uses[k]->index = sorted.level_count;
    input->levels = levels;
    input->level_count = sorted.level_count + input->had_missing;
    return ODDS_OK;
}

/* The cuts are all the bounds, so a stretch that no bin covers becomes one that adds 0. */
static odds_status gather_cuts(Job *job, Arena *arena, const Mention *mention, Effect *effect) {
    double *cuts = NEW(arena, double, 2 * (int64_t)mention->use_count);
    CHECK_MEMORY(job, arena);
    int32_t bounds = 0, count = 0;
    for (int32_t k = 0; k < mention->use_count; k++) {
        const Use *use = mention->uses[k];
        if (use->kind == effect->kind && isfinite(use->low)) cuts[bounds++] = use->low;
        if (use->kind == effect->kind && isfinite(use->high)) cuts[bounds++] = use->high;
    }
    qsort(cuts, (size_t)bounds, sizeof *cuts, compare_numbers);
    for (int32_t k = 0; k < bounds; k++)
        if (!count || cuts[k] > cuts[count - 1]) cuts[count++] = cuts[k];
    effect->points = cuts;
    effect->point_count = count;

    for (int32_t k = 0; k < mention->use_count; k++) {
        Use *use = mention->uses[k];
        if (use->kind != effect->kind) continue;
        while (use->index < count && cuts[use->index] <= use->low) use->index++;
        if (use->index < count && cuts[use->index] != use->high)
            return FAIL(job, ODDS_BAD_USAGE, "{coef}: the bin %s of %s overlaps another",
                        EXCERPT(use->factor.level), EXCERPT(use->factor.column));
    }
    return ODDS_OK;
}

static bool is_same_transform(const Transform *a, const Transform *b) {
    for (int k = 0; k < a->count && a->count == b->count; k++)
        if (a->operations[k].kind != b->operations[k].kind ||
            a->operations[k].number != b->operations[k].number)
            return false;
    return a->count == b->count;
}

/* Among the effects from `first` on, which are of its column and kind; it is added if need be. */
static odds_status find_effect(Job *job, Draft *draft, Use *use, int32_t first) {
    Encoding *encoding = &draft->model->encoding;
    Arena *arena = &draft->model->arena;
    const Transform *transform = use->factor.transform.count ? &use->factor.transform : NULL;
    for (use->effect = first; use->effect < encoding->effect_count; use->effect++)
        if (!transform || is_same_transform(transform, encoding->effects[use->effect].transform))
            return ODDS_OK;
    const Mention *mention = &draft->mentions[use->input];
    Effect *effect = &encoding->effects[encoding->effect_count++];
    *effect = (Effect){.kind = use->kind, .input = use->input, .reference = NONE};
    if (transform) effect->transform = COPY(arena, Transform, transform, 1);
    CHECK_MEMORY(job, arena);
    if (effect_type(effect)->joint)
        effect->points = mention->knots, effect->point_count = mention->knot_count;
    else if (effect_type(effect)->points_name) TRY(gather_cuts(job, arena, mention, effect));
    return ODDS_OK;
}

static odds_status add_input(Job *job, Draft *draft) {
    Encoding *encoding = &draft->model->encoding;
    Arena *arena = &draft->model->arena;
    int32_t index = encoding->input_count++;
    Input *input = &encoding->inputs[index];
    Mention *mention = &draft->mentions[index];
    input->name = arena_text(arena, mention->uses[0]->factor.column);
    CHECK_MEMORY(job, arena);
    size_t stem = strlen(input->name) - 1;
    if (mention->uses[0]->factor.primes && !mention->knots &&
        dictionary_find(&draft->columns, input->name, stem) >= 0)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{coef} %s is a spline's term, and means nothing without its {knots}",
                    EXCERPT(input->name));
    TRY(settle_kinds(job, mention, input));
    if (input->text) TRY(gather_levels(job, arena, mention, input));

    for (EffectKind kind = 0; kind < EFFECT_KIND_COUNT; kind++)
        for (int32_t k = 0, first = encoding->effect_count; k < mention->use_count; k++)
            if (mention->uses[k]->kind == kind)
                TRY(find_effect(job, draft, mention->uses[k], first));
    return ODDS_OK;
}

static odds_status add_products(Job *job, Draft *draft) {
    Encoding *encoding = &draft->model->encoding;
    int32_t first_product = encoding->effect_count;
    for (int64_t t = 0; t < draft->term_count; t++) {
        const Use *uses = &draft->uses[2 * t];
        Effect product = {.kind = EFFECT_PRODUCT, .input = uses[0].input, .reference = NONE};
        for (int k = 0; k < draft->terms[t].factor_count; k++) product.factors[k] = uses[k].effect;
        draft->effect_of_term[t] = product.factors[0];
        if (draft->terms[t].factor_count < 2) continue;
        int32_t word =
            dictionary_add(&draft->products, (char *)product.factors, sizeof product.factors);
        if (word < 0) return OUT_OF_MEMORY(job);
        draft->effect_of_term[t] = first_product + word;
        encoding->effects[first_product + word] = product;
    }
    encoding->effect_count += draft->products.count;
    if (encoding_lay_out(encoding)) return ODDS_OK;
    return FAIL(job, ODDS_BAD_USAGE, "{coef}: the products come to more than the limit of %d terms",
                MAX_TERMS);
}

static int32_t term_number(const Draft *draft, int64_t t) {
    if (!draft->terms[t].factor_count) return 0;
    const Encoding *encoding = &draft->model->encoding;
    const Effect *effect = &encoding->effects[draft->effect_of_term[t]];
    const Use *uses = &draft->uses[2 * t];
    if (!effect_type(effect)->product) return effect->first + uses[0].index;
    return effect->first + uses[0].index * effect_factor(encoding, effect, 1)->width +
           uses[1].index;
}

static odds_status set_estimates(Job *job, const Draft *draft) {
    odds_model *model = draft->model;
    int32_t count = model->encoding.terms;
    double *estimate = model->terms.estimate = NEW(&model->arena, double, count);
    bool *listed = model->terms.listed = NEW(&model->arena, bool, count);
    CHECK_MEMORY(job, &model->arena);
    estimate[0] = draft->spec.coefficients->intercept;
    listed[0] = draft->spec.intercept_given;
    for (int64_t t = 0; t < draft->term_count; t++) {
        int32_t term = term_number(draft, t);
        if (listed[term])
            return FAIL(job, ODDS_BAD_USAGE, "{coef} '%s': that term already has a coefficient",
                        EXCERPT(draft->terms[t].typed));
        listed[term] = true;
        estimate[term] = draft->terms[t].weight;
    }
    listed[0] = true;
    for (int32_t term = 0; term < count; term++) {
        estimate[term] *= draft->spec.coefficients->steepness;
        if (isinf(estimate[term]))
            return FAIL(job, ODDS_BAD_USAGE, "{steepness} makes a coefficient too large to hold");
    }
    return ODDS_OK;
}

static odds_status set_outcome(Job *job, const Draft *draft) {
    const OutcomeSpec *outcome = draft->spec.outcome;
    odds_model *model = draft->model;
    model->target = arena_text(&model->arena, outcome->target ? outcome->target : "y");
    model->positive = arena_text(&model->arena, outcome->positive ? outcome->positive : "1");
    model->negative = arena_text(&model->arena, outcome->negative ? outcome->negative : "0");
    CHECK_MEMORY(job, &model->arena);
    if (!*model->positive || !*model->negative || same_level(model->positive, model->negative))
        return FAIL(job, ODDS_BAD_USAGE,
                    "{positive} and {negative} must be two labels, but they are '%s' and '%s'",
                    EXCERPT(model->positive), EXCERPT(model->negative));
    if (outcome->target &&
        dictionary_find(&draft->columns, model->target, strlen(model->target)) >= 0)
        return FAIL(job, ODDS_BAD_USAGE, "{target} %s is the outcome, so it can have no {coef}",
                    EXCERPT(model->target));
    return fixed_threshold(job, draft->spec.threshold, model->threshold, &model->threshold);
}

static odds_status build(Job *job, Draft *draft) {
    odds_model *model = draft->model;
    int64_t count = draft->term_count;
    draft->terms = NEW(&job->scratch, TermText, count);
    draft->uses = NEW(&job->scratch, Use, 2 * count);
    draft->mentions = NEW(&job->scratch, Mention, 2 * count);
    draft->effect_of_term = NEW(&job->scratch, int32_t, count);
    CHECK_MEMORY(job, &job->scratch);
    TRY(gather_columns(job, draft));
    TRY(take_numbers(job, draft, true));
    TRY(take_numbers(job, draft, false));
    TRY(set_outcome(job, draft));

    model->encoding.inputs = NEW(&model->arena, Input, draft->columns.count);
    model->encoding.effects = NEW(&model->arena, Effect, 3 * count);
    CHECK_MEMORY(job, &model->arena);
    while (model->encoding.input_count < draft->columns.count) TRY(add_input(job, draft));
    TRY(add_products(job, draft));
    TRY(set_estimates(job, draft));
    return model_finish(job, model);
}

DefineSpec define_spec(const Options *options) {
    return (DefineSpec){&options->coefficients, &options->outcome, &options->measure.threshold,
                        options_given(options, "intercept")};
}

odds_status model_define(Job *job, DefineSpec spec, odds_model **model) {
    TRY(model_new(job, model));
    Draft draft = {spec, *model, .term_count = spec.coefficients->coef.count};
    odds_status status = build(job, &draft);
    dictionary_free(&draft.columns);
    dictionary_free(&draft.products);
    return status;
}
