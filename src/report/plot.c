#include "report/plot.h"

#include <string.h>

/* Paths are written in whole parts of this, which is the viewBox of plot.html. */
static const double GRID = 10000;

/* How far a path may stray from a point that is left out, as a share of the frame. */
static const double TOLERANCE = 0.0004;

Plot plot_new(Tree *node, Axis x, Axis y) {
    y.range = (Range){y.range.high, y.range.low};
    axis_draw(tree_object(node, "across"), &x);
    axis_draw(tree_object(node, "up"), &y);
    return (Plot){node, x.range, y.range};
}

Tree *plot_spot(const Plot *plot, const char *name, const char *style, double x, double y) {
    Tree *spot = tree_entry(plot->node, name);
    tree_text(spot, "style", style);
    tree_number(spot, "x", range_share(plot->x, x));
    tree_number(spot, "y", range_share(plot->y, y));
    return spot;
}

Line line_new(const Plot *plot, const char *style) {
    Tree *node = tree_entry(plot->node, "line");
    tree_text(node, "style", style);
    return (Line){.plot = plot, .node = node, .path = tree_text(node, "d", "")};
}

static void write_corner(Line *line, char command, const double *point) {
    line->corner[0] = point[0], line->corner[1] = point[1];
    line->pending = false;
    if (line->length + sizeof "M10000 10000" > line->capacity) {
        line->capacity = 4 * line->capacity + 100;
        line->text = NEW(line->node->arena, char, (int64_t)line->capacity);
        if (line->node->arena->failed) line->text = NULL;
        else line->path->text = memcpy(line->text, line->path->text, line->length);
    }
    if (!line->text) return;
    char *end = line->text + line->length;
    for (int k = 0; k < 2; k++) {
        *end++ = (char)(k ? ' ' : command);
        NumberText number = number_exact(rint(GRID * point[k]));
        size_t length = strlen(number.text);
        memcpy(end, number.text, length + 1);
        end += length;
    }
    line->length = (size_t)(end - line->text);
}

/* One straight piece can stand for several while its direction stays within the cone that passes
 * near each of their points, and it does not turn back. */
static bool extends_piece(Line *line, double x, double y) {
    double dx = x - line->corner[0], dy = y - line->corner[1], length = sqrt(dx * dx + dy * dy);
    if (!line->pending) {
        line->heading[0] = dx / length, line->heading[1] = dy / length;
        line->least_turn = -INFINITY, line->most_turn = INFINITY, line->distance = 0;
    }
    double along = dx * line->heading[0] + dy * line->heading[1];
    double turn = (dy * line->heading[0] - dx * line->heading[1]) / along;
    if (along < line->distance || turn < line->least_turn || turn > line->most_turn) return false;
    line->distance = along;
    line->least_turn = fmax(line->least_turn, turn - TOLERANCE / along);
    line->most_turn = fmin(line->most_turn, turn + TOLERANCE / along);
    return true;
}

static void draw_to(Line *line, double x, double y) {
    x = fmin(fmax(x, 0), 1), y = fmin(fmax(y, 0), 1);
    if (!line->down) {
        write_corner(line, 'M', (const double[]){x, y});
        line->down = true;
    } else if (fabs(x - line->tip[0]) + fabs(y - line->tip[1]) < 0.5 / GRID) {
        return;
    } else {
        if (!extends_piece(line, x, y)) {
            write_corner(line, 'L', line->tip);
            extends_piece(line, x, y);
        }
        line->pending = true;
    }
    line->tip[0] = x, line->tip[1] = y;
}

void line_lift(Line *line) {
    if (line->pending) write_corner(line, 'L', line->tip);
    line->begun = line->down = false;
}

void line_to(Line *line, double x, double y) {
    const double floor = 1 + 1e-9;
    x = range_share(line->plot->x, x), y = range_share(line->plot->y, y);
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
