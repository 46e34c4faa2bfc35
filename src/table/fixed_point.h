/* Whole numbers and decimals that may have more digits than a double holds, such as identifiers. */
#ifndef ODDS_TABLE_FIXED_POINT_H
#define ODDS_TABLE_FIXED_POINT_H

#include <stdbool.h>
#include <stdint.h>

enum { WIDEST_FIXED_POINT = 32, MOST_DECIMALS = 100 };

/* Cell i is the two's complement integer at cells + i * width, low byte first, over 10^decimals. */
typedef struct {
    const char *cells; /* need not be aligned */
    int width;         /* 4, 8, 16 or 32 bytes */
    int decimals;      /* up to MOST_DECIMALS either way */
} FixedPoint;

/* The nearest double, which is what the same digits in a file give. */
double fixed_point_number(FixedPoint numbers, int64_t cell);

typedef struct {
    char text[200];
} Digits;

/* The double's shortest form if the cell has up to 15 digits, else all of them. */
Digits fixed_point_text(FixedPoint numbers, int64_t cell);

/* False only if the cells that gave these doubles have 15 digits at most, so that no two gave the
 * same. NaN is passed over. */
bool may_have_lost_digits(const double *values, int64_t count, int decimals);

#endif
