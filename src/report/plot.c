#include "report/plot.h"

#include <math.h>

/* Paths are written in whole parts of this, which is the viewBox of plot.html. */
static const double GRID = 10000;

/* How far a path may stray from a point that is left out, as a share of the frame. */
static const double TOLERANCE = 0.0004;

Plot plot_new(View *parent, const char *name, Axis x, Axis y) {
    Plot plot = {view_group(parent, name), x, y};
    plot.y.low = y.high;
    plot.y.high = y.low;
    axis_show(plot.view, "across", &plot.x);
    axis_show(plot.view, "up", &plot.y);
    return plot;
}

View *plot_spot(const Plot *plot, const char *name, const char *style, double x, double y) {
    View *spot = view_group(plot->view, name);
    view_text(spot, "style", style);
    view_figure(spot, "x", axis_place(&plot->x, x));
    view_figure(spot, "y", axis_place(&plot->y, y));
    return spot;
}

Line line_new(const Plot *plot, const char *style) {
    View *view = view_group(plot->view, "line");
    view_text(view, "style", style);
    return (Line){.plot = plot, .view = view, .path = view_series(view, "path")};
}

static void write_corner(Line *line, const char *command, const double *point) {
    for (int k = 0; k < 2; k++) {
        series_append(&line->path, k ? " " : command);
        series_append(&line->path, number_exact(rint(GRID * point[k])).text);
        line->corner[k] = point[k];
    }
    line->pending = false;
}

/* One straight piece can stand for several while its direction stays within the cone that passes
 * near each of their points, and it does not turn back. */
static bool extends_piece(Line *line, double x, double y) {
    double dx = x - line->corner[0], dy = y - line->corner[1], length = sqrt(dx * dx + dy * dy);
    if (!line->pending) {
        line->heading[0] = dx / length, line->heading[1] = dy / length;
        line->least_turn = -INFINITY, line->most_turn = INFINITY, line->length = 0;
    }
    double along = dx * line->heading[0] + dy * line->heading[1];
    double turn = (dy * line->heading[0] - dx * line->heading[1]) / along;
    if (along < line->length || turn < line->least_turn || turn > line->most_turn) return false;
    line->length = along;
    line->least_turn = fmax(line->least_turn, turn - TOLERANCE / along);
    line->most_turn = fmin(line->most_turn, turn + TOLERANCE / along);
    return true;
}

static void draw_to(Line *line, double x, double y) {
    x = fmin(fmax(x, 0), 1), y = fmin(fmax(y, 0), 1);
    if (!line->down) {
        write_corner(line, "M", (const double[]){x, y});
        line->down = true;
    } else if (fabs(x - line->reach[0]) + fabs(y - line->reach[1]) < 0.5 / GRID) {
        return;
    } else {
        if (!extends_piece(line, x, y)) {
            write_corner(line, "L", line->reach);
            extends_piece(line, x, y);
        }
        line->pending = true;
    }
    line->reach[0] = x, line->reach[1] = y;
}

void line_lift(Line *line) {
    if (line->pending) write_corner(line, "L", line->reach);
    line->begun = line->down = false;
}

void line_to(Line *line, double x, double y) {
    const double floor = 1 + 1e-9;
    x = axis_share(&line->plot->x, x), y = axis_share(&line->plot->y, y);
    if (!isfinite(x) || !isfinite(y)) {
        line_lift(line);
        return;
    }
    if (line->begun && (y > floor) != (line->y > floor))
        draw_to(line, line->x + (x - line->x) * (1 - line->y) / (y - line->y), 1);
    if (y > floor) line_lift(line);
    else draw_to(line, x, y);
    line->begun = true, line->x = x, line->y = y;
}

void line_segment(Line *line, double x0, double y0, double x1, double y1) {
    line_to(line, x0, y0);
    line_to(line, x1, y1);
    line_lift(line);
}

void line_box(Line *line, double x0, double y0, double x1, double y1) {
    line_to(line, x0, y0);
    line_to(line, x1, y0);
    line_segment(line, x1, y1, x0, y1);
}

void plot_rule(const Plot *plot, const char *style, double x0, double y0, double x1, double y1) {
    Line line = line_new(plot, style);
    line_segment(&line, x0, y0, x1, y1);
}
