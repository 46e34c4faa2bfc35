/* The course of a fit: lines first, and then rounds that each take in what the residuals show,
 * learn the penalties again, and drop what no longer earns its place. */
#include <string.h>

#include "additive/state.h"

enum { MOST_ROUNDS = 8, SHARPENINGS = 3 };
static const double ROUGH_STEP = 0.02;

/* Where the penalties are themselves estimates, the tolerance is this many times looser. */
static const double LEARNT_TOLERANCE = 1000;

typedef struct {
    int most_steps;
    double enough; /* of change, on the scale of a chi-squared */
} Settling;

static const Settling IN_A_ROUND = {6, 2}, AFTER_SHARPENING = {2, 0}, AT_THE_END = {8, 0.2};

static odds_status open_state(Additive *additive) {
    const AdditiveProblem *problem = additive->problem;
    Job *job = additive->job;
    Arena *arena = &additive->arena;
    int32_t plain = additive->size = additive->plain = problem->encoding->terms;
    int64_t room = (int64_t)plain + MOST_BEND_VALUES + MOST_DETAILS * MOST_KNOTS +
                   MOST_SURFACE_VALUES + 2 * MOST_MONOTONE_VALUES + GRID_OVERRUN;
    const TermStatistics *terms = &additive->design->terms;
    additive->events = fmin(terms->outcome_sum, terms->weight - terms->outcome_sum);
    additive->dispersion = dispersion_of_classes(additive->design);
    double **vectors[] = {&additive->beta,    &additive->gradient, &additive->step,
                          &additive->work[0], &additive->work[1],  &additive->work[2],
                          &additive->work[3]};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++)
        *vectors[k] = NEW(arena, double, room);
    double **by_row[] = {&additive->z, &additive->residual, &additive->curvature,
                         &additive->change};
    for (size_t k = 0; k < sizeof by_row / sizeof *by_row; k++)
        *by_row[k] = NEW(arena, double, additive->design->length);
    additive->held = COPY(arena, bool, problem->held, plain);
    additive->unit_ridge = COPY(arena, double, problem->ridge, plain);
    additive->ridge = COPY(arena, double, problem->ridge, plain);
    additive->diagonal = NEW(arena, double, plain);
    additive->core.positions = NEW(arena, int32_t, room);
    additive->evidence = NEW(arena, Evidence, job->threads);
    for (int k = 0; additive->evidence && k < job->threads; k++)
        additive->evidence[k] = evidence_new(arena);
    CHECK_MEMORY(job, arena);
    if (problem->start) memcpy(additive->beta, problem->start, (size_t)plain * sizeof(double));
    TRY(features_open(additive));
    TRY(components_open(additive));
    return core_choose(additive, false);
}

/* Steps and updates of the variances, in turn, until neither changes much. */
static odds_status settle(Additive *additive, Settling settling) {
    double moved = INFINITY;
    for (int steps = 0;
         steps < settling.most_steps && moved + additive->decrement > settling.enough; steps++) {
        TRY(newton_step(additive, ROUGH_STEP));
        TRY(variances_update(additive, &moved));
    }
    return ODDS_OK;
}

/* Pairs wait for the bends, which they would else be mistaken for. */
static odds_status search(Additive *additive, int round, int *added) {
    TRY(pass_measure(additive));
    TRY(dispersion_measure(additive, false));
    TRY(refine_surfaces(additive, added));
    TRY(search_bends(additive, added));
    if (!round && *added) return ODDS_OK;
    if (round == 1) TRY(presume_bends(additive, added));
    TRY(search_details(additive, added));
    return search_pairs(additive, added);
}

static odds_status learn(Additive *additive) {
    TRY(pass_measure(additive));
    TRY(dispersion_measure(additive, true));
    TRY(settle(additive, IN_A_ROUND));
    for (int round = 0; round < MOST_ROUNDS; round++) {
        int added = 0;
        TRY(search(additive, round, &added));
        if (!added) break;
        TRY(settle(additive, IN_A_ROUND));
        variances_prune(additive, false);
    }
    for (int turn = 0; turn < SHARPENINGS; turn++) {
        int sharpened = 0;
        TRY(sharpen_grids(additive, &sharpened));
        if (sharpened) TRY(settle(additive, AFTER_SHARPENING));
    }
    TRY(settle(additive, AT_THE_END));
    variances_prune(additive, true);
    return ODDS_OK;
}

static odds_status run(Additive *additive, AdditiveFit *fit) {
    const AdditiveProblem *problem = additive->problem;
    Job *job = additive->job;
    TRY(open_state(additive));
    *fit = (AdditiveFit){.smoothed = problem->learns_ridge,
                         .bound = NEW(&job->scratch, bool, problem->encoding->input_count)};
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t i = 0; i < problem->encoding->input_count; i++)
        fit->smoothed |= additive->features[i].axes[0] != NULL;
    additive->tol = problem->tol * (fit->smoothed ? LEARNT_TOLERANCE : 1);
    if (fit->smoothed) TRY(learn(additive));
    TRY(newton_finish(additive, &fit->solution.ending));
    TRY(monotone_finish(additive, fit->bound, &fit->solution.ending));
    TRY(assemble_fit(additive, fit));
    if (problem->wants_errors && fit->solution.ending == SOLVED)
        TRY(assemble_errors(additive, fit));
    fit->passes = additive->passes;
    return ODDS_OK;
}

odds_status additive_fit(Job *job, const AdditiveProblem *problem, AdditiveFit *fit) {
    Additive additive = {job, .problem = problem, .design = problem->design};
    odds_status status = run(&additive, fit);
    arena_free(&additive.overlap.arena);
    arena_free(&additive.core.arena);
    arena_free(&additive.arena);
    return status;
}
