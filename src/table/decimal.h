/* The plain decimals that fill most files, read inline. */
#ifndef ODDS_TABLE_DECIMAL_H
#define ODDS_TABLE_DECIMAL_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/number.h"

enum { EXACT_DIGITS = 15 };

/* Eight bytes less '0' each, the first in the lowest. */
static inline uint64_t digits_at(const char *text) {
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bytes = __builtin_bswap64(bytes);
#endif
    return bytes ^ 0x3030303030303030U;
}

/* The top bit of the first byte that is no digit is set, and none below it. */
static inline uint64_t non_digits(uint64_t digits) {
    return ((digits + 0x7676767676767676U) | digits) & 0x8080808080808080U;
}

/* Joins neighbours into pairs, fours and the whole, one multiplication each. */
static inline uint64_t eight_digit_value(uint64_t digits) {
    digits = (digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
    digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
    return digits * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* Reads a finite number such as -12.5 or 3e-7 and returns its end, or NULL; it may pass over a
 * long one with a decimal comma. It looks up to 16 bytes past the number, which ends by `end`.
 *
 * Up to 15 digits and their power of ten are both exact doubles, so one division rounds correctly.
 */
static inline const char *decimal_scan(const char *text, const char *end, char mark,
                                       double *value) {
    static const double DIVISORS[2] = {1e7, -1e7};
    bool negative = *text == '-';
    const char *first = text + negative, *at = first;
    uint64_t whole = 0;
    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') <= 9; at++)
        whole = 10 * whole + digit;
    if (at == first) return NULL;

    if (at - first <= EXACT_DIGITS - 7) {
        /* The fraction is padded with zeros to seven digits. */
        uint64_t scaled = whole * 10000000, stop = 1;
        if (*at == mark) {
            uint64_t digits = digits_at(at + 1);
            stop = non_digits(digits);
            scaled += eight_digit_value((digits & ((stop & -stop) / 128 - 1)) << 8);
            at += 1 + (stop ? __builtin_ctzll(stop) / 8 : 0);
        }
        if (stop && (*at | ' ') != 'e') {
            *value = (double)(int64_t)scaled / DIVISORS[negative];
            return at;
        }
    }
    if (mark != '.') return NULL;
    at = number_scan(text, end, value);
    return isfinite(*value) ? at : NULL;
}

#endif
