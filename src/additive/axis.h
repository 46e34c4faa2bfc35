/* A column as a row of knots, or of levels, and where each row of the table lies along it. */
#ifndef ODDS_ADDITIVE_AXIS_H
#define ODDS_ADDITIVE_AXIS_H

#include "additive/knots.h"

/* The knot at or under a row's value, and then in 24 bits how far it lies toward the next. */
typedef uint32_t Spot;
enum { SHARE_BITS = 24, SPOTS_AT_ONCE = 512 };

static inline int spot_knot(Spot spot) {
    return (int)(spot >> SHARE_BITS);
}

static inline double spot_share(Spot spot) {
    return (int32_t)(spot & ((1U << SHARE_BITS) - 1)) * 0x1p-24;
}

/* How many rows to take at once from `first` on. */
static inline int spots_from(int64_t first, int64_t length) {
    return length - first < SPOTS_AT_ONCE ? (int)(length - first) : SPOTS_AT_ONCE;
}

typedef struct Axis Axis;
struct Axis {
    int32_t input;
    int count;
    const double *knots;   /* NULL for levels */
    const double *lengths; /* how far each knot lies from the next, as the prior sees it */

    /* Its spots come from the first of these that it has. */
    Spot *spots;
    const Axis *finer; /* whose knot k lies at starts[k], and the next one rises[k] further */
    const double *starts, *rises;
    const Column *column;
    double fill;       /* for a missing number */
    int missing_level; /* for a missing text */
};

/* The best `count` knots, without a source of spots. Of no use if the arena has failed. */
Axis axis_of_knots(Arena *arena, int32_t input, const Knots *knots, int count);

/* Makes an axis take its spots from one that has all its knots, and keeps its own. */
void axis_follow(Arena *arena, Axis *axis, const Axis *finer);

/* Of at most SPOTS_AT_ONCE rows. They are in `room`, unless the axis keeps them. */
const Spot *axis_spots(const Axis *axis, int64_t first, int rows, Spot *room);

/* Makes it keep the spots of every row, in `arena` or the spool. */
odds_status axis_keep(Job *job, Arena *arena, Axis *axis, int64_t length);

#endif
