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

    /* Its part in a detail, which the core lacks: the weights times the inverse of that factor. */
    const Component *detail;
    double *whitened;
} Combination;

static void include(const Additive *additive, Combination *sum, int32_t parameter, double weight) {
    if (parameter < additive->plain && additive->held[parameter]) return;
    sum->positions[sum->count] = additive->core.positions[parameter];
    sum->weights[sum->count] = weight;
    sum->count += additive->core.positions[parameter] != NONE;
}

/* product += the core's inverse times the sum's weights */
static void multiply(const Additive *additive, const Combination *sum, double *product) {
    const Matrix *inverse = &additive->core.inverse;
    for (int a = 0; a < sum->count; a++)
        kernels()->add_scaled(inverse->size, sum->weights[a],
                              matrix_row(inverse, sum->positions[a]), product);
}

static double covariance_in_detail(const Combination *a, const Combination *b) {
    return a->detail && a->detail == b->detail
               ? kernels()->dot(a->detail->size, a->whitened, b->whitened)
               : 0;
}

static double error_of(const Additive *additive, const Combination *sum) {
    double variance = covariance_in_detail(sum, sum);
    for (int a = 0; a < sum->count; a++) {
        const double *row = matrix_row(&additive->core.inverse, sum->positions[a]);
        for (int b = 0; b < sum->count; b++)
            variance += sum->weights[a] * sum->weights[b] * row[sum->positions[b]];
    }
    return sum->count ? sqrt(additive->dispersion * fmax(variance, 0)) : (double)NAN;
}

static Combination combination_new(Arena *arena, int room) {
    return (Combination){0, NEW(arena, int32_t, room), .weights = NEW(arena, double, room)};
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

/* Each knot of the shape less its mean, which goes to the intercept. `sums` are by term. */
static void combine_knots(Additive *additive, const AdditiveFit *fit, const Effect *shape,
                          Combination *sums) {
    const TermStatistics *terms = &additive->design->terms;
    const Component *bend = component_of(additive, BEND, shape->input);
    const Component *detail = component_of(additive, DETAIL, shape->input);
    int32_t line = additive->features[shape->input].effect->first;
    double bend_means[MOST_KNOTS] = {0}, detail_means[MOST_KNOTS] = {0};
    if (bend) mean_hats(fit, shape, bend->grid.inner, bend_means);
    if (detail) mean_hats(fit, shape, detail->grid.inner, detail_means);
    include(additive, sums, line, terms->scaled.mean[line]);
    for (int k = 0; bend && k < bend->size; k++)
        include(additive, sums, bend->first + k, bend_means[k]);
    for (int32_t knot = 0; knot < shape->width; knot++) {
        Combination *sum = &sums[shape->first + knot];
        *sum = combination_new(&additive->arena, 1 + (bend ? bend->size : 0));
        if (detail) sum->whitened = COPY(&additive->arena, double, detail_means, MOST_KNOTS);
        if (additive->arena.failed) return;
        double x = shape->points[knot], hats[MOST_KNOTS];
        include(additive, sum, line, (x - terms->mean[line]) / terms->unit[line]);
        if (bend) {
            memcpy(hats, bend_means, sizeof hats);
            add_hats(bend->grid.inner, x, -1, hats);
            for (int k = 0; k < bend->size; k++) include(additive, sum, bend->first + k, -hats[k]);
        }
        if (!detail) continue;
        sum->detail = detail;
        add_hats(detail->grid.inner, x, -1, sum->whitened);
        band_forward(detail->factor, sum->whitened);
    }
}

/* θ of each term but those of surfaces. */
static odds_status combine_terms(Additive *additive, const AdditiveFit *fit, Combination *sums) {
    Arena *arena = &additive->arena;
    sums[0] = combination_new(arena, additive->core.gram.size + 1);
    CHECK_MEMORY(additive->job, arena);
    include(additive, sums, 0, 1);
    for (const Effect *effect = fit->encoding.effects;
         effect < fit->encoding.effects + fit->encoding.effect_count && !effect->axes; effect++) {
        if (effect_type(effect)->interpolates) combine_knots(additive, fit, effect, sums);
        for (int32_t term = effect->first; term < effect->first + effect->width; term++) {
            if (fit->plain_terms[term] == NONE) continue;
            sums[term] = combination_new(arena, 1);
            CHECK_MEMORY(additive->job, arena);
            include(additive, &sums[term], fit->plain_terms[term], 1);
        }
    }
    CHECK_MEMORY(additive->job, arena);
    return ODDS_OK;
}

/* An effect with levels outside the core has no covariance, since its ratios compare levels. */
static bool is_covered(const Additive *additive, const AdditiveFit *fit, const Effect *effect) {
    for (int32_t term = effect->first; term < effect->first + effect->width; term++) {
        int32_t j = fit->plain_terms[term];
        if (j == NONE || (!additive->held[j] && additive->core.positions[j] == NONE)) return false;
    }
    return true;
}

static odds_status copy_covariance(const Additive *additive, const Combination *sums,
                                   AdditiveFit *fit) {
    const Effect *effects = fit->encoding.effects, *end = effects + fit->encoding.effect_count;
    while (end > effects && end[-1].axes) end--;
    bool knots = end == effects || end[-1].first + end[-1].width <= MOST_COVARIED;
    Arena *arena = &additive->job->scratch;
    int32_t *terms = NEW(arena, int32_t, fit->encoding.terms), count = 0;
    int32_t *position = NEW(arena, int32_t, fit->encoding.terms);
    double *centre = NEW(arena, double, fit->encoding.terms);
    double *product = NEW(arena, double, additive->core.inverse.size);
    CHECK_MEMORY(additive->job, arena);
    position[0] = sums->count ? count++ : NONE;
    for (const Effect *effect = effects; effect < effects + fit->encoding.effect_count; effect++) {
        bool covered =
            effect_type(effect)->interpolates ? knots : is_covered(additive, fit, effect);
        for (int32_t term = effect->first; term < effect->first + effect->width; term++) {
            position[term] = covered && sums[term].count ? count : NONE;
            if (position[term] != NONE) terms[count++] = term;
        }
    }
    Matrix matrix = matrix_new(arena, count);
    CHECK_MEMORY(additive->job, arena);
    for (int32_t a = 0; a < count; a++) {
        memset(product, 0, (size_t)additive->core.inverse.size * sizeof *product);
        multiply(additive, &sums[terms[a]], product);
        for (int32_t b = 0; b < count; b++) {
            const Combination *other = &sums[terms[b]];
            double covariance = covariance_in_detail(&sums[terms[a]], other);
            for (int k = 0; k < other->count; k++)
                covariance += other->weights[k] * product[other->positions[k]];
            matrix_row(&matrix, a)[b] = additive->dispersion * covariance;
        }
    }
    fit->covariance = (Covariance){
        {terms, count, centre}, matrix, .position = position, .clusters = NAN, .degrees = INFINITY};
    return ODDS_OK;
}

/* What a surface does along one axis went into that column, and its doubt goes with it. */
static void widen_margins(const Additive *additive) {
    FOR_GRIDS (surface, additive) {
        double variance = MARGIN_SHARE * surface->variance;
        for (int side = 0; side < 2 && surface->kind == SURFACE; side++) {
            int32_t input = (side ? surface->grid.inner : surface->grid.outer)->input;
            Component *bend = component_of(additive, BEND, input);
            const Effect *plain = additive->features[input].effect;
            if (bend) bend->variance += variance * prior_range(BEND) / prior_range(SURFACE);
            for (int32_t j = plain->first; !bend && j < plain->first + plain->width; j++)
                additive->ridge[j] /= 1 + variance * additive->ridge[j];
        }
    }
}

odds_status assemble_errors(Additive *additive, AdditiveFit *fit) {
    const Encoding *encoding = &fit->encoding;
    widen_margins(additive);
    TRY(core_choose(additive, additive->plain <= MOST_DENSE_TERMS));
    TRY(pass_measure(additive));
    TRY(core_measure(additive, fit->smoothed ? MOST_ROWS : (double)INFINITY));
    TRY(core_factor(additive));
    TRY(core_invert(additive));
    Combination *sums = NEW(&additive->arena, Combination, encoding->terms);
    fit->errors = NEW(&additive->job->scratch, double, encoding->terms);
    CHECK_MEMORY(additive->job, &additive->arena);
    CHECK_MEMORY(additive->job, &additive->job->scratch);
    TRY(combine_terms(additive, fit, sums));
    TRY(copy_covariance(additive, sums, fit));
    for (int32_t term = encoding->terms - 1; term >= 0;
         term--) { /* the user's intercept comes last */
        if (term && fit->terms.shift[term] != 0)
            include(additive, sums, fit->plain_terms[term],
                    -fit->terms.shift[term] / fit->terms.unit[term]);
        fit->errors[term] = error_of(additive, &sums[term]);
    }
    return ODDS_OK;
}
