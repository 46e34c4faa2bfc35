/* Axes and their ticks. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure/threshold_curve.h"
#include "report/plot.h"

enum { STEPS = 6, MOST_TICKS = 16, LONGEST_LEVEL = 18, SHORT_LABEL = 6, LETTERS_ACROSS = 44 };

/* The width of a digit, as a share of a frame on a phone. */
static const double PHONE_DIGIT = 0.029;

void axis_include(Axis *axis, double value) {
    if (!isfinite(value)) return;
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

void axis_pad(Axis *axis, double share) {
    if (isnan(axis->low)) axis->low = axis->high = 0;
    double margin = axis->high * share - axis->low * share;
    if (axis->high == axis->low) margin = fmax(fabs(axis->low) / 10, 0.5);
    axis->low = fmax(axis->low - margin, -DBL_MAX);
    axis->high = fmin(axis->high + margin, DBL_MAX);
}

/* In halves, so that no range overflows. */
double axis_share(const Axis *axis, double value) {
    return (value / 2 - axis->low / 2) / (axis->high / 2 - axis->low / 2);
}

double axis_value(const Axis *axis, double share) {
    return axis->low * (1 - share) + axis->high * share;
}

NumberText axis_place(const Axis *axis, double value) {
    if (isnan(value)) return (NumberText){"none"};
    return in_percent(figure_fixed(100 * fmin(fmax(axis_share(axis, value), 0), 1), 2));
}

typedef struct {
    View *view;
    const Axis *axis;
    double low, high;                            /* in rising order */
    double taken[MOST_TICKS], reach[MOST_TICKS]; /* each label's middle and half width, in shares */
    int count;
    size_t longest; /* of the labels */
} Ticks;

static View *add_tick(Ticks *ticks, double value, const char *label) {
    View *tick = view_group(ticks->view, "tick");
    view_figure(tick, "at", axis_place(ticks->axis, value));
    view_quote(tick, "text", label, ticks->axis->levels ? LONGEST_LEVEL : LONGEST_NAME);
    if (strlen(label) > ticks->longest) ticks->longest = strlen(label);
    ticks->count++;
    return tick;
}

/* Whether the next label would lie on an earlier one on a phone. It then takes no room there. */
static bool is_tight(Ticks *ticks, double share, const char *label) {
    double reach = PHONE_DIGIT * (double)strlen(label) / 2;
    for (int k = 0; k < ticks->count; k++)
        if (ticks->reach[k] > 0 && fabs(share - ticks->taken[k]) < reach + ticks->reach[k])
            return true;
    ticks->reach[ticks->count] = reach;
    return false;
}

/* Adds a tick, if it is on the axis and at least the share `room` from each earlier one. */
static void offer(Ticks *ticks, double value, double room, NumberText label) {
    double share = axis_share(ticks->axis, value);
    if (!(share > -1e-9 && share < 1 + 1e-9) || ticks->count == MOST_TICKS) return;
    for (int k = 0; k < ticks->count; k++)
        if (fabs(share - ticks->taken[k]) < room) return;
    ticks->taken[ticks->count] = share;
    bool tight = ticks->axis->kind == AXIS_LOGIT && is_tight(ticks, share, label.text);
    view_flag(add_tick(ticks, value, label.text), "tight", tight);
}

static NumberText tick_label(AxisKind kind, double value) {
    if (kind != AXIS_PERCENT && kind != AXIS_MIRRORED) return figure(value, 10);
    return in_percent(figure(100 * fabs(value), 10));
}

/* Long labels get longer steps. On a log axis, `low` and `high` are the numbers themselves. */
static void even_ticks(Ticks *ticks, double low, double high) {
    AxisKind kind = ticks->axis->kind;
    double step = round_step(high / STEPS - low / STEPS);
    if (strlen(tick_label(kind, round_multiple(floor(high / step), step)).text) > SHORT_LABEL)
        step = round_step(high / 4 - low / 4);
    for (int k = 0; k <= STEPS + 1; k++) {
        double value = round_multiple(floor(low / step) + k, step);
        offer(ticks, kind == AXIS_LOG ? log(value) : value, 0.05, tick_label(kind, value));
    }
}

static void log_ticks(Ticks *ticks) {
    double decade = log(10), decades = (ticks->high - ticks->low) / decade;
    if (decades > 1e6) return;
    if (decades < 0.7) {
        even_ticks(ticks, exp(ticks->low), exp(ticks->high));
        return;
    }
    static const double LEADS[3][3] = {{1}, {1, 3}, {1, 2, 5}};
    int per_decade = decades < 1.8 ? 3 : decades < 3 ? 2 : 1;
    double stride = ceil(decades / 5), first = floor(ticks->low / decade / stride);
    for (int k = 0; k <= STEPS; k++) {
        for (int j = 0; j < per_decade; j++) {
            double lead = LEADS[per_decade - 1][j];
            int power = (int)((first + k) * stride);
            NumberText label = figure(lead * pow(10, power), 1);
            if (abs(power) > 4)
                (void)snprintf(label.text, sizeof label.text, "%de%d", (int)lead, power);
            offer(ticks, log(lead) + power * decade, 0.05, label);
        }
    }
}

/* The roundest probabilities get the first pick of the room. */
static void logit_ticks(Ticks *ticks) {
    const double room = 0.115;
    offer(ticks, 0, room, figure(0.5, 1));
    for (int lead = 1; lead <= 3; lead += 2) {
        for (int power = 1; power <= 12; power++) {
            double tail = round_multiple(lead, pow(10, -power));
            offer(ticks, logit(tail), room, figure(tail, 1));
            offer(ticks, -logit(tail), room, figure(1 - tail, power));
        }
    }
}

static void arcsine_ticks(Ticks *ticks) {
    offer(ticks, 0, 0, tick_label(AXIS_PERCENT, 0));
    offer(ticks, ticks->high, 0,
          tick_label(AXIS_PERCENT, round_multiple(sin(ticks->high), sin(ticks->high))));
    static const double LEADS[] = {1, 5, 2};
    for (int lead = 0; lead < 3; lead++) {
        for (int power = 1; power <= 12; power++) {
            double tail = round_multiple(LEADS[lead], pow(10, -power));
            offer(ticks, arcsine(tail), 0.125, tick_label(AXIS_PERCENT, tail));
            offer(ticks, arcsine(1 - tail), 0.125, tick_label(AXIS_PERCENT, 1 - tail));
        }
    }
}

static void level_ticks(Ticks *ticks) {
    for (int level = 0; level < (int)ticks->high; level++)
        add_tick(ticks, level + 0.5, ticks->axis->levels[level]);
}

void axis_show(View *parent, const char *name, const Axis *axis) {
    Ticks ticks = {view_group(parent, name), axis, fmin(axis->low, axis->high),
                   .high = fmax(axis->low, axis->high)};
    view_name(ticks.view, "label", axis->label);
    switch (axis->kind) {
    case AXIS_LOG: log_ticks(&ticks); break;
    case AXIS_LOGIT: logit_ticks(&ticks); break;
    case AXIS_ARCSINE: arcsine_ticks(&ticks); break;
    case AXIS_LEVELS: level_ticks(&ticks); break;
    default: even_ticks(&ticks, ticks.low, ticks.high);
    }
    view_flag(ticks.view, "long", ticks.longest > SHORT_LABEL);
    view_flag(ticks.view, "crowded",
              axis->kind != AXIS_LOGIT &&
                  (ticks.longest + 1) * (size_t)ticks.count > LETTERS_ACROSS);
}
