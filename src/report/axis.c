/* Axes and their ticks. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/distribution.h"
#include "report/plot.h"

enum { STEPS = 6, MOST_TICKS = 16, LONGEST_LEVEL = 18, SHORT_LABEL = 6, LETTERS_ACROSS = 44 };

/* The width of a digit, as a share of a frame on a phone. */
static const double PHONE_DIGIT = 0.029;

typedef struct {
    Tree *node;
    const Axis *axis;
    double low, high;                                 /* in rising order */
    double taken[MOST_TICKS], half_width[MOST_TICKS]; /* of each label, in shares */
    int count;
    size_t longest; /* of the labels */
} Ticks;

static Tree *add_tick(Ticks *ticks, double value, const char *label) {
    char shown[LONGEST_LEVEL];
    text_printable(label, strlen(label), shown, sizeof shown);
    Tree *tick = tree_entry(ticks->node, "tick");
    tree_number(tick, "at", range_share(ticks->axis->range, value));
    tree_text(tick, "text", ticks->axis->kind == AXIS_LEVELS ? shown : label);
    if (strlen(label) > ticks->longest) ticks->longest = strlen(label);
    ticks->count++;
    return tick;
}

/* Whether the next label would lie on an earlier one on a phone. It then takes no room there. */
static bool is_tight(Ticks *ticks, double share, const char *label) {
    double half_width = PHONE_DIGIT * (double)strlen(label) / 2;
    for (int k = 0; k < ticks->count; k++)
        if (ticks->half_width[k] > 0 &&
            fabs(share - ticks->taken[k]) < half_width + ticks->half_width[k])
            return true;
    ticks->half_width[ticks->count] = half_width;
    return false;
}

/* Adds a tick, if it is on the axis and at least the share `room` from each earlier one. */
static void offer(Ticks *ticks, double value, double room, NumberText label) {
    double share = range_share(ticks->axis->range, value);
    if (!(share > -1e-9 && share < 1 + 1e-9) || ticks->count == MOST_TICKS) return;
    for (int k = 0; k < ticks->count; k++)
        if (fabs(share - ticks->taken[k]) < room) return;
    ticks->taken[ticks->count] = share;
    bool tight = ticks->axis->kind == AXIS_LOGIT && is_tight(ticks, share, label.text);
    tree_flag(add_tick(ticks, value, label.text), "tight", tight);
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
            if (abs(power) > 3)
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
        if (tree_child(ticks->axis->levels, level).text)
            add_tick(ticks, level + 0.5, tree_child(ticks->axis->levels, level).text);
}

void axis_draw(Tree *node, const Axis *axis) {
    Range range = axis->range;
    Ticks ticks = {node, axis, fmin(range.low, range.high), .high = fmax(range.low, range.high)};
    tree_text(node, "label", axis->label);
    switch (axis->kind) {
    case AXIS_LOG: log_ticks(&ticks); break;
    case AXIS_LOGIT: logit_ticks(&ticks); break;
    case AXIS_ARCSINE: arcsine_ticks(&ticks); break;
    case AXIS_LEVELS: level_ticks(&ticks); break;
    default: even_ticks(&ticks, ticks.low, ticks.high);
    }
    tree_flag(node, "long", ticks.longest > SHORT_LABEL);
    tree_flag(node, "crowded",
              axis->kind != AXIS_LOGIT &&
                  (ticks.longest + 1) * (size_t)ticks.count > LETTERS_ACROSS);
}
