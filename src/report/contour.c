#include "report/contour.h"

#include <math.h>

typedef struct {
    const Surface *surface;
    double sign, level;
} Region;

/* An edge of the grid: from a node in the region, one step to a node that is not. */
typedef struct {
    int i, j, di, dj;
} GridEdge;

static double excess(const Region *region, int i, int j) {
    const Surface *surface = region->surface;
    if (i < 0 || j < 0 || i >= surface->x.count || j >= surface->y.count) return NAN;
    return region->sign * surface->height[i][j] - region->level;
}

/* The next one round the region, across the cell to the left of this one. */
static GridEdge next_edge(const Region *region, GridEdge now) {
    int left_i = -now.dj, left_j = now.di, i = now.i + left_i, j = now.j + left_j;
    if (!(excess(region, i, j) >= 0)) return (GridEdge){now.i, now.j, left_i, left_j};
    if (!(excess(region, i + now.di, j + now.dj) >= 0)) return (GridEdge){i, j, now.di, now.dj};
    return (GridEdge){i + now.di, j + now.dj, -left_i, -left_j};
}

static void draw_edge(Line *line, const Region *region, GridEdge edge, bool closed) {
    const double *x = &region->surface->x.at[edge.i], *y = &region->surface->y.at[edge.j];
    double inside = excess(region, edge.i, edge.j);
    double part = inside / (inside - excess(region, edge.i + edge.di, edge.j + edge.dj));
    if (!isnan(part))
        line_to(line, *x * (1 - part) + x[edge.di] * part, *y * (1 - part) + y[edge.dj] * part);
    else if (closed) line_to(line, *x, *y);
    else line_lift(line);
}

int contour_crossings(const Surface *surface, double sign, double level) {
    Region region = {surface, sign, level};
    int crossings = 0;
    for (int i = -1; i < surface->x.count; i++) {
        for (int j = -1; j < surface->y.count; j++) {
            bool inside = excess(&region, i, j) >= 0;
            crossings += inside != (excess(&region, i + 1, j) >= 0);
            crossings += inside != (excess(&region, i, j + 1) >= 0);
        }
    }
    return crossings;
}

/* Every loop crosses some edge that points down the y axis, so those are where loops are sought. */
void contour_draw(Line *line, const Surface *surface, double sign, double level, bool closed) {
    Region region = {surface, sign, level};
    bool drawn[MOST_NODES][MOST_NODES] = {{false}};
    for (int i = 0; i < surface->x.count; i++) {
        for (int j = 0; j < surface->y.count; j++) {
            if (drawn[i][j] || !(excess(&region, i, j) >= 0) || excess(&region, i, j - 1) >= 0)
                continue;
            GridEdge edge = {i, j, 0, -1};
            while (edge.dj != -1 || !drawn[edge.i][edge.j]) {
                drawn[edge.i][edge.j] |= edge.dj == -1;
                draw_edge(line, &region, edge, closed);
                edge = next_edge(&region, edge);
            }
            draw_edge(line, &region, edge, closed);
            line_lift(line);
        }
    }
}
