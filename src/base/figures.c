#include "base/figures.h"

#include <math.h>
#include <stdio.h>

static const NumberText UNDEFINED = {"undefined"};
static const double LONGEST_FIXED = 1e15;

static NumberText scientific(double value, int digits) {
    if (isnan(value)) return UNDEFINED;
    if (isinf(value)) return value > 0 ? (NumberText){"∞"} : (NumberText){"-∞"};
    return number_rounded(value, digits);
}

/* units / 10^decimals, with commas between thousands. */
static NumberText decimal(int64_t units, int decimals) {
    char backwards[sizeof(NumberText)];
    int length = 0;
    int64_t left = units < 0 ? -units : units;
    for (int place = -decimals; left || place <= 0; place++, left /= 10) {
        if (place > 0 && place % 3 == 0) backwards[length++] = ',';
        if (place == 0 && decimals) backwards[length++] = '.';
        backwards[length++] = (char)('0' + left % 10);
    }
    if (units < 0) backwards[length++] = '-';
    NumberText out = {""};
    for (int k = 0; k < length; k++) out.text[k] = backwards[length - 1 - k];
    return out;
}

NumberText figure_fixed(double value, int decimals) {
    double units = value;
    for (int k = 0; k < decimals; k++) units *= 10;
    if (decimals > 15 || !(fabs(units) < LONGEST_FIXED)) return scientific(value, 3);
    return decimal((int64_t)rint(units), decimals);
}

/* The decimals, `least` or more, at which `size` has so many digits. */
static int decimals_showing(double size, int digits, int least) {
    if (!(size > 0) || isinf(size)) return least;
    int decimals = digits - 1 - (int)floor(log10(size));
    return decimals > least ? decimals : least;
}

NumberText figure(double value, int digits) {
    double size = fabs(value);
    if (!(size >= 1e-5 && size < 1e10)) return scientific(value + 0.0, digits);
    int decimals = decimals_showing(size, digits, 0);
    if (decimals > 15) decimals = 15;
    NumberText out = figure_fixed(value, decimals);
    if (!decimals || strchr(out.text, 'e')) return out;
    char *last = strchr(out.text, 0) - 1;
    while (*last == '0') *last-- = 0;
    if (*last == '.') *last = 0;
    return out;
}

NumberText figure_probability(double value, int digits) {
    return figure(value, value < 1 ? decimals_showing(1 - value, 1, digits) : digits);
}

NumberText figure_count(double value) {
    return value == floor(value) ? figure_fixed(value, 0) : figure(value, 4);
}

NumberText figure_share(double share) {
    return figure_fixed(share, decimals_showing(fmin(fabs(share), 1 - share), 1, 3));
}

NumberText in_percent(NumberText number) {
    memcpy(strchr(number.text, 0), "%", sizeof "%");
    return number;
}

NumberText figure_percent(double share) {
    if (isnan(share)) return UNDEFINED;
    int decimals = decimals_showing(100 * fmin(share, 1 - share), 1, 1);
    if (decimals > 4) return share < 0.5 ? (NumberText){"<0.0001%"} : (NumberText){">99.9999%"};
    return in_percent(figure_fixed(100 * share, share == 0 || share == 1 ? 0 : decimals));
}

NumberText figure_ratio(double log_ratio) {
    double ratio = exp(log_ratio);
    if (ratio >= 1e9) return (NumberText){">1e9"};
    if (ratio <= 1e-9) return (NumberText){"<1e-9"};
    if (isnan(ratio)) return UNDEFINED;
    if (ratio < 0.1 || ratio >= 10) return figure(ratio, ratio < 1 ? 2 : 3);
    int decimals = decimals_showing(fabs(ratio - 1), 1, 2);
    return figure_fixed(ratio, decimals < 8 ? decimals : 8);
}

/* A share of a chart's frame, held within it. */
static NumberText figure_place(double share) {
    if (isnan(share)) return (NumberText){"none"};
    return in_percent(figure_fixed(100 * fmin(fmax(share, 0), 1), 2));
}

/* "+ 0.5" or "− 2". */
static NumberText figure_summand(double value, int digits) {
    NumberText out;
    (void)snprintf(out.text, sizeof out.text, "%s %.24s", value < 0 ? "−" : "+",
                   number_rounded(fabs(value), digits).text);
    return out;
}

NumberText figure_as(Span form, int digits, double value) {
    if (span_is(form, "place")) return figure_place(value);
    if (span_is(form, "count")) return figure_count(value);
    if (span_is(form, "percent")) return figure_percent(value);
    if (span_is(form, "share")) return figure_share(value);
    if (span_is(form, "ratio")) return figure_ratio(value);
    if (span_is(form, "odds")) return figure_ratio(log(value));
    if (span_is(form, "figure")) return figure(value, digits);
    if (span_is(form, "fixed")) return figure_fixed(value, digits);
    if (span_is(form, "probability")) return figure_probability(value, digits);
    if (span_is(form, "rounded")) return number_rounded(value, digits);
    if (span_is(form, "summand")) return figure_summand(value, digits);
    if (span_is(form, "confidence")) return in_percent(figure(100 * value, 6));
    if (span_is(form, "p")) return value < 1e-4 ? (NumberText){"<0.0001"} : figure(value, 2);
    if (span_is(form, "plural")) return value == 1 ? (NumberText){""} : (NumberText){"s"};
    return number_exact(value);
}
