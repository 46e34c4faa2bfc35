/* Judges grids on the residuals, and takes in those that the rows speak for. */
#include "additive/search.h"

#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "base/spool.h"

enum { MOST_TRIES = 2 };
static const double DETAIL_SUPPORT = 5;

Grid candidate_grid(const Additive *additive, const Candidate *candidate) {
    Axis *first = additive->features[candidate->inputs[0]].axes[candidate->resolution];
    Axis *second = additive->features[candidate->inputs[1]].axes[candidate->resolution];
    if (candidate->kind != SURFACE) return (Grid){NULL, first};
    return first->knots && !second->knots ? (Grid){second, first} : (Grid){first, second};
}

bool has_room(const Additive *additive, Kind kind, Grid grid, int32_t freed) {
    int32_t size = grid_size(grid) - freed, alike = 0, values = size, constrained = size;
    FOR_GRIDS (component, additive) {
        if (component->kind != kind) continue;
        alike++;
        values += component->size;
        constrained += grid_is_monotone(additive, component->grid) ? component->size : 0;
    }
    if (kind == BEND) return values <= MOST_BEND_VALUES;
    if (kind == DETAIL) return alike < MOST_DETAILS;
    return values <= MOST_SURFACE_VALUES && (freed || alike < MOST_SURFACES) &&
           (!grid_is_monotone(additive, grid) || constrained <= MOST_MONOTONE_VALUES);
}

Verdict candidate_judge(const Additive *additive, Evidence *evidence, const Candidate *candidate,
                        const double *values) {
    Grid grid = candidate_grid(additive, candidate);
    evidence->dispersion = dispersion_of_grid(additive, grid);
    evidence_open(evidence, grid, prior_range(candidate->kind));
    pass_grid(additive, grid, additive->residual, additive->curvature, evidence, evidence->pull,
              evidence->hessian);
    evidence_close(evidence, values);
    if (candidate->presumed) return evidence_at(evidence, candidate->verdict.variance);
    return evidence_best(evidence, candidate->verdict.variance,
                         fmax(MOST_FIRST_VARIANCE, candidate->verdict.variance));
}

typedef struct {
    const Additive *additive;
    Candidate *candidates;
} Judging;

static void judge_one(void *context, int64_t index, int worker) {
    const Judging *judging = context;
    const Additive *additive = judging->additive;
    Candidate *best = &judging->candidates[index];
    best->verdict = candidate_judge(additive, &additive->evidence[worker], best, NULL);
    for (Candidate finer = *best; candidate_refine(additive, &finer); *best = finer) {
        finer.verdict = candidate_judge(additive, &additive->evidence[worker], &finer, NULL);
        if (!prefers_finer(finer.verdict, best->verdict)) break;
    }
}

/* Rounding must not decide between two columns that are alike. */
static int best_first(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    float x = (float)log_bayes_factor(a->verdict), y = (float)log_bayes_factor(b->verdict);
    if (x > y || x < y) return x < y ? 1 : -1;
    return a->inputs[0] != b->inputs[0] ? a->inputs[0] - b->inputs[0] : a->inputs[1] - b->inputs[1];
}

void candidates_sort(Candidate *candidates, int64_t count) {
    qsort(candidates, (size_t)count, sizeof *candidates, best_first);
}

odds_status candidates_judge(Additive *additive, Candidate *candidates, int64_t count) {
    TRY(parallel_for(additive->job, count, judge_one, &(Judging){additive, candidates}));
    candidates_sort(candidates, count);
    return ODDS_OK;
}

/* To first order, which cannot overshoot. */
static void take_from_residuals(const Additive *additive, Grid grid, const double *values) {
    GridRows located;
    for (int64_t first = 0, length = additive->design->length; first < length;
         first += SPOTS_AT_ONCE) {
        int rows = spots_from(first, length);
        double change[SPOTS_AT_ONCE] = {0};
        grid_locate(grid, first, rows, &located);
        grid_score(&located, values, change);
        for (int i = 0; i < rows; i++)
            additive->residual[first + i] += additive->curvature[first + i] * change[i];
        spool_shed(additive->job);
    }
}

odds_status candidate_admit(Additive *additive, Candidate *candidate, double least,
                            bool *admitted) {
    Grid grid = candidate_grid(additive, candidate);
    *admitted = false;
    if (!(log_bayes_factor(candidate->verdict) > least) ||
        !has_room(additive, candidate->kind, grid, 0))
        return ODDS_OK;
    if (candidate->kind != BEND) { /* the core sorts out which bends overlap */
        candidate->verdict = candidate_judge(additive, additive->evidence, candidate, NULL);
        if (!(log_bayes_factor(candidate->verdict) > least)) return job_poll(additive->job, false);
        double mode[MOST_GRID_VALUES + GRID_OVERRUN] = {0};
        evidence_mode(additive->evidence, candidate->verdict.variance, mode);
        take_from_residuals(additive, grid, mode);
    }
    *admitted = true;
    return component_add(additive, candidate->kind, grid, candidate->resolution,
                         candidate->verdict.variance, NULL);
}

odds_status require_bend(Additive *additive, int32_t input) {
    Grid grid = {NULL, additive->features[input].axes[BEND_AXIS]};
    if (!grid.inner->knots || grid.inner->count < 3 || component_of(additive, BEND, input) ||
        !has_room(additive, BEND, grid, 0))
        return ODDS_OK;
    return component_add(additive, BEND, grid, BEND_AXIS, fmax(additive->pooled[BEND], 0.1), NULL);
}

static bool may_have(const Additive *additive, Kind kind, int32_t input) {
    const Feature *feature = &additive->features[input];
    const Axis *bend = feature->axes[BEND_AXIS];
    if (!feature->bending.shaped || !bend || !bend->knots || bend->count < 3 ||
        feature->tries[kind == DETAIL] >= MOST_TRIES || component_of(additive, kind, input))
        return false;
    return kind == BEND || (!feature->bending.direction && feature->axes[FINEST_AXIS] != bend);
}

/* Each is like `pattern`, and needs a log Bayes factor of least + per_rival·log(their count). */
static odds_status search_curves(Additive *additive, Candidate pattern, double least,
                                 double per_rival, int *added) {
    Arena *arena = &additive->job->scratch, mark = *arena;
    int32_t inputs = additive->problem->encoding->input_count, count = 0;
    Candidate *candidates = NEW(arena, Candidate, inputs);
    CHECK_MEMORY(additive->job, arena);
    for (int32_t i = 0; i < inputs; i++) {
        pattern.inputs[0] = pattern.inputs[1] = i;
        if (may_have(additive, pattern.kind, i)) candidates[count++] = pattern;
    }
    TRY(candidates_judge(additive, candidates, count));
    for (int32_t k = 0; k < count; k++) {
        bool admitted;
        TRY(candidate_admit(additive, &candidates[k], least + per_rival * log(count), &admitted));
        if (!admitted) continue;
        additive->features[candidates[k].inputs[0]].tries[pattern.kind == DETAIL]++;
        TRY(require_bend(additive, candidates[k].inputs[0]));
        ++*added;
    }
    arena_release(arena, mark);
    return ODDS_OK;
}

odds_status search_bends(Additive *additive, int *added) {
    return search_curves(additive, (Candidate){BEND, .resolution = BEND_AXIS}, 1, 0.25, added);
}

odds_status search_details(Additive *additive, int *added) {
    return search_curves(additive, (Candidate){DETAIL, .resolution = FINEST_AXIS}, DETAIL_SUPPORT,
                         0, added);
}

/* The bends so far were picked for their size, so the others get half their variance. */
odds_status presume_bends(Additive *additive, int *added) {
    bool some = false;
    FOR_GRIDS (component, additive) some |= component->kind == BEND && component->support > 0;
    Candidate pattern = {BEND, .resolution = BEND_AXIS,
                         .verdict.variance = additive->pooled[BEND] / 2, .presumed = true};
    return some ? search_curves(additive, pattern, AGAINST, 0, added) : ODDS_OK;
}
