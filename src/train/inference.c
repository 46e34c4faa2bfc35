/* The statistics of the final fit, in the user's units. */
#include <math.h>

#include "base/distribution.h"
#include "model/ratio.h"
#include "train/contrasts.h"
#include "train/stages.h"

static odds_status infer_class_ratios(Job *job, odds_model *model) {
    const double *reference = model->by_class[model->family->reference].estimate;
    double *difference = NEW(&job->scratch, double, model->encoding.terms);
    CHECK_MEMORY(job, &job->scratch);
    for (Terms *terms = model->by_class; terms < model->by_class + model->classes.count; terms++) {
        for (int32_t j = 0; j < model->encoding.terms; j++)
            difference[j] = terms->estimate[j] - reference[j];
        terms->log_ratio = log_ratios(&model->arena, &model->encoding, difference);
    }
    CHECK_MEMORY(job, &model->arena);
    return ODDS_OK;
}

odds_status infer_ratios(Job *job, const Estimate *estimate, odds_model *model) {
    if (model->by_class) return infer_class_ratios(job, model);
    const Encoding *encoding = estimate->encoding;
    Terms *terms = &model->terms;
    bool needed = false;
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Effect *effect = &encoding->effects[e];
        needed |= effect_has_levels(effect) && terms->listed[effect->first + effect->reference];
        needed |= effect_type(effect)->product && !estimate->exempt[effect->first];
    }
    if (!needed) return ODDS_OK;
    terms->log_ratio = log_ratios(&model->arena, encoding, terms->estimate);
    CHECK_MEMORY(job, &model->arena);
    return ODDS_OK;
}

typedef struct {
    Job *job;
    const Estimate *estimate;
    Covariance covariance;
    double critical;
    bool profile;
} Inference;

typedef struct {
    double error, p_value, low, high;
} Interval;

/* Of a contrast of θ. Its weights may be far from 1, so they are taken out as `scale`. */
static odds_status interval_of(const Inference *inference, Contrast contrast, double scale,
                               Interval *interval) {
    const Estimate *estimate = inference->estimate;
    double value = contrast_value(contrast, estimate->solution.theta);
    double error = sqrt(contrast_variance(&inference->covariance, contrast));
    Profile bounds = {value - inference->critical * error, value + inference->critical * error,
                      normal_two_tails(value / error)};
    if (inference->profile && error > 0)
        TRY(profile_contrast(inference->job, &estimate->problem, &estimate->solution,
                             &inference->covariance, contrast, inference->critical, &bounds));
    if (!(error > 0)) scale = NAN;
    *interval = (Interval){error * scale, error > 0 ? bounds.p_value : (double)NAN,
                           bounds.low * scale, bounds.high * scale};
    return ODDS_OK;
}

/* Of a contrast of terms, in one score less another. */
static odds_status interval_in_score(const Inference *inference, Contrast of_terms, int score,
                                     int less, double scale, Interval *interval) {
    Arena *arena = &inference->job->scratch, mark = *arena;
    Contrast contrast = contrast_in_score(arena, inference->estimate, of_terms, score, less);
    CHECK_MEMORY(inference->job, arena);
    *interval = (Interval){NAN, NAN, NAN, NAN};
    if (contrast.count) TRY(interval_of(inference, contrast, scale, interval));
    arena_release(arena, mark);
    return ODDS_OK;
}

/* `interval` comes in as the estimate's own. */
static odds_status infer_ratio(const Inference *inference, Ratio *ratio, int32_t term, int score,
                               int less, Interval *interval) {
    const double *unit = inference->estimate->terms->unit;
    const Effect *effect = effect_of_term(ratio->encoding, term);
    ratio_of_term(ratio, effect, term - effect->first);
    if (ratio->count == 1 && less == ZERO) return ODDS_OK;
    for (int32_t k = 0; k < ratio->count; k++)
        ratio->signs[k] *= unit[term] / unit[ratio->terms[k]];
    return interval_in_score(inference, (Contrast){ratio->terms, ratio->signs, ratio->count}, score,
                             less, 1 / unit[term], interval);
}

static void make_room(Arena *arena, int32_t count, bool p_values, Terms *terms) {
    double **arrays[] = {&terms->std_error, &terms->ci_low, &terms->ci_high, &terms->log_ratio_low,
                         &terms->log_ratio_high};
    for (int k = 0; k < (terms->log_ratio ? 5 : 3); k++) *arrays[k] = NEW(arena, double, count);
    if (p_values) terms->p_value = NEW(arena, double, count);
    if (p_values && terms->log_ratio) terms->log_ratio_p_value = NEW(arena, double, count);
}

static void set_interval(Terms *terms, int32_t j, Interval interval) {
    terms->std_error[j] = interval.error;
    terms->ci_low[j] = interval.low;
    terms->ci_high[j] = interval.high;
    if (terms->p_value) terms->p_value[j] = interval.p_value;
}

static void set_ratio_interval(Terms *terms, int32_t j, Interval interval) {
    terms->log_ratio_low[j] = interval.low;
    terms->log_ratio_high[j] = interval.high;
    if (terms->log_ratio_p_value) terms->log_ratio_p_value[j] = interval.p_value;
}

static odds_status infer_terms(const Inference *inference, odds_model *model, int score,
                               Terms *terms) {
    Job *job = inference->job;
    const Estimate *estimate = inference->estimate;
    const Family *family = estimate->frame->family;
    int32_t count = estimate->encoding->terms;
    bool classical = is_classical(estimate->penalty);
    bool centred = centres_classes(estimate);
    int reference = centred ? family->reference : ZERO; /* else that class is held at 0 */
    make_room(&model->arena, count, classical, terms);
    Contrast intercept = intercept_contrast(&job->scratch, estimate, NULL);
    Ratio ratio = ratio_new(&job->scratch, estimate->encoding);
    CHECK_MEMORY(job, &model->arena);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 0; j < count; j++) {
        job_stage(job, "intervals", (double)j / count);
        Interval interval = {NAN, NAN, NAN, NAN};
        if (estimate->additive && (!j || estimate->additive->plain_terms[j] == NONE)) continue;
        if (j || family->kind != FAMILY_ORDINAL)
            TRY(interval_in_score(inference, j ? (Contrast){&j, &(double){1}, 1} : intercept, score,
                                  centred ? MEAN_SCORE : ZERO, 1 / estimate->terms->unit[j],
                                  &interval));
        set_interval(terms, j, interval);
        if (!terms->log_ratio) continue;
        if (j) TRY(infer_ratio(inference, &ratio, j, score, reference, &interval));
        else if (centred)
            TRY(interval_in_score(inference, intercept, score, reference, 1, &interval));
        set_ratio_interval(terms, j, interval);
    }
    return ODDS_OK;
}

/* A knot's interval is a point of its shape's band. The intercept holds the shapes' means. */
static void infer_knots(const Inference *inference, Terms *terms) {
    const AdditiveFit *additive = inference->estimate->additive;
    for (int32_t j = 0; j < additive->encoding.terms; j++) {
        if (j && additive->plain_terms[j] != NONE) continue;
        double value = terms->estimate[j], error = additive->errors[j];
        Interval interval = {error, j ? (double)NAN : normal_two_tails(value / error),
                             value - inference->critical * error,
                             value + inference->critical * error};
        set_interval(terms, j, interval);
        if (terms->log_ratio) set_ratio_interval(terms, j, interval);
    }
}

/* A cutpoint is its own score's intercept less the first one's; the first is 0 less that. */
static odds_status infer_cutpoints(const Inference *inference, odds_model *model) {
    Job *job = inference->job;
    make_room(&model->arena, model->family->scores, false, &model->cutpoints);
    Contrast intercept = intercept_contrast(&job->scratch, inference->estimate, NULL);
    CHECK_MEMORY(job, &model->arena);
    CHECK_MEMORY(job, &job->scratch);
    for (int k = 0; k < model->family->scores; k++) {
        Interval interval;
        TRY(interval_in_score(inference, intercept, k ? k : ZERO, 0, 1, &interval));
        set_interval(&model->cutpoints, k, interval);
    }
    return ODDS_OK;
}

static odds_status test_effects(const Inference *inference, Fit *fit) {
    Job *job = inference->job;
    const Estimate *estimate = inference->estimate;
    const Encoding *encoding = &fit->model->encoding;
    fit->tests = NEW(&job->kept, JointTest, encoding->effect_count);
    CHECK_MEMORY(job, &job->kept);
    for (const Effect *effect = encoding->effects;
         effect < encoding->effects + encoding->effect_count; effect++) {
        int32_t scores = estimate->frame->family->scores, first = effect->first * scores,
                count = effect->width * scores;
        if ((fit->model->by_class ? count : effect->width) < 2 || effect_type(effect)->interpolates)
            continue;
        Test test;
        if (inference->profile)
            TRY(likelihood_ratio_test(job, &estimate->problem, &estimate->solution, first, count,
                                      &test));
        else
            TRY(wald_test(job, &inference->covariance, estimate->solution.theta, first, count,
                          &test));
        if (test.df == 0) continue;
        fit->tests[fit->test_count++] =
            (JointTest){arena_text(&job->kept, effect_column_name(&job->kept, encoding, effect)),
                        inference->profile ? "likelihood-ratio" : "wald", test.statistic, test.df,
                        chi_squared_tail(test.statistic, test.df)};
    }
    return ODDS_OK;
}

/* The model of the intercept and the offset alone. */
static odds_status null_loss(Job *job, const Estimate *estimate, double *loss) {
    Problem problem = estimate->problem;
    const Rows *rows = problem.rows;
    *loss = rows->fit_null(rows, NULL);
    if (estimate->frame->offset == NONE) return ODDS_OK;
    bool *held = NEW(&job->scratch, bool, rows->parameters);
    CHECK_MEMORY(job, &job->scratch);
    for (int32_t j = 0; j < rows->parameters; j++) held[j] = j > 0 || estimate->held[0];
    problem = (Problem){problem.rows, held, problem.ridge, .tol = problem.tol, .max_iter = 1000};
    Solution null;
    TRY(solve(job, &problem, NULL, &null));
    *loss = null.loss;
    return ODDS_OK;
}

static void set_null_test(Fit *fit, const char *method, Test test) {
    fit->lr_method = method;
    fit->lr_statistic = test.statistic;
    fit->lr_df = test.df;
    if (test.df > 0) fit->lr_p_value = chi_squared_tail(test.statistic, test.df);
}

static odds_status infer_likelihood(Job *job, const Estimate *estimate, Fit *fit) {
    double null;
    TRY(null_loss(job, estimate, &null));
    fit->log_likelihood = -estimate->solution.loss;
    fit->null_log_likelihood = -null;
    fit->aic = fit->lr_statistic = fit->lr_df = fit->lr_p_value = NAN;
    if (!is_classical(estimate->penalty) || !fit->converged ||
        estimate->spec->class_weight == CLASS_WEIGHT_BALANCED)
        return ODDS_OK;
    if (estimate->additive && (estimate->additive->smoothed || estimate->additive->constrained)) {
        fit->aic = 2 * (estimate->solution.loss + estimate->additive->freedom);
        return ODDS_OK; /* the likelihood ratio is then no chi-squared */
    }
    Test test = {2 * fmax(null - estimate->solution.loss, 0), 0};
    double intercepts = 0;
    for (int32_t j = 0; j < estimate->rows->parameters; j++)
        *(term_of_parameter(estimate, j) ? &test.df : &intercepts) += !estimate->problem.held[j];
    if (estimate->penalty == PENALTY_FIRTH)
        TRY(likelihood_ratio_test(job, &estimate->problem, &estimate->solution, 1,
                                  estimate->encoding->terms - 1, &test));
    else fit->aic = 2 * (estimate->solution.loss + test.df + intercepts);
    set_null_test(fit, "likelihood-ratio", test);
    return ODDS_OK;
}

/* Under the lasso nobody expects intervals without asking. */
static odds_status notice_no_intervals(Job *job, const Estimate *estimate) {
    const EstimationSpec *spec = estimate->spec;
    bool lasso = spec->penalty == PENALTY_L1 || spec->penalty == PENALTY_ELASTICNET;
    if (!switch_value(spec->inference, !lasso)) return ODDS_OK;
    const char *why =
        lasso ? "the lasso picks its terms by looking at the outcome; for intervals, use {penalty "
                "none} or firth"
        : spec->strength.choice != C_FIXED
            ? "a tuned penalty shrinks the estimates so far that intervals would seldom hold the "
              "truth; for intervals, use {penalty none}"
        : !estimate->wants_intervals && estimate->additive && estimate_is_done(estimate)
            ? "{class-weight} needs the sandwich, which curves and constraints lack; use {penalty "
              "l2}"
        : !estimate->wants_intervals && !estimate->additive
            ? "under {penalty l2} they stop at 2,000 terms; use fewer {features}, or {penalty "
              "none}, which takes 5,000"
        : spec->solver == SOLVER_GD
            ? "gradient descent is short of the optimum; use more {steps}, or {solver auto}"
            : "the fit is short of its optimum";
    const char *idle = estimate->frame->cluster != NONE ? ", not even those of {cluster}"
                       : spec->robust == SWITCH_ON      ? ", not even those of {robust}"
                                                        : "";
    return job_notice(job, "no-intervals", NULL,
                      "the coefficients have no standard errors or intervals%s: %s", ADVICE(idle),
                      ADVICE(why));
}

static odds_status check_clusters(Job *job, const ModelFrame *frame, double clusters) {
    const char *name = frame->table->columns[frame->cluster].name;
    if (clusters < 2)
        return FAIL(job, ODDS_BAD_DATA,
                    "{cluster} needs two clusters or more, and %s has one value", EXCERPT(name));
    if (clusters >= 30) return ODDS_OK;
    return job_notice(job, "few-clusters", name,
                      "%s has only %d clusters, so the {cluster} errors are likely too small",
                      EXCERPT(name), (int)clusters);
}

odds_status infer_fit(Job *job, const Estimate *estimate, Fit *fit) {
    const EstimationSpec *spec = estimate->spec;
    TRY(infer_likelihood(job, estimate, fit));
    bool reached =
        estimate->problem.wants_hessian ? estimate->solution.curvature != NULL : fit->converged;
    if (!estimate->wants_intervals || !reached) return notice_no_intervals(job, estimate);

    /* Class weights are not counts, so the plain information would overstate what is known. */
    bool classical = is_classical(estimate->penalty);
    bool clustered = estimate->frame->cluster != NONE;
    bool robust = switch_value(spec->robust, false) ||
                  (classical && spec->class_weight == CLASS_WEIGHT_BALANCED);
    CovarianceKind kind = clustered ? COVARIANCE_CLUSTERED
                          : robust  ? COVARIANCE_ROBUST
                                    : COVARIANCE_PLAIN;
    Inference inference = {job, estimate, .critical = normal_critical(fit->model->training.level),
                           .profile = spec->ci == INTERVAL_PROFILE};
    Arena mark = job->scratch;
    job_stage(job, "intervals", 0);
    if (estimate->additive) inference.covariance = estimate->additive->covariance;
    else
        TRY(covariance_make(job, &estimate->problem, &estimate->solution, kind,
                            &inference.covariance));
    if (clustered) TRY(check_clusters(job, estimate->frame, inference.covariance.clusters));
    odds_model *model = fit->model;
    int scores = model->family->scores;
    for (int k = 0; k < (model->by_class ? scores : 1); k++)
        TRY(infer_terms(&inference, model, k,
                        model->by_class ? &model->by_class[k] : &model->terms));
    if (estimate->additive) infer_knots(&inference, &model->terms);
    TRY(keep_covariance(job, estimate, &inference.covariance, model));
    if (model->cutpoints.estimate) TRY(infer_cutpoints(&inference, model));
    if (model->cutpoints.estimate && classical && kind == COVARIANCE_PLAIN)
        TRY(test_proportional_odds(job, estimate, fit));
    if (classical) TRY(test_effects(&inference, fit));
    if (fit->lr_method && kind != COVARIANCE_PLAIN) { /* the likelihood is not trusted */
        Test test;
        TRY(wald_test(job, &inference.covariance, estimate->solution.theta, scores,
                      estimate->rows->parameters - scores, &test));
        set_null_test(fit, "wald", test);
    }
    fit->model->training.intervals = clustered           ? "clustered"
                                     : robust            ? "robust"
                                     : inference.profile ? "profile"
                                     : classical         ? "wald"
                                                         : "gaussian";
    arena_release(&job->scratch, mark);
    return ODDS_OK;
}
