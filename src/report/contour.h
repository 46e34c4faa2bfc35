/* Outlines of where a surface is high, by marching squares. */
#ifndef ODDS_REPORT_CONTOUR_H
#define ODDS_REPORT_CONTOUR_H

#include "report/plot.h"

enum { MOST_NODES = 64 };

typedef struct {
    int count;
    double at[MOST_NODES]; /* rising */
} Nodes;

typedef struct {
    Nodes x, y;
    double height[MOST_NODES][MOST_NODES]; /* by x, then y; NaN is off the surface */
} Surface;

/* Where sign · height is at least `level`: as closed loops, to be filled by the even-odd rule; or
 * else only as the curves that part it from the rest of the surface. */
void contour_draw(Line *line, const Surface *surface, double sign, double level, bool closed);

/* The edges of the grid that the outline crosses. It has about a point for each. */
int contour_crossings(const Surface *surface, double sign, double level);

#endif
