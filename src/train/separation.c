/* Names the columns that separate the classes. Many may move along the solver's direction, so
 * refits find the few that suffice. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "train/stages.h"

enum { MOST_NAMED = 6, MOST_TRIED = 16, MOST_SETS = 6 };

typedef struct {
    const Effect *effect;
    double sway; /* how far it moves the scores along the direction */
} Suspect;

typedef struct {
    Job *job;
    const Estimate *estimate;
    Suspect *suspects; /* by falling sway */
    int32_t count;
    double *direction; /* of the last fit that was separated */
} Search;

static int by_sway(const void *left, const void *right) {
    const Suspect *a = left, *b = right;
    return a->sway != b->sway ? (a->sway < b->sway) - (a->sway > b->sway)
                              : a->effect->first - b->effect->first;
}

static odds_status list_suspects(Search *search) {
    const Encoding *encoding = search->estimate->encoding;
    const TermStatistics *terms = search->estimate->terms;
    int32_t scores = search->estimate->frame->family->scores;
    Suspect *suspects = search->suspects =
        NEW(&search->job->scratch, Suspect, encoding->effect_count);
    CHECK_MEMORY(search->job, &search->job->scratch);
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = suspects[e].effect = &encoding->effects[e];
        for (int32_t p = effect->first * scores; p < (effect->first + effect->width) * scores;
             p++) {
            double deviation =
                terms->indicator[p / scores] ? 1 : sqrt(terms->scaled.variance[p / scores]);
            suspects[e].sway = fmax(suspects[e].sway, fabs(search->direction[p]) * deviation);
        }
    }
    qsort(suspects, (size_t)encoding->effect_count, sizeof *suspects, by_sway);
    while (search->count < encoding->effect_count &&
           suspects[search->count].sway > 1e-4 * suspects->sway)
        search->count++;
    return ODDS_OK;
}

/* Whether the first `count` suspects separate the classes, without the one at `skipped`. */
static odds_status try_suspects(Search *search, int32_t count, int32_t skipped, bool *separated) {
    Job *job = search->job;
    Arena mark = job->scratch;
    Problem problem = search->estimate->problem;
    int32_t scores = search->estimate->frame->family->scores;
    bool *held = NEW(&job->scratch, bool, problem.rows->parameters);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 0; j < problem.rows->parameters; j++) held[j] = j >= scores || problem.held[j];
    for (int32_t k = 0; k < count; k++) {
        const Effect *effect = search->suspects[k].effect;
        for (int32_t j = effect->first * scores;
             k != skipped && j < (effect->first + effect->width) * scores; j++)
            held[j] = problem.held[j];
    }
    problem = (Problem){problem.rows,       held,
                        problem.ridge,      .may_separate = true,
                        .tol = problem.tol, .max_iter = problem.max_iter};
    Solution solution;
    TRY(solve(job, &problem, NULL, &solution));
    *separated = solution.ending == SEPARATED;
    if (*separated)
        memcpy(search->direction, solution.direction,
               (size_t)problem.rows->parameters * sizeof(double));
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}

/* Brings to the front a set that separates and has none to spare. *size is 0 if none is found. */
static odds_status find_culprits(Search *search, int32_t *size) {
    bool separated = false;
    *size = 0;
    while (!separated && *size < search->count && *size < MOST_TRIED) {
        *size = *size ? 2 * *size : 1;
        if (*size > search->count) *size = search->count;
        TRY(try_suspects(search, *size, NONE, &separated));
    }
    if (!separated) *size = 0;
    for (int32_t k = *size - 1; k >= 0 && *size > 1; k--) {
        TRY(try_suspects(search, *size, k, &separated));
        if (!separated) continue;
        Suspect spare = search->suspects[k];
        memmove(search->suspects + k, search->suspects + k + 1,
                (size_t)(--*size - k) * sizeof spare);
        search->suspects[*size] = spare;
    }
    return ODDS_OK;
}

/* A level that the direction singles out is named; else the column as a whole. */
static const char *culprit_name(const Search *search, const Effect *effect) {
    const Estimate *estimate = search->estimate;
    const double *direction = search->direction;
    int32_t term = effect->first, movers = 0;
    for (int32_t j = term; j < effect->first + effect->width; j++)
        if (fabs(direction[j]) > fabs(direction[term])) term = j;
    for (int32_t j = effect->first; j < effect->first + effect->width; j++)
        movers += fabs(direction[j]) > 1e-3 * fabs(direction[term]);
    if (movers == 1 && is_binomial(estimate->frame->family) && estimate->terms->indicator[term] &&
        fabs(direction[0]) < 1e-3 * fabs(direction[term]))
        return effect_term_name(&search->job->scratch, estimate->encoding, effect,
                                term - effect->first);
    return effect_column_name(&search->job->scratch, estimate->encoding, effect);
}

/* Adds the first `size` suspects to a list. */
static odds_status name_culprits(const Search *search, int32_t size, const char **list) {
    Arena *arena = &search->job->scratch;
    for (int32_t k = 0; k < size && k < MOST_NAMED; k++) {
        const char *name = culprit_name(search, search->suspects[k].effect);
        const char *joint = k ? (k == size - 1 ? " and " : ", ") : **list ? ", and also by " : "";
        CHECK_MEMORY(search->job, arena);
        *list = arena_format(arena, "%s%s%s", *list, joint, EXCERPT(name));
        CHECK_MEMORY(search->job, arena);
    }
    if (size > MOST_NAMED) *list = arena_format(arena, "%s and %d more", *list, size - MOST_NAMED);
    CHECK_MEMORY(search->job, arena);
    return ODDS_OK;
}

odds_status refuse_separation(Job *job, const Estimate *estimate) {
    Search search = {job, estimate,
                     .direction = COPY(&job->scratch, double, estimate->solution.direction,
                                       estimate->rows->parameters)};
    CHECK_MEMORY(job, &job->scratch);
    TRY(list_suspects(&search));
    const char *list = search.count ? "" : "the columns";
    for (int32_t sets = 0, size = 1; sets < MOST_SETS && size; sets++) {
        TRY(find_culprits(&search, &size));
        TRY(name_culprits(&search, size || sets ? size : search.count, &list));
        search.suspects += size;
        search.count -= size;
    }
    static const char *const REMEDIES[][2] = {
        {"use {penalty firth} or {penalty l2}",
         "take them out of {unpenalized}, or use {penalty firth}"},
        {"use {penalty l2}", "take them out of {unpenalized}"}};
    const FrameSpec *spec = estimate->frame->spec;
    const char *remedy = is_binomial(estimate->frame->family)
                             ? REMEDIES[is_additive(spec) || estimate->frame->units.count]
                                       [spec->unpenalized.count > 0]
                             : "use {penalty l2} on every column";
    if (estimate->solution.ending == UNDECIDED)
        return FAIL(job, ODDS_NO_FIT,
                    "no trustworthy fit: the classes are separated, or all but, by %s, and the "
                    "estimates do not settle; %s",
                    list, ADVICE(remedy));
    return FAIL(job, ODDS_NO_FIT,
                "no fit exists: the classes are separated by %s, in all the rows or in some, so "
                "the likelihood rises for ever as the coefficients grow; %s",
                list, ADVICE(remedy));
}
