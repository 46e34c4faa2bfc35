/* Learns each component's variance, the inverse of its penalty, by the update of MacKay (1992), and
 * of Wood and Fasiolo (2017): its square over its degrees of freedom. */
#include <string.h>

#include "additive/state.h"
#include "base/parallel.h"

static const double LEAST_VARIANCE = 1e-12, MOST_VARIANCE = 400;
static const double LEAST_SUPPORT = 1, LEAST_FREEDOM = 0.1;

/* The degrees of freedom by which a variance is drawn toward the pooled one of its kind. */
static const double PULLS[KINDS] = {
    [LINE] = 4, [INDICATORS] = 4, [BEND] = 4, [DETAIL] = 0.01, [SURFACE] = 1};
static const double NUDGE = 0.05; /* in the log of a variance, for a derivative */

static double dispersion_of(const Additive *additive, const Component *component) {
    return component->input == NONE ? dispersion_of_grid(additive, component->grid)
                                    : dispersion_of_input(additive, component->input);
}

static void weigh_plain(const Additive *additive, Component *component) {
    const Core *core = &additive->core;
    component->freedom = component->square = component->support = 0;
    for (int32_t j = component->first; j < component->first + component->size; j++) {
        if (additive->held[j]) continue;
        int position = core->positions[j];
        double ridge = additive->ridge[j], square = additive->beta[j] * additive->beta[j];
        double variance = position == NONE ? 1 / (additive->diagonal[j] + ridge)
                                           : matrix_row(&core->inverse, position)[position];
        component->freedom += fmax(1 - ridge * variance, 0);
        component->square += additive->unit_ridge[j] * square / dispersion_of(additive, component);
        component->support +=
            (square / dispersion_of(additive, component) / variance + log(ridge * variance)) / 2;
    }
}

/* Savage and Dickey's ratio of the prior's density at 0 to the posterior's, but for the prior's
 * determinant. The component's free parameters are neighbours in the core. */
static double support_in_core(const Additive *additive, const Component *component, Band room) {
    const Core *core = &additive->core;
    double values[MOST_LEVELS_IN_PAIRS], square = 0;
    int positions[MOST_LEVELS_IN_PAIRS], count = 0;
    for (int32_t j = component->first; j < component->first + component->size; j++) {
        if (j < additive->plain && additive->held[j]) continue;
        if (core->positions[j] == NONE) return NAN;
        values[count] = additive->beta[j];
        positions[count++] = core->positions[j];
    }
    Band covariance = {count, count - 1, room.cells};
    for (int j = 0; j < count; j++)
        for (int k = j; k < count; k++)
            band_column(covariance, j)[k - j] =
                matrix_at(&core->inverse, positions[k], positions[j]);
    double log_determinant = band_factor(covariance);
    band_forward(covariance, values);
    for (int j = 0; j < count; j++) square += values[j] * values[j];
    return (square / dispersion_of(additive, component) + log_determinant) / 2;
}

static void weigh_levels(const Additive *additive, Component *component, Band room) {
    if (component->size == 1 || component->size > MOST_LEVELS_IN_PAIRS) return;
    double support = support_in_core(additive, component, room);
    for (int32_t j = component->first; j < component->first + component->size; j++)
        if (!additive->held[j]) support += log(additive->ridge[j]) / 2;
    if (!isnan(support)) component->support = support;
}

static void weigh_bend(const Additive *additive, Component *component, Band room) {
    const Core *core = &additive->core;
    int first = core->positions[component->first];
    double trace = 0;
    for (int j = 0; j < component->size; j++)
        for (int d = 0; d <= band_depth(component->prior, j); d++)
            trace += (d ? 2 : 1) * band_column(component->prior, j)[d] *
                     matrix_row(&core->inverse, first + j + d)[first + j];
    component->freedom = fmax(component->size - trace / component->variance, 0);
    component->square = band_square(component->prior, additive->beta + component->first) /
                        dispersion_of(additive, component);
    component->support =
        support_in_core(additive, component, room) +
        (component->prior_log_determinant - component->size * log(component->variance)) / 2;
}

/* The slopes of the evidence's two parts in log variance are square / variance and the freedom. At
 * the mode, the loss's gradient is the penalty's, negated. */
static void weigh_outside(const Additive *additive, Component *component, Evidence *evidence) {
    const double *values = additive->beta + component->first;
    double variance = component->variance;
    evidence->dispersion = dispersion_of_grid(additive, component->grid);
    evidence_open(evidence, component->grid, prior_range(component->kind));
    band_multiply(component->prior, -1 / variance, values, evidence->pull);
    memcpy(evidence->hessian.cells, component->hessian.cells,
           (size_t)band_cells(component->hessian) * sizeof(double));
    evidence_close(evidence, values);
    Verdict below = evidence_at(evidence, variance * exp(-NUDGE));
    Verdict above = evidence_at(evidence, variance * exp(NUDGE));
    component->freedom = fmax(above.complexity - below.complexity, 0) / (2 * NUDGE);
    component->square = fmax(above.fit - below.fit, 0) / (2 * NUDGE) * variance;
    component->support = (log_bayes_factor(below) + log_bayes_factor(above)) / 2;
}

static void weigh(void *context, int64_t index, int worker) {
    const Additive *additive = context;
    Component *component = &additive->components[index];
    Evidence *evidence = &additive->evidence[worker];
    if (index < additive->plain_components) {
        weigh_plain(additive, component);
        weigh_levels(additive, component, evidence->corner);
    } else if (component->in_core) {
        weigh_bend(additive, component, evidence->corner);
    } else {
        weigh_outside(additive, component, evidence);
    }
}

static double bounded(double variance) {
    return fmin(fmax(variance, LEAST_VARIANCE), MOST_VARIANCE);
}

/* A variance is that of the values over their dispersion, which groups make unlike. */
static double design_effect(const Additive *additive, const Component *component) {
    return dispersion_of(additive, component) / additive->dispersion;
}

static void pool(Additive *additive) {
    double squares[KINDS] = {0}, freedom[KINDS] = {0};
    for (int32_t c = 0; c < additive->component_count; c++) {
        const Component *component = &additive->components[c];
        squares[component->kind] += component->square * design_effect(additive, component);
        freedom[component->kind] += component->freedom;
    }
    for (int kind = 0; kind < KINDS; kind++)
        additive->pooled[kind] = bounded(squares[kind] / (freedom[kind] + 1e-300));
}

odds_status variances_update(Additive *additive, double *moved) {
    *moved = 0;
    if (!additive->component_count) return ODDS_OK;
    TRY(core_invert(additive));
    TRY(parallel_for(additive->job, additive->component_count, weigh, additive));
    pool(additive);
    for (int32_t c = 0; c < additive->component_count; c++) {
        Component *component = &additive->components[c];
        double pull = PULLS[component->kind];
        double variance = bounded((component->square + pull * additive->pooled[component->kind] /
                                                           design_effect(additive, component)) /
                                  (component->freedom + pull));
        *moved += component->freedom * pow(log(variance / component->variance), 2);
        component->variance = variance;
        for (int32_t j = component->first;
             j < component->first + component->size && j < additive->plain; j++)
            additive->ridge[j] = additive->unit_ridge[j] / variance;
    }
    return ODDS_OK;
}

static bool has_grid(const Additive *additive, int32_t input) {
    FOR_GRIDS (component, additive)
        if (grid_axis(component->grid, input)) return true;
    return false;
}

static bool is_idle(const Component *component) {
    return component->support < AGAINST || component->freedom < LEAST_FREEDOM;
}

/* A column in a pair keeps its bend, and any column with a grid its line. */
void variances_prune(Additive *additive, bool plain) {
    for (int32_t c = additive->component_count - 1; c >= additive->plain_components; c--) {
        Component *component = &additive->components[c];
        int32_t input = component->grid.inner->input;
        bool needed =
            component_of(additive, SURFACE, input) || component_of(additive, DETAIL, input);
        if (component->kind == BEND ? is_idle(component) && !needed
                                    : component->support < LEAST_SUPPORT)
            component_remove(additive, component);
    }
    for (int32_t c = 0; plain && c < additive->plain_components; c++) {
        const Component *component = &additive->components[c];
        bool under_grid = component->first == additive->features[component->input].effect->first &&
                          has_grid(additive, component->input);
        if (!is_idle(component) || under_grid) continue;
        for (int32_t j = component->first; j < component->first + component->size; j++) {
            additive->beta[0] += additive->beta[j] * additive->design->terms.scaled.mean[j];
            additive->beta[j] = 0;
            additive->held[j] = true;
        }
    }
}
