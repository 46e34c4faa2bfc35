#include "table/decimal.h"

__extension__ typedef unsigned __int128 Wide;

enum { MOST_DIGITS = 19, MANTISSA_BITS = 53, EXPONENT_BIAS = 1023 };

/* 1 / value is (reciprocal + e) * 2^(zeros - 127), with 0 < e <= 1. */
typedef struct {
    uint64_t value, reciprocal;
    int zeros;
} Power;

#define POWER(ten)                                                                                 \
    {                                                                                              \
        (uint64_t)(ten),                                                                           \
            (uint64_t)((((Wide)1 << 127) - 1) /                                                    \
                       ((uint64_t)(ten) << __builtin_clzll((uint64_t)(ten)))),                     \
            __builtin_clzll((uint64_t)(ten))                                                       \
    }

static const Power POWERS[MOST_DIGITS + 1] = {
    POWER(1e0),  POWER(1e1),  POWER(1e2),  POWER(1e3),  POWER(1e4),  POWER(1e5),  POWER(1e6),
    POWER(1e7),  POWER(1e8),  POWER(1e9),  POWER(1e10), POWER(1e11), POWER(1e12), POWER(1e13),
    POWER(1e14), POWER(1e15), POWER(1e16), POWER(1e17), POWER(1e18), POWER(1e19)};

/* digits / 10^places, correctly rounded; false for the few that lie too near half way to tell.
 * The product's top 64 bits are less than 2 short of the truth, or 4 once shifted up by one.
 * The idea is Eisel and Lemire's (Lemire, 2021). */
static bool divide(uint64_t digits, int places, bool negative, double *value) {
    const uint64_t half = 1 << (63 - MANTISSA_BITS);
    int zeros = __builtin_clzll(digits);
    uint64_t top = (uint64_t)((Wide)(digits << zeros) * POWERS[places].reciprocal >> 64);
    int shift = (int)(~top >> 63);
    top <<= shift;
    if (half - (top & (2 * half - 1)) <= 4) return false;

    /* The mantissa's leading one, and a carry out of it, add to the exponent. */
    int exponent = POWERS[places].zeros - zeros - shift + EXPONENT_BIAS - 1;
    uint64_t bits = ((uint64_t)exponent << (MANTISSA_BITS - 1)) + (top / half + 1) / 2;
    bits |= (uint64_t)negative << 63;
    memcpy(value, &bits, sizeof bits);
    return true;
}

/* Appends the digits at `at` to `digits`, which may overflow, and returns their end. */
static const char *append_digits(const char *at, uint64_t *digits) {
    uint64_t eight, others;
    for (; !(others = non_digits(eight = digits_at(at))); at += 8)
        *digits = *digits * 100000000 + eight_digit_value(eight);
    int count = __builtin_ctzll(others) / 8;
    *digits = *digits * POWERS[count].value + eight_digit_value(eight << (56 - 8 * count) << 8);
    return at + count;
}

const char *decimal_scan_long(const char *text, const char *end, int mark, double *value) {
    bool negative = *text == '-';
    const char *first = text + negative, *at = first;
    uint64_t digits = 0;
    for (; digit_at(at) <= 9; at++) digits = 10 * digits + digit_at(at);
    const char *stop = *at == mark ? append_digits(at + 1, &digits) : at;
    ptrdiff_t places = stop - at - (*at == mark);
    bool fits = at - first - (*first == '0') + places <= MOST_DIGITS;
    if (fits && digits && (*stop | ' ') != 'e' && divide(digits, (int)places, negative, value))
        return stop;
    if (mark != '.') return NULL;
    stop = number_scan(text, end, value);
    return isfinite(*value) ? stop : NULL;
}
