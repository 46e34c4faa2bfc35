/* Standard errors, from the inverse of the objective's Hessian: the Bayesian covariance whose bands
 * cover a curve at about their level, on average along it (Nychka 1988). The penalties and the
 * surfaces count as known, and constraints as absent. */
#include <string.h>

#include "additive/state.h"

enum { MOST_ROWS = 200000 };
static const double MARGIN_SHARE =
    0.5; /* of a surface's variance, that its mean over one axis has */

/* A sum of the core's parameters. */
typedef struct {
    int count;
    int32_t *positions;
    double *weights;
} Combination;

static void include(const Additive *additive, Combination *sum, int32_t parameter, double weight) {
    if (parameter < additive->plain && additive->held[parameter]) return;
    sum->positions[sum->count] = additive->core.positions[parameter];
    sum->weights[sum->count] = weight;
    sum->count += additive->core.positions[parameter] != NONE;
}

static double variance_of(const Additive *additive, const Combination *sum) {
    double variance = 0;
    for (int a = 0; a < sum->count; a++) {
        const double *row = matrix_row(&additive->core.inverse, sum->positions[a]);
        for (int b = 0; b < sum->count; b++)
            variance += sum->weights[a] * sum->weights[b] * row[sum->positions[b]];
    }
    return fmax(variance, 0);
}

static void add_hats(const Axis *axis, double x, double factor, double *weights) {
    Between at = between_knots(axis->knots, axis->count, x);
    weights[at.knot] += factor * (1 - at.share);
    if (at.share > 0) weights[at.knot + 1] += factor * at.share;
}

/* Each value's weight in the mean of a curve whose knots are among the shape's. */
static void mean_hats(const AdditiveFit *fit, const Effect *shape, const Axis *axis,
                      double *means) {
    memset(means, 0, (size_t)axis->count * sizeof *means);
    for (int32_t k = 0; k < shape->width; k++)
        add_hats(axis, shape->points[k], fit->terms.mean[shape->first + k], means);
}

/* Of the shape less its mean, which goes to the intercept. */
static void shape_errors(const Additive *additive, const Effect *shape, Combination *intercept,
                         AdditiveFit *fit) {
    const TermStatistics *terms = &additive->design->terms;
    const Component *bend = component_of(additive, BEND, shape->input);
    const Component *detail = component_of(additive, DETAIL, shape->input);
    int32_t line = additive->features[shape->input].effect->first, positions[MOST_KNOTS + 1];
    double bend_means[MOST_KNOTS] = {0}, detail_means[MOST_KNOTS] = {0}, weights[MOST_KNOTS + 1];
    if (bend) mean_hats(fit, shape, bend->grid.inner, bend_means);
    if (detail) mean_hats(fit, shape, detail->grid.inner, detail_means);
    include(additive, intercept, line, terms->scaled.mean[line]);
    for (int k = 0; bend && k < bend->size; k++)
        include(additive, intercept, bend->first + k, bend_means[k]);
    for (int32_t knot = 0; knot < shape->width; knot++) {
        double x = shape->points[knot], hats[MOST_KNOTS], variance = 0;
        Combination sum = {0, positions, weights};
        include(additive, &sum, line, (terms->mean[line] - x) / terms->unit[line]);
        if (bend) {
            memcpy(hats, bend_means, sizeof hats);
            add_hats(bend->grid.inner, x, -1, hats);
            for (int k = 0; k < bend->size; k++) include(additive, &sum, bend->first + k, hats[k]);
        }
        if (detail) {
            memcpy(hats, detail_means, sizeof hats);
            add_hats(detail->grid.inner, x, -1, hats);
            band_forward(detail->factor, hats);
            variance = kernels()->dot(detail->size, hats, hats);
        }
        variance += variance_of(additive, &sum);
        if (sum.count) fit->errors[shape->first + knot] = sqrt(additive->dispersion * variance);
    }
}

/* An effect with levels outside the core has no covariance, since its ratios compare levels. */
static bool is_covered(const Additive *additive, const AdditiveFit *fit, const Effect *effect) {
    for (int32_t term = effect->first; term < effect->first + effect->width; term++) {
        int32_t j = fit->plain_terms[term];
        if (j == NONE || (!additive->held[j] && additive->core.positions[j] == NONE)) return false;
    }
    return true;
}

static odds_status copy_covariance(const Additive *additive, AdditiveFit *fit) {
    const Core *core = &additive->core;
    Arena *arena = &additive->job->scratch;
    int32_t *terms = NEW(arena, int32_t, core->term_count), count = 0;
    int32_t *position = NEW(arena, int32_t, fit->encoding.terms);
    double *centre = NEW(arena, double, fit->encoding.terms);
    CHECK_MEMORY(additive->job, arena);
    position[0] = additive->held[0] ? NONE : count++;
    for (const Effect *effect = fit->encoding.effects;
         effect < fit->encoding.effects + fit->encoding.effect_count; effect++) {
        bool covered = is_covered(additive, fit, effect);
        for (int32_t term = effect->first; term < effect->first + effect->width; term++) {
            position[term] = covered && !additive->held[fit->plain_terms[term]] ? count : NONE;
            if (position[term] != NONE) terms[count++] = term;
        }
    }
    Matrix matrix = matrix_new(arena, count);
    CHECK_MEMORY(additive->job, arena);
    for (int32_t a = 0; a < count; a++) {
        const double *row = matrix_row(&core->inverse, core->positions[fit->plain_terms[terms[a]]]);
        for (int32_t b = 0; b < count; b++)
            matrix_row(&matrix, a)[b] =
                additive->dispersion * row[core->positions[fit->plain_terms[terms[b]]]];
    }
    fit->covariance =
        (Covariance){{terms, count, centre}, matrix, .position = position, .clusters = NAN};
    return ODDS_OK;
}

/* What a surface does along one axis went into that column's shape, and its doubt goes with it. */
static void widen_bends(const Additive *additive) {
    FOR_GRIDS (surface, additive) {
        for (int side = 0; side < 2 && surface->kind == SURFACE; side++) {
            Component *bend = component_of(
                additive, BEND, (side ? surface->grid.inner : surface->grid.outer)->input);
            if (bend)
                bend->variance +=
                    MARGIN_SHARE * surface->variance * prior_range(BEND) / prior_range(SURFACE);
        }
    }
}

odds_status assemble_errors(Additive *additive, AdditiveFit *fit) {
    const Encoding *encoding = &fit->encoding;
    widen_bends(additive);
    TRY(core_choose(additive, additive->plain <= MOST_DENSE_TERMS));
    TRY(pass_measure(additive));
    TRY(core_measure(additive, fit->smoothed ? MOST_ROWS : (double)INFINITY));
    TRY(core_factor(additive));
    TRY(core_invert(additive));
    TRY(copy_covariance(additive, fit));

    int room = additive->core.gram.size + 1;
    Combination intercept = {0, NEW(&additive->arena, int32_t, room),
                             NEW(&additive->arena, double, room)};
    fit->errors = NEW(&additive->job->scratch, double, encoding->terms);
    CHECK_MEMORY(additive->job, &additive->arena);
    CHECK_MEMORY(additive->job, &additive->job->scratch);
    include(additive, &intercept, 0, 1);
    for (int32_t term = 1; term < encoding->terms; term++) {
        fit->errors[term] = NAN;
        if (fit->terms.shift[term] != 0)
            include(additive, &intercept, fit->plain_terms[term],
                    -fit->terms.shift[term] / fit->terms.unit[term]);
    }
    for (const Effect *effect = encoding->effects;
         effect < encoding->effects + encoding->effect_count; effect++)
        if (effect_type(effect)->interpolates && !effect->axes)
            shape_errors(additive, effect, &intercept, fit);
    fit->errors[0] = intercept.count
                         ? sqrt(additive->dispersion * variance_of(additive, &intercept))
                         : (double)NAN;
    return ODDS_OK;
}
