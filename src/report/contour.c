#include "report/contour.h"

typedef struct {
    int64_t columns, rows;
    const double *x, *y, **logits; /* by x, then y; NaN is off the map */
    double centre, sign, level;
} Region;

/* An edge of the grid: from a node in the region, one step to a node that is not. */
typedef struct {
    int i, j, di, dj;
} GridEdge;

static double excess(const Region *region, int i, int j) {
    if (i < 0 || j < 0 || i >= region->columns || j >= region->rows) return NAN;
    return region->sign * (region->logits[i][j] - region->centre) - region->level;
}

/* The next one round the region, across the cell to the left of this one. */
static GridEdge next_edge(const Region *region, GridEdge now) {
    int left_i = -now.dj, left_j = now.di, i = now.i + left_i, j = now.j + left_j;
    if (!(excess(region, i, j) >= 0)) return (GridEdge){now.i, now.j, left_i, left_j};
    if (!(excess(region, i + now.di, j + now.dj) >= 0)) return (GridEdge){i, j, now.di, now.dj};
    return (GridEdge){i + now.di, j + now.dj, -left_i, -left_j};
}

static void draw_edge(Line *line, const Region *region, GridEdge edge, bool closed) {
    const double *x = &region->x[edge.i], *y = &region->y[edge.j];
    double inside = excess(region, edge.i, edge.j);
    double part = inside / (inside - excess(region, edge.i + edge.di, edge.j + edge.dj));
    if (!isnan(part))
        line_to(line, *x * (1 - part) + x[edge.di] * part, *y * (1 - part) + y[edge.dj] * part);
    else if (closed) line_to(line, *x, *y);
    else line_lift(line);
}

/* Every loop crosses some edge that points down the y axis, so those are where loops are sought. */
void contour_draw(Line *line, Tree map, double sign, double level, bool closed) {
    Tree x = tree_in(map, "x"), y = tree_in(map, "y"), logits = tree_in(map, "logit");
    Arena *arena = line->node->arena;
    Region region = {x.count,
                     y.count,
                     numbers_in(x, ""),
                     numbers_in(y, ""),
                     NEW(arena, const double *, x.count),
                     number_in(map, "centre"),
                     sign,
                     level};
    bool *drawn = NEW(arena, bool, x.count *y.count);
    if (arena->failed) return;
    for (int i = 0; i < x.count; i++) region.logits[i] = numbers_in(tree_child(logits, i), "");
    for (int i = 0; i < x.count; i++) {
        for (int j = 0; j < y.count; j++) {
            if (drawn[i * y.count + j] || !(excess(&region, i, j) >= 0) ||
                excess(&region, i, j - 1) >= 0)
                continue;
            GridEdge edge = {i, j, 0, -1};
            while (edge.dj != -1 || !drawn[edge.i * y.count + edge.j]) {
                drawn[edge.i * y.count + edge.j] |= edge.dj == -1;
                draw_edge(line, &region, edge, closed);
                edge = next_edge(&region, edge);
            }
            draw_edge(line, &region, edge, closed);
            line_lift(line);
        }
    }
}
