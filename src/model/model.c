#include "model/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "model/levels.h"

#define FIGURE(member, inference)                                                                  \
    { #member, offsetof(Terms, member), inference }

const TermFigure TERM_FIGURES[TERM_FIGURE_COUNT] = {
    FIGURE(estimate, false),     FIGURE(mean, false),          FIGURE(deviation, false),
    FIGURE(positives, false),    FIGURE(std_error, true),      FIGURE(p_value, true),
    FIGURE(ci_low, true),        FIGURE(ci_high, true),        FIGURE(log_ratio, false),
    FIGURE(log_ratio_low, true), FIGURE(log_ratio_high, true),
};

struct ModelIndex {
    MissingList missing;
    LevelIndex **levels; /* by input; NULL for a number */
    int32_t input_count;
};

odds_status model_new(Job *job, odds_model **model) {
    *model = calloc(1, sizeof **model);
    if (!*model) return OUT_OF_MEMORY(job);
    (*model)->threshold = 0.5;
    (*model)->encoding = (Encoding){.offset = NONE, .terms = 1};
    (*model)->training =
        (Training){.c = NAN, .l1_ratio = NAN, .rows = NAN, .positives = NAN, .level = NAN};
    return ODDS_OK;
}

static void free_index(ModelIndex *index) {
    for (int32_t i = 0; index && i < index->input_count; i++)
        if (index->levels[i]) level_index_free(index->levels[i]);
}

odds_status model_finish(Job *job, odds_model *model) {
    const Encoding *encoding = &model->encoding;
    Arena *arena = &model->arena;
    free_index(model->index);
    ModelIndex *index = model->index = NEW(arena, ModelIndex, 1);
    LevelIndex **levels = NEW(arena, LevelIndex *, encoding->input_count);
    CHECK_MEMORY(job, arena);
    *index = (ModelIndex){.levels = levels, .input_count = encoding->input_count};
    for (int32_t i = 0; i < encoding->input_count; i++) {
        if (!encoding->inputs[i].text) continue;
        levels[i] = NEW(arena, LevelIndex, 1);
        if (!levels[i] || !level_index_make(levels[i], &encoding->inputs[i]))
            return OUT_OF_MEMORY(job);
    }
    /* This job's own option "na" concerns its file, not the model. */
    const ReadSpec *own = job->reading;
    job->reading = &(ReadSpec){0};
    odds_status status = missing_list_make(job, arena, model->na, &index->missing);
    job->reading = own;
    return status;
}

void odds_model_free(odds_model *model) {
    if (!model) return;
    free_index(model->index);
    arena_free(&model->arena);
    free(model);
}

static void *copy_with_room(Arena *arena, const void *items, int32_t count, size_t size) {
    void *copy = items ? arena_alloc(arena, (int64_t)count + 1, size) : NULL;
    if (copy) memcpy(copy, items, (size_t)count * size);
    return copy;
}

odds_status model_copy(Job *job, const odds_model *model, odds_model **made) {
    TRY(model_new(job, made));
    odds_model *copy = *made;
    *copy = *model;
    copy->arena = (Arena){0};
    copy->index = NULL;
    Arena *arena = &copy->arena;
    const char **texts[] = {&copy->target, &copy->positive,         &copy->negative,
                            &copy->trials, &copy->training.penalty, &copy->training.intervals};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++)
        *texts[k] = arena_text(arena, *texts[k]);
    copy->na.items = NEW(arena, const char *, model->na.count);
    for (int64_t k = 0; copy->na.items && k < model->na.count; k++)
        copy->na.items[k] = arena_text(arena, model->na.items[k]);

    int32_t terms = model->encoding.terms;
    copy->encoding = encoding_copy(arena, &model->encoding);
    copy->terms.listed = copy_with_room(arena, model->terms.listed, terms, sizeof(bool));
    for (int k = 0; k < TERM_FIGURE_COUNT; k++)
        *term_figure_place(&copy->terms, k) =
            copy_with_room(arena, term_figure(&model->terms, k), terms, sizeof(double));
    CHECK_MEMORY(job, arena);
    return ODDS_OK;
}

bool model_is_missing(const odds_model *model, Span text) {
    return is_missing(&model->index->missing, text);
}

bool model_is_missing_number(const odds_model *model, double value) {
    return is_missing_number(&model->index->missing, value);
}

const MissingList *model_missing_list(const odds_model *model) {
    return &model->index->missing;
}

int32_t model_level(const odds_model *model, int32_t input, Span clean) {
    return level_index_find(model->index->levels[input], clean);
}

odds_status model_name_inputs(Job *job, const odds_model *model, NameIndex *names) {
    for (int32_t i = 0; i < model->encoding.input_count; i++)
        if (!name_index_add(names, model->encoding.inputs[i].name)) return OUT_OF_MEMORY(job);
    return ODDS_OK;
}

odds_status fixed_threshold(Job *job, const ThresholdRule *rule, double fallback,
                            double *threshold) {
    *threshold = rule->text ? rule->value : fallback;
    if (!rule->text) return ODDS_OK;
    if (rule->kind != RULE_FIXED)
        return FAIL(job, ODDS_BAD_USAGE,
                    "{threshold %s} needs labelled rows, as fit, evaluate and calibrate have; "
                    "here, give a number from 0 to 1",
                    EXCERPT(rule->text));
    if (rule->value >= 0 && rule->value <= 1) return ODDS_OK;
    return FAIL(job, ODDS_BAD_USAGE, "a model's {threshold} is a probability from 0 to 1, not %s",
                number_exact(rule->value).text);
}
