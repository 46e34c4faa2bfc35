/* Charts, as values for plot.html. Places are shares of the frame, so a chart takes any width while
 * its text and strokes keep their size. A `style` is a class of page.css. */
#ifndef ODDS_REPORT_PLOT_H
#define ODDS_REPORT_PLOT_H

#include "base/figures.h"
#include "base/range.h"
#include "base/tree.h"

/* Every axis is linear in its values; the kind says how its ticks are chosen and written. */
typedef enum {
    AXIS_NUMBER,
    AXIS_PERCENT,
    AXIS_MIRRORED, /* shares on both sides of 0 */
    AXIS_ARCSINE,  /* values are arcsine(share), and ticks show the shares */
    AXIS_LOG,      /* values are logs, and ticks show the numbers */
    AXIS_LOGIT,    /* values are log odds, and ticks show probabilities */
    AXIS_LEVELS    /* level k spans k to k + 1 */
} AxisKind;

typedef struct {
    const char *label;
    AxisKind kind;
    Range range;
    Tree levels; /* their names */
} Axis;

/* Spreads out the shares near 0 and near 1, and keeps both ends in sight. */
static inline double arcsine(double share) {
    return asin(sqrt(share));
}

static inline Range range_in(Tree node) {
    return (Range){number_in(node, "low"), number_in(node, "high")};
}

/* Gives an object the axis's label and its ticks. */
void axis_draw(Tree *node, const Axis *axis);

typedef struct {
    Tree *node;
    Range x, y; /* y runs downwards, as SVG's does: its `low` is the top */
} Plot;

/* Draws in an empty object. Here `y` rises from `low` to `high`. */
Plot plot_new(Tree *node, Axis x, Axis y);

/* Adds an entry with the place `x`, `y` to the plot's list `name`, and returns it. */
Tree *plot_spot(const Plot *plot, const char *name, const char *style, double x, double y);

/* A path of straight pieces. What falls under the frame is cut off, and a point that would make no
 * visible corner is left out. */
typedef struct {
    const Plot *plot;
    Tree *node, *path;
    char *text; /* the path's */
    size_t length, capacity;
    bool begun, down, pending;
    double x, y;              /* the last point given, as shares of the frame */
    double corner[2], tip[2]; /* the last point written, and the last one drawn to */

    /* Of the piece between those two: its first direction, how far it has gone that way, and the
     * slopes off that direction that pass near all its points. */
    double heading[2], distance, least_turn, most_turn;
} Line;

Line line_new(const Plot *plot, const char *style);
void line_to(Line *line, double x, double y);

/* Writes what is waiting; the next point starts a new piece. It must follow the last point. */
void line_lift(Line *line);

void line_segment(Line *line, double x0, double y0, double x1, double y1);
void line_box(Line *line, double x0, double y0, double x1, double y1);

/* One straight line. */
void plot_rule(const Plot *plot, const char *style, double x0, double y0, double x1, double y1);

#endif
