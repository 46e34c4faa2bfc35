#include "train/fit.h"

#include <math.h>

#include "base/budget.h"
#include "base/number.h"
#include "train/stages.h"

enum { EVENTS_PER_TERM = 10 };

static odds_status prepare_whole(Job *job, ModelFrame *frame, Estimate *estimate) {
    job_stage(job, "fitting", -1);
    odds_status status = estimate_prepare(job, frame, frame->outcome.weights, true, estimate);
    if (status == ODDS_BAD_DATA) TRY(frame_find_bad_cell(job, frame));
    return status;
}

static odds_status solve_whole(Job *job, Estimate *estimate, double c, Start start) {
    TRY(estimate_solve(job, estimate, c, start));
    if (has_no_optimum(estimate)) return refuse_separation(job, estimate);
    if (estimate->solution.ending == SOLVED) return ODDS_OK;
    const char *steadier = estimate->penalty == PENALTY_FIRTH  ? "or {penalty l2}"
                           : estimate->penalty == PENALTY_NONE ? "or {penalty firth}"
                                                               : "a smaller {C} or {penalty firth}";
    if (job->options->estimation.solver == SOLVER_GD)
        return job_notice(job, "not-converged", NULL,
                          "gradient descent is short of the optimum after %lld steps; try more "
                          "{steps} or another {learning-rate}",
                          (long long)job->options->estimation.steps);
    return job_notice(
        job, "not-converged", NULL,
        "the fit is short of its optimum after %lld steps; try a larger {max-iter}, %s",
        (long long)estimate->solution.iterations, ADVICE(steadier));
}

static odds_status notice_aliases(Job *job, const Estimate *estimate) {
    const Encoding *encoding = &estimate->encoding;
    for (const Effect *effect = encoding->effects;
         effect < encoding->effects + encoding->effect_count; effect++) {
        int32_t count = 0, first = 0;
        for (int32_t k = effect->width - 1; k >= 0; k--) {
            if (!estimate->aliased[effect->first + k]) continue;
            first = k;
            count++;
        }
        if (!count) continue;
        const char *column = effect_column_name(&job->scratch, encoding, effect);
        const char *term = effect_term_name(&job->scratch, encoding, effect, first);
        const char *others =
            count > 1 ? arena_format(&job->scratch, " and %d more", count - 1) : "";
        CHECK_MEMORY(job, &job->scratch);
        TRY(job_notice(job, "aliased", column,
                       "%s%s %s nothing that earlier terms do not, and %s dropped", EXCERPT(term),
                       others, count > 1 ? "say" : "says", count > 1 ? "are" : "is"));
    }
    return ODDS_OK;
}

static odds_status notice_weaknesses(Job *job, const Estimate *estimate) {
    const Outcome *outcome = &estimate->frame->outcome;
    if (job->options->estimation.class_weight == CLASS_WEIGHT_BALANCED)
        TRY(job_notice(job, "class-weight", NULL,
                       "{class-weight} shifts the probabilities, which then overstate the rarer "
                       "class; to catch more and keep them true, use {threshold} instead"));
    if (!switch_value(job->options->frame.checks, true)) return ODDS_OK;
    TRY(notice_leaks(job, estimate));
    int32_t terms = 0;
    for (int32_t j = 1; j < estimate->encoding.terms; j++) terms += !estimate->held[j];
    double events = fmin(outcome->positives, outcome->rows - outcome->positives);
    if (events >= EVENTS_PER_TERM * (double)terms) return ODDS_OK;
    return job_notice(
        job, "few-events", NULL,
        "the rarer class has %s row%s for %d term%s, under %d a term, so single "
        "coefficients are unsteady; try %s",
        number_rounded(events, 10).text, plural(events), terms, plural(terms), EVENTS_PER_TERM,
        ADVICE(estimate->penalty == PENALTY_NONE ? "{penalty firth}, or fewer {features}"
               : estimate->penalty == PENALTY_FIRTH ||
                       job->options->estimation.strength.choice != C_FIXED
                   ? "fewer {features}"
                   : "{C auto}, or fewer {features}"));
}

static odds_status describe_columns(Job *job, const Estimate *estimate, Fit *fit) {
    static const char *const roles[] = {[EFFECT_NUMBER] = "number",
                                        [EFFECT_LOG] = "log",
                                        [EFFECT_SPLINE] = "spline",
                                        [EFFECT_LEVELS] = "levels",
                                        [EFFECT_BINS] = "bins"};
    const ModelFrame *frame = estimate->frame;
    const Encoding *encoding = &estimate->encoding;
    const Effect *effect = encoding->effects;
    Arena *arena = &job->kept;
    for (int32_t j = 0; j < frame->table->column_count; j++) {
        const Column *column = &frame->table->columns[j];
        const ColumnSpec *spec = &frame->specs[j];
        while (!spec->role && frame->observations.columns[effect->input] != j) effect++;
        if (column->kind == COLUMN_SPARSE) continue;
        ColumnUse use = {arena_text(arena, column->name), spec->role, NULL, NAN, NAN};
        if (!spec->role) {
            use.role = roles[effect->kind];
            use.missing = column->missing > 0 ? (double)column->missing : 0;
        }
        if (!spec->role && effect_has_levels(effect)) {
            use.levels = effect->width;
            use.reference =
                arena_text(arena, effect_level_name(arena, encoding, effect, effect->reference));
        }
        fit->columns = arena_grow(arena, fit->columns, fit->column_count, sizeof use);
        CHECK_MEMORY(job, arena);
        fit->columns[fit->column_count++] = use;
    }
    return ODDS_OK;
}

static odds_status describe_solution(Job *job, const Estimate *estimate, Fit *fit) {
    const ModelFrame *frame = estimate->frame;
    const Solution *solution = &estimate->solution;
    fit->table = frame->table;
    fit->input_columns = frame->observations.columns;
    fit->outcome = frame->outcome;
    fit->input = frame->table->layout;
    const char **texts[] = {&fit->input.file, &fit->input.delimiter, &fit->input.decimal};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++)
        *texts[k] = arena_text(&job->kept, *texts[k]);
    fit->rows_without_outcome = frame->outcome.rows_without_outcome;
    fit->rows_with_gaps = frame->rows_with_gaps;
    fit->solver = solution->method;
    fit->converged = solution->ending == SOLVED;
    fit->iterations = (double)solution->iterations;
    fit->passes = (double)estimate->rows->passes;

    /* Firth's determinant is that of the information in the user's units. */
    double units = 0;
    for (int32_t j = 1; estimate->problem.firth && j < estimate->encoding.terms; j++)
        if (!estimate->held[j]) units += log(estimate->design.terms.unit[j]);
    fit->objective = solution->objective - units;
    if (job->options->estimation.solver != SOLVER_GD &&
        !switch_value(job->options->estimation.trace, false))
        return ODDS_OK;
    fit->trace = NEW(&job->kept, TracePoint, solution->trace_count);
    CHECK_MEMORY(job, &job->kept);
    fit->trace_count = solution->trace_count;
    for (int64_t step = 0; step < fit->trace_count; step++)
        fit->trace[step] =
            (TracePoint){(double)step, (solution->trace[step] - units) / frame->outcome.rows};
    return ODDS_OK;
}

odds_status fit_estimate(Job *job, Estimate *estimate, double c, Start start, Fit *fit) {
    TRY(solve_whole(job, estimate, c, start));
    TRY(describe_solution(job, estimate, fit));
    TRY(describe_columns(job, estimate, fit));
    TRY(notice_aliases(job, estimate));
    TRY(notice_weaknesses(job, estimate));
    TRY(publish_model(job, estimate, &fit->model));
    return infer_fit(job, estimate, fit);
}

odds_status fit_run_from(Job *job, const odds_data *data, const odds_model *start, Fit *fit) {
    ModelFrame frame;
    Estimate estimate;
    double c;
    TRY(frame_open(job, data, &fit->reader, &frame));
    TRY(prepare_whole(job, &frame, &estimate));
    job_stage(job, "tuning", -1);
    TRY(choose_c(job, &frame, frame.outcome.weights, fit, &c));
    job_stage(job, "fitting", -1);
    bool warm = start && start->encoding.terms == estimate.encoding.terms;
    TRY(fit_estimate(job, &estimate, c,
                     warm ? (Start){&start->encoding, start->terms.estimate} : (Start){0}, fit));
    TRY(measure_unseen(job, &estimate, fit));
    CHECK_MEMORY(job, &job->kept);
    return budget_notice_excess(job);
}

odds_status fit_run(Job *job, const odds_data *data, Fit *fit) {
    return fit_run_from(job, data, NULL, fit);
}

void fit_close(Fit *fit) {
    reader_close(fit->reader);
    odds_model_free(fit->model);
    *fit = (Fit){0};
}

static odds_status walk_path(Job *job, ModelFrame *frame, double *strengths, int64_t count,
                             odds_model **models) {
    Estimate estimate;
    TRY(prepare_whole(job, frame, &estimate));
    estimate.problem.wants_hessian = false;
    if (isnan(strengths[0])) {
        double first, span = l1_ratio_of(job->options) > 0 ? 1e2 : 1e6;
        TRY(estimate_strongest_c(job, &estimate, &first));
        for (int64_t k = 0; k < count; k++)
            strengths[k] = first * pow(span, k ? (double)k / (double)(count - 1) : 0);
    }
    for (int64_t k = 0; k < count; k++) {
        job_stage(job, "fitting", (double)k / (double)count);
        TRY(solve_whole(job, &estimate, strengths[k], (Start){0}));
        if (estimate.solution.ending != SOLVED)
            return FAIL(job, ODDS_NO_FIT,
                        "the fit at C = %s did not converge; try a larger {max-iter}",
                        number_rounded(strengths[k], 4).text);
        TRY(publish_model(job, &estimate, &models[k]));
    }
    return ODDS_OK;
}

odds_status fit_path(Job *job, const odds_data *data, double *strengths, int64_t count,
                     odds_model **models) {
    if (is_classical(job->options->estimation.penalty) ||
        job->options->estimation.solver == SOLVER_GD)
        return FAIL(job, ODDS_BAD_USAGE,
                    "a path needs {penalty l2}, l1 or elasticnet, and {solver auto}");
    for (int64_t k = 0; k < count && !isnan(strengths[0]); k++)
        if (!(strengths[k] > 0 && isfinite(strengths[k])))
            return FAIL(job, ODDS_BAD_USAGE, "each C must be a positive number, not %s",
                        number_exact(strengths[k]).text);
    ModelFrame frame;
    Reader *reader = NULL;
    odds_status status = frame_open(job, data, &reader, &frame);
    if (status == ODDS_OK && count > 0) status = walk_path(job, &frame, strengths, count, models);
    reader_close(reader);
    return status;
}
