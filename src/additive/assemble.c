/* From the parameters of a fit to the effects of a model. A column's line, bend and detail become
 * one shape. What a surface does along either axis alone moves into that column, so that the
 * surface shows the interaction and nothing else (Lengerich and others 2020). */
#include <string.h>

#include "additive/state.h"
#include "base/parallel.h"

static const double MONOTONE_MARGIN = 1e-12; /* over the rounding of a sum of several effects */

/* A grid as the model will have it. */
typedef struct {
    Grid grid;
    double *values;
    double *means; /* of each value's term, over the training rows */
    Band squares;  /* and of their products */
} Sheet;

typedef struct {
    Additive *additive;
    double *theta;
    Sheet *sheets; /* a curve by input, without values where there is none; then the surfaces */
    int32_t inputs, count;
} Assembly;

static Sheet sheet_new(Arena *arena, Grid grid) {
    return (Sheet){grid, NEW(arena, double, grid_size(grid)), NEW(arena, double, grid_size(grid)),
                   band_new(arena, grid_size(grid), grid_reach(grid))};
}

/* That of the finest grid. A straight line has a knot at its mean, where its band is narrowest. */
static Axis *axis_of_curve(Additive *additive, int32_t input) {
    const Feature *feature = &additive->features[input];
    Axis *finest = NULL, *all = feature->axes[FINEST_AXIS];
    if (!all || !all->knots) return NULL;
    FOR_GRIDS (component, additive) {
        Axis *axis = grid_axis(component->grid, input);
        if (axis && (!finest || axis->count > finest->count)) finest = axis;
    }
    if (finest || !feature->bending.shaped || all->count < 3) return finest;
    double knots[] = {all->knots[0], all->fill, all->knots[all->count - 1]};
    bool bare =
        additive->held[feature->effect->first] || !(knots[0] < knots[1] && knots[1] < knots[2]);
    if (bare) knots[1] = knots[2];
    Axis ends = {input, 3 - bare, COPY(&additive->arena, double, knots, 3), .column = all->column,
                 .fill = all->fill};
    return COPY(&additive->arena, Axis, &ends, 1);
}

static void add_curve(Sheet *curve, Axis *axis, const double *values) {
    double resampled[MOST_KNOTS];
    grid_resample((Grid){NULL, axis}, values, curve->grid, resampled);
    for (int k = 0; k < curve->grid.inner->count; k++) curve->values[k] += resampled[k];
}

static odds_status open_sheets(Assembly *assembly) {
    Additive *additive = assembly->additive;
    const TermStatistics *terms = &additive->design->terms;
    Arena *arena = &additive->arena;
    for (int32_t i = 0; i < assembly->inputs; i++) {
        Axis *axis = axis_of_curve(additive, i);
        if (!axis) continue;
        Sheet *curve = &assembly->sheets[i];
        *curve = sheet_new(arena, (Grid){NULL, axis});
        CHECK_MEMORY(additive->job, arena);
        int32_t j = additive->features[i].effect->first;
        for (int k = 0; k < axis->count; k++)
            curve->values[k] =
                assembly->theta[j] * ((axis->knots[k] - terms->mean[j]) / terms->unit[j]);
        assembly->theta[0] += assembly->theta[j] * terms->scaled.mean[j];
    }
    FOR_GRIDS (component, additive) {
        const double *values = additive->beta + component->first;
        if (component->kind != SURFACE) {
            add_curve(&assembly->sheets[component->grid.inner->input], component->grid.inner,
                      values);
            continue;
        }
        Sheet *surface = &assembly->sheets[assembly->count++];
        *surface = sheet_new(arena, component->grid);
        CHECK_MEMORY(additive->job, arena);
        memcpy(surface->values, values, (size_t)component->size * sizeof *values);
    }
    CHECK_MEMORY(additive->job, arena);
    return ODDS_OK;
}

/* `change` holds each row's share of the weight. */
static void take_moments(void *context, int64_t index, int worker) {
    const Assembly *assembly = context;
    const Additive *additive = assembly->additive;
    Sheet *sheet = &assembly->sheets[index];
    if (sheet->values)
        pass_grid(additive, sheet->grid, additive->change, additive->change,
                  &additive->evidence[worker], sheet->means, sheet->squares);
}

static double mean_of(const Sheet *sheet) {
    return kernels()->dot(grid_size(sheet->grid), sheet->means, sheet->values);
}

/* The curves along the outer axis and the inner whose sum is nearest to the surface, over the rows.
 * For a monotone column they are plain averages instead, which keep its own curve monotone. */
static void find_margins(const Assembly *assembly, const Sheet *surface, double *margins) {
    const Additive *additive = assembly->additive;
    Grid grid = surface->grid;
    int rows = grid.outer->count, columns = grid.inner->count;
    if (!grid_is_monotone(additive, grid)) {
        evidence_margins(additive->evidence, grid, surface->squares, surface->values, margins);
        return;
    }
    double shares[2 * MOST_LEVELS_IN_PAIRS] = {0}, mean = 0;
    for (int j = 0; j < rows * columns; j++) {
        shares[j / columns] += surface->means[j];
        shares[rows + j % columns] += surface->means[j];
    }
    for (int j = 0; j < rows * columns; j++) {
        margins[j / columns] += shares[rows + j % columns] * surface->values[j];
        margins[rows + j % columns] += shares[j / columns] * surface->values[j];
    }
    for (int a = 0; a < rows; a++) mean += shares[a] * margins[a];
    for (int a = 0; a < rows; a++) margins[a] -= mean;
}

/* The intercept takes the levels' mean, or what a reference level would get. A level that is held
 * at 0 can take no more, so `margin` becomes what was taken. */
static void give_to_levels(const Assembly *assembly, const Effect *effect, double *margin) {
    const Additive *additive = assembly->additive;
    const bool *held = additive->held + effect->first;
    double common =
        kernels()->dot(effect->width, additive->design->terms.mean + effect->first, margin);
    if (effect->reference != NONE && held[effect->reference]) common = margin[effect->reference];
    assembly->theta[0] += common;
    for (int32_t k = 0; k < effect->width; k++) {
        if (held[k]) margin[k] = common;
        else assembly->theta[effect->first + k] += margin[k] - common;
    }
}

static void purify(const Assembly *assembly, Sheet *surface) {
    double margins[2 * MOST_LEVELS_IN_PAIRS] = {0};
    int rows = surface->grid.outer->count, columns = surface->grid.inner->count;
    find_margins(assembly, surface, margins);
    for (int side = 0; side < 2; side++) {
        Axis *axis = side ? surface->grid.inner : surface->grid.outer;
        double *margin = side ? margins + rows : margins;
        if (axis->knots) add_curve(&assembly->sheets[axis->input], axis, margin);
        else give_to_levels(assembly, assembly->additive->features[axis->input].effect, margin);
    }
    for (int j = 0; j < rows * columns; j++)
        surface->values[j] -= margins[j / columns] + margins[rows + j % columns];
}

/* How far the surfaces can go against a column's direction between two of its knots. */
static double worst_fall(const Assembly *assembly, int32_t input, int direction,
                         const double *ends) {
    double fall = 0;
    for (const Sheet *surface = assembly->sheets + assembly->inputs;
         surface < assembly->sheets + assembly->count; surface++) {
        const Axis *axis = grid_axis(surface->grid, input);
        if (!axis) continue;
        int columns = surface->grid.inner->count, lines = grid_size(surface->grid) / axis->count;
        double worst = 0;
        for (int line = 0; line < lines; line++) {
            double at[2];
            for (int end = 0; end < 2; end++) {
                Between own = between_knots(axis->knots, axis->count, ends[end]), other = {line, 0};
                bool inner = axis == surface->grid.inner;
                at[end] =
                    interpolate(surface->values, columns, inner ? other : own, inner ? own : other);
            }
            worst = fmax(worst, direction * (at[0] - at[1]));
        }
        fall += worst + MONOTONE_MARGIN;
    }
    return fall;
}

/* The constraints hold to rounding, and after this they hold to the last bit. */
static void finish_curve(const Assembly *assembly, Sheet *curve) {
    const Axis *axis = curve->grid.inner;
    int direction = assembly->additive->features[axis->input].bending.direction;
    double mean = mean_of(curve), *values = curve->values;
    assembly->theta[0] += mean;
    for (int k = 0; k < axis->count; k++) values[k] -= mean;
    for (int k = 1; direction && k < axis->count; k++)
        values[k] =
            direction * fmax(direction * values[k],
                             direction * values[k - 1] +
                                 worst_fall(assembly, axis->input, direction, axis->knots + k - 1));
}

/* A number with two values stays a plain term. */
static void make_line(const Assembly *assembly, Sheet *curve) {
    const TermStatistics *terms = &assembly->additive->design->terms;
    const Axis *axis = curve->grid.inner;
    int32_t j = assembly->additive->features[axis->input].effect->first;
    double slope = (curve->values[1] - curve->values[0]) / (axis->knots[1] - axis->knots[0]);
    assembly->theta[j] = slope * terms->unit[j];
    assembly->theta[0] += curve->values[0] + slope * (terms->shift[j] - axis->knots[0]);
    curve->values = NULL;
}

/* A bin without rows follows its neighbour. */
static void finish_bins(const Assembly *assembly, const Effect *effect) {
    double *theta = assembly->theta + effect->first;
    const double *shares = assembly->additive->design->terms.mean + effect->first;
    int32_t last = 0;
    while (last + 1 < effect->width && !(shares[last] > 0)) last++;
    for (int32_t k = 0; k < effect->width; k++) {
        if (shares[k] > 0) last = k;
        else theta[k] = theta[last];
    }
}

static Effect effect_of_axis(Arena *arena, const Axis *axis) {
    if (!axis->knots) return (Effect){EFFECT_LEVELS, axis->input, .reference = NONE};
    return (Effect){EFFECT_SHAPE, axis->input,
                    .points = COPY(arena, double, axis->knots, axis->count),
                    .point_count = axis->count, .reference = NONE};
}

/* The sheet that an effect of the fit's encoding comes from, or NULL. */
static const Sheet *sheet_of(const Assembly *assembly, int32_t effect) {
    const Encoding *plain = assembly->additive->problem->encoding;
    if (effect >= plain->effect_count)
        return &assembly->sheets[assembly->inputs + effect - plain->effect_count];
    const Sheet *curve = &assembly->sheets[plain->effects[effect].input];
    return curve->values && effect_type(&plain->effects[effect])->identity ? curve : NULL;
}

static odds_status make_encoding(const Assembly *assembly, Encoding *encoding) {
    Job *job = assembly->additive->job;
    Arena *arena = &job->scratch;
    const Encoding *plain = assembly->additive->problem->encoding;
    *encoding = *plain;
    encoding->effect_count += assembly->count - assembly->inputs;
    encoding->effects = NEW(arena, Effect, encoding->effect_count);
    CHECK_MEMORY(job, arena);
    for (int32_t e = 0; e < encoding->effect_count; e++) {
        const Sheet *sheet = sheet_of(assembly, e);
        Effect *effect = &encoding->effects[e];
        *effect = sheet ? effect_of_axis(arena, sheet->grid.inner) : plain->effects[e];
        if (!sheet || !sheet->grid.outer) continue;
        Effect axes[] = {effect_of_axis(arena, sheet->grid.outer), *effect};
        *effect = (Effect){EFFECT_SURFACE, axes[0].input, .reference = NONE,
                           .axes = COPY(arena, Effect, axes, 2)};
    }
    CHECK_MEMORY(job, arena);
    return encoding_lay_out(encoding) ? ODDS_OK : OUT_OF_MEMORY(job);
}

static void copy_term(const TermStatistics *from, int32_t j, TermStatistics *to, int32_t term) {
    const double *sources[] = {from->unit,         from->shift, from->mean, from->deviation,
                               from->outcome_sums, from->low,   from->high};
    double *targets[] = {to->unit,         to->shift, to->mean, to->deviation,
                         to->outcome_sums, to->low,   to->high};
    for (size_t k = 0; k < sizeof sources / sizeof *sources; k++) targets[k][term] = sources[k][j];
    to->indicator[term] = from->indicator[j];
}

static void describe_effect(const Assembly *assembly, int32_t e, double *theta, AdditiveFit *fit) {
    const Additive *additive = assembly->additive;
    const Effect *effect = &fit->encoding.effects[e];
    const Sheet *sheet = sheet_of(assembly, e);
    fit->strengths[e] =
        sheet ? sqrt(fmax(band_square(sheet->squares, sheet->values) - pow(mean_of(sheet), 2), 0))
              : (double)NAN;
    for (int32_t k = 0, term = effect->first; k < effect->width; k++, term++) {
        int32_t j = fit->plain_terms[term] =
            sheet ? NONE : additive->problem->encoding->effects[e].first + k;
        theta[term] = sheet ? sheet->values[k] : assembly->theta[j];
        if (!sheet) {
            copy_term(&additive->design->terms, j, &fit->terms, term);
            continue;
        }
        double mean = fit->terms.mean[term] = sheet->means[k];
        fit->terms.deviation[term] = sqrt(fmax(band_column(sheet->squares, k)[0] - mean * mean, 0));
    }
}

static odds_status describe(const Assembly *assembly, AdditiveFit *fit) {
    Additive *additive = assembly->additive;
    const TermStatistics *plain = &additive->design->terms;
    Arena *arena = &additive->job->scratch;
    TRY(make_encoding(assembly, &fit->encoding));
    int32_t terms = fit->encoding.terms;
    double *theta = NEW(arena, double, terms), *pushed = additive->work[0];
    fit->terms = statistics_new(arena, terms, plain->has_intercept);
    fit->terms.rows = plain->rows;
    fit->terms.weight = plain->weight;
    fit->terms.outcome_sum = plain->outcome_sum;
    fit->coefficients = NEW(arena, double, terms);
    fit->plain_terms = NEW(arena, int32_t, terms);
    fit->strengths = NEW(arena, double, fit->encoding.effect_count);
    CHECK_MEMORY(additive->job, arena);
    theta[0] = assembly->theta[0];
    for (int32_t e = 0; e < fit->encoding.effect_count; e++)
        describe_effect(assembly, e, theta, fit);
    statistics_to_user(&fit->terms, theta, fit->coefficients);

    memset(pushed, 0, (size_t)additive->size * sizeof *pushed);
    penalty_multiply(additive, additive->beta, pushed);
    fit->solution =
        (Solution){fit->solution.ending,
                   "newton",
                   theta,
                   additive->loss + kernels()->dot(additive->size, pushed, additive->beta) / 2,
                   additive->loss,
                   .iterations = additive->iterations};
    for (int32_t j = 0; j < additive->plain; j++) fit->freedom += !additive->held[j];
    FOR_GRIDS (component, additive) fit->freedom += component->freedom;
    return ODDS_OK;
}

odds_status assemble_fit(Additive *additive, AdditiveFit *fit) {
    const Design *design = additive->design;
    int32_t inputs = additive->problem->encoding->input_count;
    Assembly assembly = {additive, COPY(&additive->arena, double, additive->beta, additive->plain),
                         NEW(&additive->arena, Sheet, inputs + MOST_SURFACES), inputs, inputs};
    CHECK_MEMORY(additive->job, &additive->arena);
    TRY(open_sheets(&assembly));
    for (int64_t row = 0; row < design->length; row++)
        additive->change[row] = weight_at(design->observations.weights, row) / design->terms.weight;
    TRY(parallel_for(additive->job, assembly.count, take_moments, &assembly));
    for (int32_t k = inputs; k < assembly.count; k++) purify(&assembly, &assembly.sheets[k]);
    for (int32_t i = 0; i < inputs; i++) {
        const Feature *feature = &additive->features[i];
        Sheet *curve = &assembly.sheets[i];
        if (curve->values) finish_curve(&assembly, curve);
        if (curve->values && feature->axes[FINEST_AXIS]->count == 2) make_line(&assembly, curve);
        if (feature->bending.direction && effect_has_levels(feature->effect))
            finish_bins(&assembly, feature->effect);
        fit->constrained |= fit->bound[i];
    }
    return describe(&assembly, fit);
}
