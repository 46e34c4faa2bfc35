#include "table/fixed_point.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "table/decimal.h"

/* A cell is taken apart in limbs of 32 bits, nine digits at a time. */
enum { LIMBS = WIDEST_FIXED_POINT / 4, GROUP_DIGITS = 9, GROUP = 1000000000, DIGIT_ROOM = 81 };

/* The powers of ten that are exact doubles. */
static const double TENS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { TEN_COUNT = sizeof TENS / sizeof *TENS };

/* False if the cell's integer needs more than 64 bits. */
static bool load_narrow(FixedPoint numbers, int64_t cell, int64_t *whole) {
    const char *at = numbers.cells + cell * numbers.width;
    if (numbers.width == 4) {
        int32_t half;
        memcpy(&half, at, sizeof half);
        *whole = half;
        return true;
    }
    memcpy(whole, at, sizeof *whole);
    for (int place = 8; place < numbers.width; place += 8) {
        int64_t word;
        memcpy(&word, at + place, sizeof word);
        if (word != -(*whole < 0)) return false;
    }
    return true;
}

/* A cell as ± digits × 10^exponent, with no zero at either end of the digits unless it is 0. */
typedef struct {
    bool negative;
    char digits[DIGIT_ROOM];
    int first, count, exponent;
} Scientific;

/* The size of the cell's integer, the low limb first. True if it is negative. */
static bool load_size(FixedPoint numbers, int64_t cell, uint32_t *limbs) {
    int count = numbers.width / 4;
    memcpy(limbs, numbers.cells + cell * numbers.width, (size_t)numbers.width);
    if (!(limbs[count - 1] >> 31)) return false;
    bool carry = true;
    for (int k = 0; k < count; k++) {
        limbs[k] = ~limbs[k] + carry;
        carry &= !limbs[k];
    }
    return true;
}

static Scientific scientific(FixedPoint numbers, int64_t cell) {
    uint32_t limbs[LIMBS] = {0};
    Scientific made = {.negative = load_size(numbers, cell, limbs), .first = DIGIT_ROOM};
    int used = numbers.width / 4, end = DIGIT_ROOM;
    do {
        uint64_t rest = 0;
        for (int k = used - 1; k >= 0; k--) {
            rest = rest << 32 | limbs[k];
            limbs[k] = (uint32_t)(rest / GROUP);
            rest %= GROUP;
        }
        for (int k = 0; k < GROUP_DIGITS; k++, rest /= 10)
            made.digits[--made.first] = (char)('0' + rest % 10);
        while (used > 0 && !limbs[used - 1]) used--;
    } while (used > 0);
    while (made.first < end - 1 && made.digits[made.first] == '0') made.first++;
    while (made.first < end - 1 && made.digits[end - 1] == '0') end--;
    made.count = end - made.first;
    if (made.digits[made.first] != '0') made.exponent = DIGIT_ROOM - end - numbers.decimals;
    return made;
}

static double nearest_double(const Scientific *number) {
    char text[DIGIT_ROOM + 8], *at = text + number->count;
    memcpy(text, number->digits + number->first, (size_t)number->count);
    int size = number->exponent < 0 ? -number->exponent : number->exponent;
    *at++ = 'e';
    if (number->exponent < 0) *at++ = '-';
    for (int unit = 100; unit; unit /= 10) *at++ = (char)('0' + size / unit % 10);
    double value = 0;
    number_scan(text, at, &value);
    return number->negative ? -value : value;
}

/* One operation on two exact doubles rounds correctly (Clinger, 1990). */
double fixed_point_number(FixedPoint numbers, int64_t cell) {
    int64_t whole;
    int decimals = numbers.decimals;
    if (load_narrow(numbers, cell, &whole)) {
        bool exact = fabs((double)whole) < 0x1p53;
        if (!decimals) return (double)whole;
        if (exact && decimals > 0 && decimals < TEN_COUNT) return (double)whole / TENS[decimals];
        if (exact && decimals < 0 && -decimals < TEN_COUNT) return (double)whole * TENS[-decimals];
    }
    Scientific number = scientific(numbers, cell);
    return nearest_double(&number);
}

Digits fixed_point_text(FixedPoint numbers, int64_t cell) {
    Scientific number = scientific(numbers, cell);
    Digits spelt;
    int before_point = number.count + number.exponent;
    if (number.count <= EXACT_DIGITS && before_point <= EXACT_DIGITS) {
        (void)snprintf(spelt.text, sizeof spelt.text, "%s",
                       number_exact(nearest_double(&number)).text);
        return spelt;
    }
    char *at = spelt.text;
    if (number.negative) *at++ = '-';
    int first = before_point > 0 ? 0 : before_point - 1;
    for (int k = first; k < number.count || k < before_point; k++) {
        if (k == before_point) *at++ = '.';
        *at++ = (char)(k >= 0 && k < number.count ? number.digits[number.first + k] : '0');
    }
    *at = 0;
    return spelt;
}

bool may_have_lost_digits(const double *values, int64_t count, int decimals) {
    double safe = pow(10, EXACT_DIGITS - (decimals > 0 ? decimals : 0)) * (1 - 1e-15);
    bool past = false;
    for (int64_t i = 0; i < count; i++) past |= fabs(values[i]) >= safe;
    return past;
}
