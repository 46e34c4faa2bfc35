/* Outlines of where a surface is high, by marching squares. */
#ifndef ODDS_REPORT_CONTOUR_H
#define ODDS_REPORT_CONTOUR_H

#include "report/plot.h"

/* Where sign · (logit - centre) is at least `level`, on a result's "charts.sample.map": as closed
 * loops, to be filled by the even-odd rule; or else only as the curves that part it from the rest
 * of the map. */
void contour_draw(Line *line, Tree map, double sign, double level, bool closed);

#endif
