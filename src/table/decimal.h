/* The plain decimals that fill most files, read inline. */
#ifndef ODDS_TABLE_DECIMAL_H
#define ODDS_TABLE_DECIMAL_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/number.h"

enum { EXACT_DIGITS = 15, SHORT_FRACTION = 7 };

/* As a decimal mark, it lets whole numbers pass and no others. */
enum { NO_MARK = 256 };

/* Above 9 for what is no digit. */
static inline unsigned digit_at(const char *text) {
    return (unsigned char)*text - (unsigned)'0';
}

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

/* As decimal_scan, for any length. A digit starts the number, or follows its minus. */
const char *decimal_scan_long(const char *text, const char *end, int mark, double *value);

/* Reads a finite number such as -12.5 or 3e-7 and returns its end, or NULL; it may pass over an
 * unusual one. It is quickest where `next` follows. It looks up to 16 bytes past the number, which
 * ends by `end`.
 *
 * Up to 15 digits and their power of ten are both exact doubles, so one division rounds correctly
 * (Clinger, 1990). */
static inline const char *decimal_scan(const char *text, const char *end, int mark, char next,
                                       double *value) {
    static const double DIVISORS[2] = {1e7, -1e7};
    size_t negative = *text == '-';
    const char *first = text + negative, *at = first + 1;
    uint64_t whole = digit_at(first);
    if (whole > 9) return NULL;
    for (; *at != mark && digit_at(at) <= 9; at++) {
        whole = 10 * whole + digit_at(at);
        if (at - first == EXACT_DIGITS - SHORT_FRACTION)
            return decimal_scan_long(text, end, mark, value);
    }

    /* The fraction is padded with zeros to seven digits. */
    uint64_t scaled = whole * 10000000;
    if (*at == mark) {
        uint64_t digits = digits_at(at + 1), others = non_digits(digits);
        if (!others) return decimal_scan_long(text, end, mark, value);
        scaled += eight_digit_value((digits & ((others ^ (others - 1)) >> 8)) << 8);
        at += 1 + (unsigned)__builtin_ctzll(others) / 8;
    }
    *value = (double)(int64_t)scaled / DIVISORS[negative];
    return *at == next || at == end ? at : decimal_scan_long(text, end, mark, value);
}

#endif
