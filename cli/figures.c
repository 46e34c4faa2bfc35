#include "figures.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

static const char UNDEFINED[] = "undefined";

const char *as_number(double value, int digits) {
    if (isnan(value)) return UNDEFINED;
    if (isinf(value)) return value > 0 ? "infinite" : "-infinite";
    if (fabs(value) + 0.5 >= pow(10, digits) && fabs(value) < 1e7) return format("%.0f", value);
    return format("%.*g", digits, value == 0 ? 0 : value);
}

const char *as_fixed(double value, int decimals) {
    if (!(fabs(value) < 1e7)) return as_number(value, 3);
    return format("%.*f", decimals, fabs(value) < 0.5 * pow(10, -decimals) ? 0 : value);
}

const char *as_count(double value) {
    if (!(value < 1e15) || (value < 1000 && value != floor(value))) return as_number(value, 4);
    const char *digits = format("%.0f", value);
    char *grouped = allocate(2, strlen(digits)), *end = grouped;
    for (size_t left = strlen(digits); left > 0; left--) {
        *end++ = *digits++;
        if (left % 3 == 1 && left > 1) *end++ = ',';
    }
    return grouped;
}

const char *counted(double count, const char *noun) {
    return format("%s %s%s", as_count(count), noun, count == 1 ? "" : "s");
}

/* The decimals, `least` or more, that show `digits` significant digits of a distance. */
static int decimals_for(double distance, int digits, int least) {
    const double rounding = 1e-6; /* 1 - 0.99999 is a shade under 0.00001 */
    return distance > 0 ? (int)fmax(least, digits - 1 - floor(log10(distance) + rounding)) : least;
}

const char *as_share(double value) {
    if (value > 0 && value < 0.01) return as_number(value, 2);
    return as_fixed(value, decimals_for(1 - value, 1, 3));
}

const char *as_percent(double value) {
    if (isnan(value)) return UNDEFINED;
    int decimals = decimals_for(100 * fmin(value, 1 - value), 1, 1);
    return format("%s%%", as_fixed(100 * value, decimals < 6 ? decimals : 6));
}

const char *as_ratio(double value) {
    if (value >= 1e4 && isfinite(value)) return format("%.3g", value);
    if (value == 1 || !(value >= 0.1 && value < 10)) return as_number(value, 3);
    return as_fixed(value, decimals_for(fabs(value - 1), 2, value < 1 ? 3 : 2));
}

const char *as_threshold(double value) {
    if (!isfinite(value)) return as_number(value, 1);
    int digits = 6;
    while (digits < DBL_DECIMAL_DIG && strtod(format("%.*g", digits, value), NULL) != value)
        digits++;
    return format("%.*g", digits, value == 0 ? 0 : value);
}

const char *as_p_value(double value) {
    if (value < 1e-4) return "<0.0001";
    return as_fixed(value, value < 0.01 ? 4 : 3);
}

const char *as_range(const char *(*form)(double), double low, double high) {
    return isnan(low) && isnan(high) ? UNDEFINED : format("%s to %s", form(low), form(high));
}
